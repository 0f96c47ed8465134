"""Small building blocks of the panels. Text given to any of them is never read as markup."""

import html
from collections.abc import Callable

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QPainter, QPaintEvent
from PyQt6.QtWidgets import (
    QComboBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QWidget,
)


def tooltip_text(text: str) -> str:
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>"


def menu_text(text: str) -> str:
    """For menus and buttons, where & marks a shortcut and a tab starts the key's column."""
    return text.replace("&", "&&").replace("\t", " ")


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """`role` picks a rule of the style sheet."""
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    return made


def button(text: str, clicked: Callable[[], object], role: str = "", tip: str = "") -> QPushButton:
    made = QPushButton(menu_text(text))
    made.setProperty("role", role)
    made.setToolTip(tip and tooltip_text(tip))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: clicked())
    return made


def narrow_choice() -> QComboBox:
    """One that long names do not widen."""
    made = QComboBox()
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return made


def row(*widgets: QWidget, spacing: int = 6) -> QHBoxLayout:
    layout = QHBoxLayout()
    layout.setSpacing(spacing)
    for widget in widgets:
        layout.addWidget(widget)
    return layout


class ElidedLabel(QLabel):
    """One muted line that shortens itself rather than widen the window."""

    def __init__(self) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", "muted")

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent | None) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


class Section(QFrame):
    """A titled form in the side bar. `header` takes further widgets, to the title's right."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.setProperty("role", "section")
        self.header = row(label(title, "heading"))
        self.header.addStretch()
        self.form = QFormLayout(self)
        self.form.setContentsMargins(14, 10, 14, 12)
        self.form.setHorizontalSpacing(10)
        self.form.setVerticalSpacing(7)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.form.addRow(self.header)

    def add_field(self, name: str, field: QWidget | QLayout) -> None:
        """Fields line up across all sections."""
        caption = label(name)
        caption.setMinimumWidth(self.fontMetrics().horizontalAdvance("Point size"))
        self.form.addRow(caption, field)
