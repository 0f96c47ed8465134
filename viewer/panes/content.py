"""The picture that each kind of pane makes of a scan and its result."""

from dataclasses import dataclass, replace

import numpy as np

from skeletail.viewer.panes import guides
from skeletail.viewer.panes.picture import Dots, Layer, Lines, Picture, Triangles
from skeletail.viewer.state.display import decimals_for
from skeletail.viewer.state.look import Look
from skeletail.viewer.state.result import Result
from skeletail.viewer.state.scan import Scan
from skeletail.viewer.theme import CLUSTER_COLORS, rgb

# Colours that carry meaning get less shading, so that they can still be read.
DATA_RELIEF = 0.35


@dataclass(frozen=True)
class Subject:
    """All that a picture is made from.

    Attributes:
        selection: a point of the result's skeleton.
        closed: whether the result's surface is ready, and wanted.
        picking: whether an object is about to be clicked.
        absence: why there is no result.
    """

    scan: Scan
    look: Look
    result: Result | None = None
    selection: int | None = None
    closed: bool = False
    picking: bool = False
    absence: str = ""


def input_picture(subject: Subject) -> Picture:
    scan, result, theme = subject.scan, subject.result, subject.look.colors
    has_colors = scan.colors is not None and subject.look.file_colors
    if scan.clusters is not None and (subject.picking or not has_colors):
        # NO_CLUSTER, which is -1, takes the last colour.
        palette = np.stack([rgb(color) for color in (*CLUSTER_COLORS, theme.backdrop)])
        dots = Dots(scan.display, palette[np.fmod(scan.clusters, len(CLUSTER_COLORS))])
    elif scan.colors is not None and has_colors:
        dots = Dots(scan.display, scan.colors, DATA_RELIEF)
    else:
        dots = Dots(scan.display, rgb(theme.measured))
    caption = f"{scan.count:,} points"
    if scan.count < len(scan.whole):
        caption = f"{scan.count:,} of {len(scan.whole):,} points"
    if len(scan.display) < scan.count:
        caption += f" · {len(scan.display):,} drawn"
    picture = Picture({"points": dots, **_ground(subject)}, caption)
    if not (result and subject.look.frame):
        return picture
    placed = [(one.frame, box) for one, box in zip(result.completions, result.boxes, strict=True)]
    edges = np.concatenate([guides.box_edges(*each) for each in placed])
    layers = {**picture.layers, "frame": Lines(edges, theme.backdrop)}
    if not result.only:
        return replace(picture, layers=layers)
    arrows = guides.arrows(*placed[0])
    layers["shafts"] = Lines(np.array([(each.start, each.end) for each in arrows]), theme.muted)
    return replace(picture, layers=layers, arrows=arrows)


def skeleton_picture(subject: Subject) -> Picture:
    result = subject.result
    if result is None:
        return Picture(message=subject.absence)
    dots = Dots(result.skeleton, rgb(subject.look.colors.skeleton))
    caption = f"{len(result.skeleton):,} points"
    return Picture({"points": dots, **_ground(subject)}, caption, marker=_marker(subject))


def result_picture(subject: Subject) -> Picture:
    result, theme = subject.result, subject.look.colors
    if result is None:
        return Picture(message=subject.absence)
    if subject.closed and result.surface:
        layers = {"surface": Triangles(*result.surface, theme.invented), **_ground(subject)}
        return Picture(layers, f"{result.model} · {len(result.surface[1]):,} triangles")
    colors = np.stack([rgb(theme.measured), rgb(theme.invented)])[result.filled.astype(int)]
    count = sum(len(one.points) for one in result.completions)
    objects = "" if result.only else f"{len(result.completions)} objects · "
    return Picture(
        {"points": Dots(result.dense, colors), **_ground(subject)},
        f"{result.model} · {objects}{count:,} points",
        legend={"Near the scan": theme.measured, "Filled in": theme.invented},
    )


def attention_picture(subject: Subject) -> Picture:
    result, selection, theme = subject.result, subject.selection, subject.look.colors
    if result is None:
        return Picture(message=subject.absence)
    if not result.has_attention:
        return Picture(message=f"{result.model} has no cross-attention.")
    if selection is None:
        dots = Dots(result.inputs, rgb(theme.backdrop), DATA_RELIEF)
        return Picture({"points": dots, **_ground(subject)}, "click a skeleton point")
    dots = Dots(result.inputs, theme.heat_colors(result.heatmap(selection)), DATA_RELIEF)
    decimals = decimals_for(result.completions[0].frame.size)
    position = ", ".join(f"{value:.{decimals}f}" for value in result.skeleton.points[selection])
    return Picture(
        {"points": dots, **_ground(subject)},
        f"of skeleton point {selection} at {position}",
        color_bar="attention",
        marker=_marker(subject),
    )


def _marker(subject: Subject) -> np.ndarray | None:
    if subject.result is None or subject.selection is None:
        return None
    return subject.result.skeleton.points[subject.selection]


def _ground(subject: Subject) -> dict[str, Layer]:
    result = subject.result
    if not (result and result.only and subject.look.frame):
        return {}
    segments = guides.ground(result.only.frame, result.boxes[0])
    return {"ground": Lines(segments, subject.look.colors.grid)}
