"""The picture that a pane makes of a scan and one result."""

from dataclasses import dataclass, field, replace

import numpy as np

from skeletail.viewer.panes import guides
from skeletail.viewer.panes.picture import ColorBar, Dots, Layer, Lines, Picture, Triangles
from skeletail.viewer.state.comparison import Coloring, Show
from skeletail.viewer.state.display import DisplayCloud, decimals_for
from skeletail.viewer.state.document import Position
from skeletail.viewer.state.look import Look
from skeletail.viewer.state.measurement import Measurement
from skeletail.viewer.state.result import CROSS, GAP, Result, Shape
from skeletail.viewer.state.scan import Scan
from skeletail.viewer.theme import CLUSTER_COLORS, rgb

# Colours that carry meaning get less shading, so that they can still be read.
DATA_RELIEF = 0.35
NO_REFERENCE = "Load a reference shape to see this."


@dataclass(frozen=True)
class Subject:
    """All that a picture is made from.

    Attributes:
        shape: the result, with its `measurement`.
        closed: whether the result's surface is ready, and wanted.
        picking: whether an object is about to be clicked.
        with_skeleton: draw it over the attention, where no other pane has it to click.
        absence: why there is no result.
    """

    show: Show
    scan: Scan
    look: Look
    coloring: Coloring = field(default_factory=Coloring)
    shape: Shape | None = None
    measurement: Measurement | None = None
    reference: Shape | None = None
    selection: Position | None = None
    closed: bool = False
    picking: bool = False
    with_skeleton: bool = False
    absence: str = ""

    @property
    def result(self) -> Result | None:
        return self.shape if isinstance(self.shape, Result) else None


def picture_of(subject: Subject) -> Picture:
    shape, result = subject.shape, subject.result
    if subject.show is Show.INPUT:
        picture = _input(subject)
    elif subject.show is Show.REFERENCE:
        picture = _reference(subject)
    elif shape is None:
        picture = Picture(message=subject.absence)
    elif result and subject.show is Show.SKELETON:
        picture = _skeleton(subject, result)
    elif result and subject.show is Show.ATTENTION:
        picture = _attention(subject, result)
    elif subject.show is Show.RESULT:
        picture = _result(subject, shape)
    else:
        picture = _distances(subject, shape)
    if not (picture.layers and result and result.only and subject.look.frame):
        return picture
    ground = Lines(guides.ground(result.only.frame, result.boxes[0]), subject.look.colors.grid)
    return replace(picture, layers={**picture.layers, "ground": ground})


def _input(subject: Subject) -> Picture:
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
    picture = _marked(Picture({"points": dots}, caption), subject, scan.display)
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


def _reference(subject: Subject) -> Picture:
    if (reference := subject.reference) is None:
        return Picture(message=NO_REFERENCE)
    dots = Dots(reference.dense, rgb(subject.look.colors.reference))
    picture = Picture({"points": dots}, f"{len(reference.points):,} points")
    return _marked(picture, subject, reference.dense)


def _skeleton(subject: Subject, result: Result) -> Picture:
    dots = Dots(result.skeleton, rgb(subject.look.colors.skeleton))
    picture = Picture({"points": dots}, f"{len(result.skeleton):,} points")
    return _marked(picture, subject, result.skeleton, at_any_distance=True)


def _result(subject: Subject, shape: Shape) -> Picture:
    result, theme, measurement = subject.result, subject.look.colors, subject.measurement
    if subject.closed and result and result.surface:
        surface = Triangles(*result.surface, theme.invented)
        return Picture({"surface": surface}, f"{len(surface.faces):,} triangles")
    if result:
        filled = result.filled
    elif measurement:
        filled = measurement.to_scan > GAP * shape.size
    else:
        return Picture(message="Measuring…")
    colors = np.stack([rgb(theme.measured), rgb(theme.invented)])[filled.astype(int)]
    objects = f"{len(result.completions)} objects · " if result and not result.only else ""
    picture = Picture(
        {"points": Dots(shape.dense, colors)},
        f"{objects}{len(shape.points):,} points",
        legend={"Near the scan": theme.measured, "Filled in": theme.invented},
    )
    return _marked(picture, subject, shape.dense)


def _distances(subject: Subject, shape: Shape) -> Picture:
    measurement, reference = subject.measurement, subject.reference
    if measurement is None:
        return Picture(message="Measuring…")
    title, cloud, values = {
        Show.DISTANCE: ("to scan", shape.dense, measurement.to_scan),
        Show.ERROR: ("error", shape.dense, measurement.error),
        Show.MISSED: ("missed", (reference or shape).dense, measurement.missed),
    }[subject.show]
    if values is None:
        return Picture(message=NO_REFERENCE)
    bar = ColorBar(title, *(end * measurement.yardstick.unit for end in subject.coloring.distance))
    dots = Dots(cloud, bar.colors(values, subject.look.colors), DATA_RELIEF)
    picture = Picture({"points": dots}, f"mean {values.mean():.3g}", color_bar=bar)
    return _marked(picture, subject, cloud, values)


def _attention(subject: Subject, result: Result) -> Picture:
    theme, layer, head = subject.look.colors, subject.coloring.layer, subject.coloring.head
    if layer not in result.heads:
        lacking = "cross-attention" if layer == CROSS else f"attention layer called “{layer}”"
        return Picture(message=f"{result.model} has no {lacking}.")
    if head is not None and head >= result.heads[layer]:
        return Picture(message=f"{result.model} has no head {head + 1} in this layer.")
    extra: dict[str, Layer] = {}
    if subject.with_skeleton:
        extra["skeleton"] = Dots(result.skeleton, rgb(theme.skeleton), scale=0.6)
    if subject.selection is None:
        dots = Dots(result.inputs, rgb(theme.backdrop), DATA_RELIEF)
        return Picture({"points": dots, **extra}, "click a skeleton point")
    query = _closest(result.skeleton, subject.selection)[0]
    cloud, weights = result.heatmap(query, layer, head)
    bar = ColorBar("attention", *subject.coloring.attention)
    return Picture(
        {"points": Dots(cloud, bar.colors(weights, theme), DATA_RELIEF), **extra},
        f"of skeleton point {query}",
        color_bar=bar,
        marker=result.skeleton.points[query],
    )


def _closest(cloud: DisplayCloud, position: Position) -> tuple[int, float]:
    gaps = np.linalg.norm(cloud.points - position, axis=1)
    return int(gaps.argmin()), float(gaps.min())


def _marked(
    picture: Picture,
    subject: Subject,
    cloud: DisplayCloud,
    values: np.ndarray | None = None,
    *,
    at_any_distance: bool = False,
) -> Picture:
    """With the cloud's point at the selection marked and described, if it has one there."""
    if subject.selection is None:
        return picture
    scan, (index, gap) = subject.scan, _closest(cloud, subject.selection)
    if gap > GAP * scan.size and not at_any_distance:
        return picture
    name = f"Point {(scan.file_rows if cloud is scan.display else cloud.rows)[index]}"
    if picture.color_bar and values is not None:
        name += f" · {picture.color_bar.title} {values[index]:.3g}"
    position = ", ".join(f"{value:.{decimals_for(scan.size)}f}" for value in cloud.points[index])
    return replace(picture, marker=cloud.points[index], readout=(name, position))
