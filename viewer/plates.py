"""The papers' grids, without a window: a row for each scan, and columns for each model."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import matplotlib
import numpy as np
from PyQt6.QtGui import QFont, QFontDatabase, QGuiApplication

from skeletail.core.errors import SkeletailError
from skeletail.viewer.panes.content import picture_of
from skeletail.viewer.panes.figure import BAND, Cell, check_size, draw_figure, write_png
from skeletail.viewer.panes.studio import Studio
from skeletail.viewer.panes.subject import Subject
from skeletail.viewer.specimens import Case, Specimen
from skeletail.viewer.state.camera import SQUARE_ROOM, Camera
from skeletail.viewer.state.comparison import Show
from skeletail.viewer.state.look import Look
from skeletail.viewer.state.measurement import Measurement, Yardstick
from skeletail.viewer.state.result import Result, Shape
from skeletail.viewer.state.scan import Scan
from skeletail.viewer.state.selection import Selection
from skeletail.viewer.state.tables import headline

CELL = (260, 260)
PAPER = Look(theme="light", frame=False)


class Plate:
    """Close it when done. `query` counts in the first model's skeleton."""

    def __init__(self, shows: Sequence[Show], query: int | None, scale: float) -> None:
        """Raises where nothing can be drawn, so that no scan is completed in vain."""
        self._shows, self._query, self._scale = shows, query, scale
        self._rows: list[list[Cell]] = []
        self._app = QGuiApplication.instance() or _start_qt()
        self._studio = Studio()
        self._studio.require_opengl()

    @property
    def titles(self) -> list[str]:
        return [cell.title for cell in max(self._rows, key=len)]

    def check(self, specimens: Sequence[Specimen], models: int, worst: int | None) -> None:
        """Raise if a true shape is lacking, or if the figure would be too large."""
        lacking = next((each.source for each in specimens if each.reference is None), None)
        if lacking and (worst or {Show.ERROR, Show.MISSED} & {*self._shows}):
            raise SkeletailError(f"{lacking.path}: has no true shape beside it; give --reference")
        rows = min(len(specimens), worst or len(specimens))
        columns = 1 + models * len(self._shows) + any(each.reference for each in specimens)
        size = self._scale * np.array([columns * CELL[0], rows * (CELL[1] + BAND)])
        try:
            check_size(*size.round().astype(int).tolist())
        except SkeletailError as error:
            raise SkeletailError(
                f"{error}; lower --scale, or give --worst or fewer scans"
            ) from None

    def add_row(self, case: Case) -> None:
        self._rows.append(_row(case, self._shows, self._query))

    def write(self, path: Path, *, transparent: bool) -> None:
        rows = self._rows
        if len({len(row) for row in rows}) == 1:  # the columns are alike, so one row has titles
            rows = [rows[0], *([replace(cell, title="") for cell in row] for row in rows[1:])]
        image = draw_figure(self._studio, rows, PAPER, CELL, self._scale, transparent=transparent)
        write_png(image, path)

    def close(self) -> None:
        self._studio.close()


def _start_qt() -> QGuiApplication:
    """With matplotlib's font: a server may have none, and off screen Qt finds none on Windows."""
    app = QGuiApplication(["skeletail", "-platform", "offscreen"])
    for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf"):
        font = Path(matplotlib.get_data_path(), "fonts", "ttf", name)
        QFontDatabase.addApplicationFont(str(font))
    app.setFont(QFont("DejaVu Sans"))
    return app


def _row(case: Case, shows: Sequence[Show], query: int | None) -> list[Cell]:
    completions = case.completions
    scan = Scan(completions[0].scan)
    reference = None if case.truth is None else Shape(case.truth)
    results = [Result([completion], inputs=scan.display) for completion in completions]
    lead = results[0]
    if query is not None and query >= len(lead.skeleton):
        raise SkeletailError(f"--query {query}: the skeleton has {len(lead.skeleton)} points")
    spot = Selection.at(lead.skeleton.points[lead.telling_query() if query is None else query])
    wholes = [shape.dense.points for shape in (*results, reference) if shape]
    camera = Camera().standing_in(completions[0].frame).framing(np.concatenate(wholes), SQUARE_ROOM)

    given = Subject(Show.INPUT, scan, PAPER, reference=reference)
    cells = [Cell(picture_of(given), camera, "Input", case.name)]
    yardstick = Yardstick(scan, reference, case.is_canonical)
    measured = [(result, Measurement(result, yardstick)) for result in results]
    for show in shows:
        for result, measurement in measured:
            subject = replace(given, show=show, shape=result, measurement=measurement)
            picture = picture_of(
                replace(subject, selection=spot if show is Show.ATTENTION else None)
            )
            if show is Show.RESULT:
                cells.append(Cell(picture, camera, result.model, headline(measurement.grade)))
            else:
                title = f"{result.model}: {show.value.lower()}"
                cells.append(Cell(picture, camera, title, picture.caption))
    if reference:
        cells.append(Cell(picture_of(replace(given, show=Show.REFERENCE)), camera, "Reference"))
    return cells
