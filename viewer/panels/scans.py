"""The list of open scans."""

from collections.abc import Callable
from typing import Any

from PyQt6.QtCore import QAbstractListModel, QModelIndex, QSize, Qt
from PyQt6.QtWidgets import QHeaderView, QTableView

from skeletail.viewer.jobs.opening import Opener
from skeletail.viewer.state.scan_list import ScanList
from skeletail.viewer.state.workspace import Workspace
from skeletail.viewer.style import icon
from skeletail.viewer.widgets import Section, button, tooltip_text

Role = Qt.ItemDataRole

VISIBLE_ROWS = 3
ROW_PADDING = 10


class _Names(QAbstractListModel):
    def __init__(self, scans: ScanList) -> None:
        super().__init__()
        self._scans, self.sources, self._symbol = (
            scans,
            scans.sources,
            icon("cube-outline", "muted"),
        )

    def reload(self) -> None:
        self.beginResetModel()
        self.sources = self._scans.sources
        self.endResetModel()

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return len(self.sources)

    def data(self, index: QModelIndex, role: int = 0) -> Any:
        source = self.sources[index.row()]
        if role == Role.DisplayRole:
            return self._scans.name_of(source)
        if role == Role.ToolTipRole:
            return tooltip_text(str(source.path))
        return self._symbol if role == Role.DecorationRole else None


class ScansPanel(Section):
    def __init__(self, workspace: Workspace, opener: Opener, close: Callable[[], None]) -> None:
        super().__init__("Scans")
        self._scans, self._opener, self._names = workspace.scans, opener, _Names(workspace.scans)
        # A table of one column, since a list view lays out every row whether or not it shows.
        self.list = view = QTableView()
        view.setProperty("role", "list")
        view.setModel(self._names)
        view.setShowGrid(False)
        view.setWordWrap(False)
        view.setIconSize(QSize(16, 16))
        view.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        side, top = view.verticalHeader(), view.horizontalHeader()
        assert side is not None and top is not None
        self._row_height = self.fontMetrics().height() + ROW_PADDING
        side.setDefaultSectionSize(self._row_height)
        top.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        side.hide()
        top.hide()
        view.clicked.connect(lambda index: opener.show(self._names.sources[index.row()]))
        self.header.addWidget(button("Close", close, "link", "Close this scan"))
        self.form.addRow(view)
        workspace.changed.connect(self._refresh)

    def _refresh(self) -> None:
        if self._names.sources is not self._scans.sources:
            self._names.reload()
            self.list.setFixedHeight(min(len(self._scans.sources), VISIBLE_ROWS) * self._row_height)
            self.list.updateGeometries()  # now, or it could not scroll to a new row below
        wanted = self._opener.wanted
        if wanted and (row := self._scans.place_of(wanted)) != self.list.currentIndex().row():
            self.list.selectRow(row)
