"""Small building blocks of the panels. Text given to any of them is never read as markup."""

import html
from collections.abc import Callable

from PyQt6.QtCore import QSignalBlocker, QSize, Qt, pyqtSignal
from PyQt6.QtGui import QAction, QPainter, QPaintEvent
from PyQt6.QtWidgets import (
    QAbstractButton,
    QCheckBox,
    QComboBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSlider,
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


def action_button(action: QAction) -> QPushButton:
    """One that runs an action, and is enabled and checked with it."""
    made = button(action.iconText(), action.trigger, "choice", action.toolTip())
    _follow(made, action)
    return made


def action_check(action: QAction) -> QCheckBox:
    made = QCheckBox(action.iconText())
    made.clicked.connect(action.trigger)
    _follow(made, action)
    return made


def _follow(control: QAbstractButton, action: QAction) -> None:
    control.setCheckable(action.isCheckable())
    control.setChecked(action.isChecked())
    control.setEnabled(action.isEnabled())
    action.toggled.connect(control.setChecked)
    action.enabledChanged.connect(control.setEnabled)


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


class Slider(QSlider):
    """`held` says when its handle is taken and let go."""

    held = pyqtSignal(bool)

    def __init__(self, least: int, most: int, tip: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(least, most)
        self.setToolTip(tip)
        self.sliderPressed.connect(lambda: self.held.emit(True))
        self.sliderReleased.connect(lambda: self.held.emit(False))
        self.readout = label("", "muted")
        self.readout.setFixedWidth(self.fontMetrics().horizontalAdvance("88,888 "))
        self.readout.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

    def with_readout(self) -> QHBoxLayout:
        return row(self, self.readout, spacing=2)

    def display(self, value: int, text: str) -> None:
        """Follow the state, without announcing it as a change."""
        with QSignalBlocker(self):
            self.setValue(value)
        self.readout.setText(text)


class Section(QFrame):
    """A form in the side bar. If it has a title, `header` takes further widgets beside that."""

    def __init__(self, title: str = "") -> None:
        super().__init__()
        self.form = QFormLayout(self)
        self.form.setContentsMargins(14, 10, 14, 12)
        self.form.setHorizontalSpacing(10)
        self.form.setVerticalSpacing(7)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        if title:
            self.setProperty("role", "section")
            self.header = row(label(title, "heading"))
            self.header.addStretch()
            self.form.addRow(self.header)

    def add_field(self, name: str, field: QWidget | QLayout) -> None:
        """Fields line up across all sections."""
        caption = label(name)
        caption.setMinimumWidth(self.fontMetrics().horizontalAdvance("Point size"))
        self.form.addRow(caption, field)
