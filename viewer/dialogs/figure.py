"""Asks which panes to save as a picture, and how large."""

from functools import partial

from PyQt6.QtWidgets import QCheckBox, QComboBox, QWidget

from skeletail.viewer.dialogs.files import ask_where_to_save
from skeletail.viewer.dialogs.form import FormDialog
from skeletail.viewer.jobs.exporting import Exporter
from skeletail.viewer.panes.figure import Cell, draw_figure, write_png
from skeletail.viewer.panes.grid import PaneGrid
from skeletail.viewer.panes.pane import Pane
from skeletail.viewer.state.workspace import Workspace

SCALES = (1, 2, 3, 4)


class FigureDialog(FormDialog):
    def __init__(
        self, parent: QWidget, workspace: Workspace, grid: PaneGrid, exporter: Exporter
    ) -> None:
        super().__init__(parent, "Save Figure", "Save…")
        self._workspace, self._studio, self._exporter = workspace, grid.studio, exporter
        self._cells = [
            Cell(pane.picture, workspace.camera, pane.title.text(), _caption(pane))
            for pane in grid.panes
        ]
        self._size = next(pane.view.extent for pane in grid.panes if pane.isVisible())
        self._columns = grid.columns
        self.panes, self.scale = QComboBox(), QComboBox()
        self.panes.addItems(["All", *(cell.title for cell in self._cells)])
        for scale in SCALES:
            width, height = (scale * side for side in self._size)
            self.scale.addItem(f"{width:,} by {height:,} pixels for each pane", scale)
        self.scale.setCurrentIndex(2)
        self.transparent = QCheckBox("Transparent background")
        self.form.addRow("Panes", self.panes)
        self.form.addRow("Size", self.scale)
        self.form.addRow(self.transparent)

    def submit(self) -> None:
        chosen, cells, workspace = self.panes.currentIndex(), self._cells, self._workspace
        rows = [cells[at : at + self._columns] for at in range(0, len(cells), self._columns)]
        image = draw_figure(
            self._studio,
            [[cells[chosen - 1]]] if chosen else rows,
            workspace.look,
            self._size,
            self.scale.currentData(),
            transparent=self.transparent.isChecked(),
        )
        save = partial(self._exporter.save, write=partial(write_png, image))
        suggestion = workspace.suggest("-figure.png")
        ask_where_to_save(self.parentWidget() or self, "Save Figure", suggestion, save)


def _caption(pane: Pane) -> str:
    return (pane.slot and pane.slot.score) or pane.caption.text()
