"""The list of runs. A tick lays a run's curves over those of the selected one."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtCore import QSignalBlocker, Qt
from PyQt6.QtGui import QColor, QIcon, QPixmap
from PyQt6.QtWidgets import (
    QCheckBox,
    QFrame,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from skeletail.viewer.dialogs.files import ask_for_folder
from skeletail.viewer.training.state import TrainingState
from skeletail.viewer.widgets import button, label, row, tooltip_text

COLUMNS = ("", "Run", "State", "CD-L1")
TICK, NAME, STATE, SCORE = range(4)
Align = Qt.AlignmentFlag


class RunList(QWidget):
    def __init__(self, state: TrainingState, use_folder: Callable[[Path], None]) -> None:
        super().__init__()
        self._state = state
        self._listed: list[Path] = []
        self.ticks: dict[Path, QCheckBox] = {}
        self.table = table = QTableWidget(0, len(COLUMNS))
        table.setHorizontalHeaderLabels(COLUMNS)
        table.setFrameShape(QFrame.Shape.NoFrame)
        table.setShowGrid(False)
        table.setWordWrap(False)
        table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        table.itemSelectionChanged.connect(self._select)
        side, top = table.verticalHeader(), table.horizontalHeader()
        assert side is not None and top is not None
        side.hide()
        side.setDefaultSectionSize(self.fontMetrics().height() + 10)
        top.setHighlightSections(False)
        top.setDefaultAlignment(Align.AlignLeft | Align.AlignVCenter)
        top.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        top.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        top.setSectionResizeMode(TICK, QHeaderView.ResizeMode.Fixed)
        top.resizeSection(TICK, 30)

        title = "Choose the Folder That Holds the Runs"
        self.folder = button(
            "Folder…", lambda: ask_for_folder(self, title, state.folder, use_folder), "link"
        )
        self.hint = label("", "muted", wrap=True)
        self.hint.setContentsMargins(12, 0, 8, 0)
        header = row(label("Runs", "heading"), self.folder)
        header.insertStretch(1)
        header.setContentsMargins(12, 0, 8, 0)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 7, 0, 8)
        column.setSpacing(3)
        column.addLayout(header)
        column.addWidget(table, 1)
        column.addWidget(self.hint)
        state.changed.connect(self._refresh)

    def _select(self) -> None:
        if items := self.table.selectedItems():
            self._state.select(self._listed[items[0].row()])

    def _refresh(self) -> None:
        state, table, colors = self._state, self.table, self._state.plotted
        self.folder.setToolTip(tooltip_text(f"Runs are kept in {state.folder}"))
        self.hint.setText("Tick runs to overlay their curves." if state.runs else "No runs yet.")
        with QSignalBlocker(table):
            if list(state.runs) != self._listed:
                self._make_rows()
            for number, (run, history) in enumerate(state.runs.items()):
                best = history.best.scores.get("cd_l1") if history.best else None
                self._cell(number, STATE).setText(state.status_of(history).value)
                self._cell(number, SCORE).setText(f"{best:.2f}" if best else "")
                self._cell(number, NAME).setIcon(_swatch(colors.get(history)))
                self.ticks[run].setChecked(run in state.overlaid)
            if state.selected not in self._listed:
                table.clearSelection()
            elif not self._cell(at := self._listed.index(state.selected), NAME).isSelected():
                table.selectRow(at)

    def _make_rows(self) -> None:
        self._listed, self.ticks = list(self._state.runs), {}
        self.table.setRowCount(0)
        self.table.setRowCount(len(self._listed))
        for number, run in enumerate(self._listed):
            for column in range(len(COLUMNS)):
                self.table.setItem(number, column, QTableWidgetItem())
            self._cell(number, NAME).setText(run.name)
            self._cell(number, NAME).setToolTip(tooltip_text(str(run)))
            self._cell(number, SCORE).setToolTip("Of the best weights on held-out shapes, x 1000")
            tick = self.ticks[run] = QCheckBox()
            tick.setStyleSheet("margin-left: 7px")
            tick.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # or a click would also select the row
            tick.clicked.connect(lambda is_on, run=run: self._state.overlay(run, is_on))
            self.table.setCellWidget(number, TICK, tick)

    def _cell(self, number: int, column: int) -> QTableWidgetItem:
        cell = self.table.item(number, column)
        assert cell is not None
        return cell


def _swatch(color: str | None) -> QIcon:
    line = QPixmap(12, 3)
    line.fill(QColor(color or "transparent"))
    swatch = QIcon(line)
    swatch.addPixmap(line, QIcon.Mode.Selected)
    return swatch
