"""The picture that a pane makes of a scan and one result."""

from dataclasses import replace

import numpy as np

from skeletail.viewer.panes import guides
from skeletail.viewer.panes.heat import CHOSEN, attention_picture
from skeletail.viewer.panes.picture import (
    DATA_RELIEF,
    ColorBar,
    Dots,
    Layer,
    Lines,
    Picture,
    Triangles,
    ghost,
)
from skeletail.viewer.panes.subject import Subject
from skeletail.viewer.state.attention import chosen_skeleton, pinned_queries
from skeletail.viewer.state.comparison import Show
from skeletail.viewer.state.display import DisplayCloud, decimals_for, rounded
from skeletail.viewer.state.result import GAP, Result, Shape
from skeletail.viewer.theme import CLUSTER_COLORS, rgb

NO_REFERENCE = "Load a reference shape to see this."
MEASURING = "Measuring…"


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
        picture = attention_picture(subject, result)
    elif subject.show is Show.RESULT:
        picture = _result(subject, shape)
    else:
        picture = _distances(subject, shape)
    if not (picture.layers and result and result.only and subject.look.frame):
        return picture
    ground = Lines(guides.ground(result.only.frame, result.boxes[0]), subject.look.colors.grid)
    return replace(picture, layers={**picture.layers, "ground": ground})


def _scan(subject: Subject) -> Picture:
    scan, theme = subject.scan, subject.look.colors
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
    return _marked(Picture({"points": dots}, caption), subject, scan.display)


def _changed_scan(subject: Subject, result: Result, removed: DisplayCloud) -> Picture:
    """What an experiment gave the network, over a trace of what it took away."""
    theme, given, inputs = subject.look.colors, result.completions[0].scan, result.inputs
    layers: dict[str, Layer] = {"points": Dots(inputs, rgb(theme.measured))}
    if given.colors is not None and subject.look.file_colors:
        layers["points"] = Dots(inputs, given.colors[inputs.rows], DATA_RELIEF)
    if len(removed):
        layers["removed"] = ghost(removed, theme)
    caption = f"experiment · {len(given):,} of {subject.scan.count:,} points"
    return _marked(Picture(layers, caption), subject, inputs)


def _input(subject: Subject) -> Picture:
    result, theme = subject.result, subject.look.colors
    if result and result.removed is not None:
        picture = _changed_scan(subject, result, result.removed)
    else:
        picture = _scan(subject)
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
    theme, skeleton = subject.look.colors, result.skeleton
    colors, legend = rgb(theme.skeleton), {}
    if (is_chosen := chosen_skeleton(result, subject.coloring.layer)) is not None:
        colors = np.where(is_chosen[:, None], colors, rgb(theme.backdrop))
        legend = {CHOSEN: theme.skeleton, "Passed over": theme.backdrop}
    picture = Picture(
        {"skeleton": Dots(skeleton, colors)}, f"{len(skeleton):,} points", legend=legend
    )
    if subject.selection is None or subject.selection.is_key:
        return picture
    queries = pinned_queries(result, subject.selection)
    readout = _readout(subject, skeleton, queries[-1])
    return replace(picture, markers=skeleton.points[queries], readout=readout)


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
        return Picture(message=MEASURING)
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
        return Picture(message=MEASURING)
    title, cloud, values = {
        Show.DISTANCE: ("to scan", shape.dense, measurement.to_scan),
        Show.ERROR: ("error", shape.dense, measurement.error),
        Show.MISSED: ("missed", (reference or shape).dense, measurement.missed),
    }[subject.show]
    if values is None:
        return Picture(message=NO_REFERENCE)
    bar = ColorBar(title, *(end * measurement.yardstick.unit for end in subject.coloring.distance))
    dots = Dots(cloud, bar.colors(values, subject.look.colors), DATA_RELIEF)
    picture = Picture({"points": dots}, f"mean {rounded(values.mean())}", color_bar=bar)
    return _marked(picture, subject, cloud, values)


def _marked(
    picture: Picture, subject: Subject, cloud: DisplayCloud, values: np.ndarray | None = None
) -> Picture:
    """With the cloud's point at the selection marked and described, if it has one there."""
    if subject.selection is None:
        return picture
    index, gap = cloud.closest(subject.selection.spots[-1])
    if gap > GAP * subject.scan.size:
        return picture
    name, position = _readout(subject, cloud, index)
    if picture.color_bar and values is not None:
        name += f" · {picture.color_bar.title} {rounded(values[index])}"
    return replace(picture, markers=cloud.points[[index]], readout=(name, position))


def _readout(subject: Subject, cloud: DisplayCloud, index: int) -> tuple[str, str]:
    scan = subject.scan
    position = ", ".join(f"{value:.{decimals_for(scan.size)}f}" for value in cloud.points[index])
    return f"Point {(scan.file_rows if cloud is scan.display else cloud.rows)[index]}", position
