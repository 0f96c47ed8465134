"""A table of plain data that sorts by a click on a column."""

from collections.abc import Hashable
from typing import Any

from PyQt6.QtCore import QAbstractTableModel, QModelIndex, QSize, Qt, pyqtSignal
from PyQt6.QtGui import QFont
from PyQt6.QtWidgets import QHeaderView, QTableView

from skeletail.viewer.state.tables import Table
from skeletail.viewer.widgets import tooltip_text

Role, Align = Qt.ItemDataRole, Qt.AlignmentFlag

VISIBLE_ROWS = 5
ROW_PADDING = 7
ORDERS = (Qt.SortOrder.AscendingOrder, Qt.SortOrder.DescendingOrder)
# In the title, since Qt draws its own arrow over a title that is set to the right.
ARROWS = ("\N{UPWARDS ARROW} ", "\N{DOWNWARDS ARROW} ")


class _Rows(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.table = Table()
        self.order: tuple[int, bool] | None = None

    def fill(self, table: Table) -> None:
        """New values alone leave the view scrolled and marked as it was."""
        if (table.columns, table.keys) == (self.table.columns, self.table.keys):
            self.table = table
            last = self.index(self.rowCount() - 1, self.columnCount() - 1)
            self.dataChanged.emit(self.index(0, 0), last)
        else:
            self.beginResetModel()
            self.table = table
            self.endResetModel()

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return len(self.table.keys)

    def columnCount(self, parent: QModelIndex | None = None) -> int:
        return len(self.table.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= self.columnCount():
            return None
        column = self.table.columns[section]
        arrow = ARROWS[self.order[1]] if self.order and self.order[0] == section else ""
        answers: dict[int, Any] = {
            Role.DisplayRole: arrow + column.title,
            Role.InitialSortOrderRole: ORDERS[column.descends].value,
            Role.ToolTipRole: column.tip and tooltip_text(column.tip),
            Role.TextAlignmentRole: self._alignment(section),
        }
        return answers.get(role)

    def data(self, index: QModelIndex, role: int = 0) -> Any:
        place, keys, cell = index.column(), self.table.keys, self.table.cell
        column = self.table.columns[place]
        if role == Role.TextAlignmentRole:
            return self._alignment(place)
        if role not in (Role.DisplayRole, Role.FontRole):
            return None
        value = cell(keys[index.row()], place)
        if role == Role.DisplayRole:
            return "" if value is None else format(value, column.style)
        if column.best:
            rivals = [it for key in keys if isinstance(it := cell(key, place), float)]
            font = QFont()
            font.setBold(len(rivals) > 1 and value == column.best(rivals))
            return font
        return None

    def _alignment(self, section: int) -> Qt.AlignmentFlag:
        side = Align.AlignRight if self.table.columns[section].style else Align.AlignLeft
        return side | Align.AlignVCenter


class TableView(QTableView):
    """`chosen` carries the key of a row that was clicked; `sorted` a column, and if descending."""

    chosen = pyqtSignal(object)
    sorted = pyqtSignal(int, bool)

    def __init__(self) -> None:
        super().__init__()
        self._rows = _Rows()
        self._marked: Hashable = None
        self.setModel(self._rows)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        side, header = self.verticalHeader(), self.horizontalHeader()
        assert side is not None and header is not None
        side.hide()
        side.setDefaultSectionSize(self.fontMetrics().height() + ROW_PADDING)
        self.header = header
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setResizeContentsPrecision(0)
        header.setHighlightSections(False)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self._announce_order)
        self.clicked.connect(lambda index: self.chosen.emit(self.table.keys[index.row()]))

    def sizeHint(self) -> QSize:
        return QSize(0, (VISIBLE_ROWS + 1) * (self.fontMetrics().height() + ROW_PADDING))

    @property
    def table(self) -> Table:
        return self._rows.table

    @property
    def order(self) -> tuple[int, bool] | None:
        column, way = self.header.sortIndicatorSection(), self.header.sortIndicatorOrder()
        is_sorted = 0 <= column < len(self.table.columns)
        return (column, way == Qt.SortOrder.DescendingOrder) if is_sorted else None

    def fill(self, table: Table) -> None:
        if table.columns != self.table.columns:
            self.header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self._rows.fill(table)

    def _announce_order(self) -> None:
        self._rows.order = self.order
        self._rows.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(self.table.columns) - 1)
        if self.order:
            self.sorted.emit(*self.order)

    def mark(self, key: Hashable, row: int) -> None:
        """Scrolls to another key's row, but not after one that sorting has moved."""
        if row != self.currentIndex().row():
            self.setAutoScroll(key != self._marked)
            self.selectRow(row)
        self._marked = key
