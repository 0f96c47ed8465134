"""The papers' grids, without a window: a row for each scan, and columns for each model."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PyQt6.QtGui import QGuiApplication

from skeletail.core.completion import Completion
from skeletail.core.errors import SkeletailError
from skeletail.viewer.panes.content import picture_of
from skeletail.viewer.panes.figure import Cell, draw_figure, write_png
from skeletail.viewer.panes.studio import Studio
from skeletail.viewer.panes.subject import Subject
from skeletail.viewer.state.camera import Camera
from skeletail.viewer.state.comparison import Show
from skeletail.viewer.state.look import Look
from skeletail.viewer.state.measurement import Measurement, Yardstick
from skeletail.viewer.state.result import Result, Shape
from skeletail.viewer.state.scan import Scan
from skeletail.viewer.state.selection import Selection
from skeletail.viewer.state.sources import Source
from skeletail.viewer.state.tables import METRICS, value_of

CELL = (260, 260)
PAPER = Look(theme="light", frame=False)


def row_of(
    completions: Sequence[Completion],
    shows: Sequence[Show],
    reference_file: Path | None,
    query: int | None,
    *,
    is_canonical: bool,
) -> list[Cell]:
    """One scan under each model. `query` counts in the first model's skeleton."""
    cloud = completions[0].scan
    if reference_file is None and {Show.ERROR, Show.MISSED} & {*shows}:
        raise SkeletailError(f"{cloud.source}: has no true shape beside it; give --reference")
    scan = Scan(cloud)
    reference = Shape(Source(reference_file).read().points) if reference_file else None
    results = [Result([completion], inputs=scan.display) for completion in completions]
    lead = results[0]
    if query is not None and query >= len(lead.skeleton):
        raise SkeletailError(f"--query {query}: the skeleton has {len(lead.skeleton)} points")
    spot = Selection.at(lead.skeleton.points[lead.telling_query() if query is None else query])
    wholes = [shape.dense.points for shape in (*results, reference) if shape]
    camera = Camera().standing_in(completions[0].frame).framing(np.concatenate(wholes))
    camera = replace(camera, distance=1.1 * camera.distance)  # a cell is narrower than a pane

    given = Subject(Show.INPUT, scan, PAPER, reference=reference)
    cells = [Cell(picture_of(given), camera, "Input", cloud.source.name if cloud.source else "")]
    yardstick, metric = (
        Yardstick(scan, reference, is_canonical),
        "cd_l1" if reference else "fidelity",
    )
    measured = [(result, Measurement(result, yardstick)) for result in results]
    for show in shows:
        for result, measurement in measured:
            subject = replace(given, show=show, shape=result, measurement=measurement)
            picture = picture_of(
                replace(subject, selection=spot if show is Show.ATTENTION else None)
            )
            if show is Show.RESULT:
                score = f"{METRICS[metric].title}: {value_of(metric, measurement.grade):.2f}"
                cells.append(Cell(picture, camera, result.model, score))
            else:
                title = f"{result.model}: {show.value.lower()}"
                cells.append(Cell(picture, camera, title, picture.caption))
    if reference:
        cells.append(Cell(picture_of(replace(given, show=Show.REFERENCE)), camera, "Reference"))
    return cells


def write_plate(rows: list[list[Cell]], path: Path, scale: float, *, transparent: bool) -> None:
    app = QGuiApplication.instance() or QGuiApplication(["skeletail", "-platform", "offscreen"])
    if len({len(row) for row in rows}) == 1:  # the columns are alike, so one row of titles will do
        rows = [rows[0], *([replace(cell, title="") for cell in row] for row in rows[1:])]
    studio = Studio()
    studio.require_opengl()
    try:
        write_png(draw_figure(studio, rows, PAPER, CELL, scale, transparent=transparent), path)
    finally:
        studio.close()
        del app
