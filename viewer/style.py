"""Dresses Qt in a theme: palette, style sheet and icons."""

from collections import defaultdict
from dataclasses import asdict
from importlib.resources import files
from string import Template

import qtawesome
from PyQt6.QtGui import QColor, QIcon, QPalette
from PyQt6.QtWidgets import QApplication, QWidget

from skeletail.viewer.theme import Theme

Role = QPalette.ColorRole

# Icons keep these very objects and read them when painted, so they follow the theme.
_inks: dict[str, QColor] = defaultdict(QColor)

STYLE_SHEET = Template("""
QMainWindow::separator { background: $border; width: 1px; height: 1px; }
QMenuBar { background: $window; padding: 2px 4px; }
QMenuBar::item { padding: 3px 9px; border-radius: 4px; }
QMenuBar::item:selected { background: $border; }
QMenu { background: $raised; border: 1px solid $border; padding: 4px; }
QMenu::item { padding: 5px 22px 5px 10px; border-radius: 4px; }
QMenu::item:selected { background: $border; color: $text; }
QMenu::item:disabled { color: $faint; }
QMenu::icon, QMenu::indicator { left: 5px; }
QMenu::separator { background: $border; height: 1px; margin: 4px 6px; }
QToolTip { background: $raised; color: $text; border: 1px solid $border; padding: 4px; }

QToolBar { background: $window; border: none; border-bottom: 1px solid $border;
           padding: 3px 8px 5px; spacing: 2px; }
QToolBar::separator { background: $border; width: 1px; margin: 5px 7px; }
QToolButton { border: 1px solid transparent; border-radius: 5px; padding: 3px 4px; }
QToolButton:hover { background: $border; }
QToolButton:checked { background: $raised; border-color: $accent; }
QToolButton::menu-indicator { image: none; }
QStatusBar { border-top: 1px solid $border; }
QStatusBar::item { border: none; }

QPushButton { background: $raised; border: 1px solid $border; border-radius: 5px;
              padding: 4px 12px; outline: none; }
QPushButton:hover, QPushButton:focus, QPushButton:checked { border-color: $accent; }
QPushButton:checked { color: $accent; }
QPushButton[role="choice"] { padding: 4px 0; }
QPushButton[role="primary"] { background: $accent; border-color: $accent; color: $on_accent; }
QPushButton[role="primary"]:hover, QPushButton[role="primary"]:focus { border-color: $text; }
QPushButton:disabled { background: $window; border-color: $border; color: $faint; }
QPushButton[role="link"] { background: none; border: none; color: $accent; padding: 1px 4px; }
QPushButton[role="link"]:hover, QPushButton[role="link"]:focus { text-decoration: underline; }
QPushButton[role="link"]:disabled { color: $faint; }
QToolButton[role="card"] { background: $window; border-color: $border; border-radius: 8px;
                           padding: 6px; }
QToolButton[role="card"]:hover, QToolButton[role="card"]:focus { border-color: $accent; }

QSlider::groove { background: $border; height: 4px; border-radius: 2px; }
QSlider::handle { background: $accent; width: 12px; margin: -4px 0; border-radius: 6px; }
QSlider::handle:disabled { background: $faint; }
QRadioButton::indicator, QCheckBox::indicator:unchecked {
    width: 12px; height: 12px; background: $raised; border: 1px solid $muted; border-radius: 3px; }
QRadioButton::indicator { border-radius: 7px; }
QRadioButton::indicator:checked {
    border-color: $accent;
    background: qradialgradient(cx: 0.5, cy: 0.5, fx: 0.5, fy: 0.5, radius: 0.5,
                                stop: 0.35 $on_accent, stop: 0.45 $accent); }
QScrollBar { background: transparent; }
QScrollBar:vertical { width: 10px; }
QScrollBar:horizontal { height: 10px; }
QScrollBar::handle { background: $faint; border-radius: 3px; margin: 2px; }
QScrollBar::handle:vertical { min-height: 20px; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QListWidget { background: transparent; border: none; outline: none; }
QListWidget::item { padding: 4px; border-radius: 4px; }
QTableView[role="list"]::item { padding: 0 4px; border-radius: 4px; }
QListWidget::item:selected, QTableView[role="list"]::item:selected {
    background: $border; color: $text; }
QTableView { background: $window; border: none; outline: none;
             selection-background-color: $border; selection-color: $text; }
QTableView[role="list"] { selection-background-color: transparent; }
QTableView::item { padding: 0 5px; }
QHeaderView { background: $window; }
QHeaderView::section { background: $window; color: $muted; padding: 3px 8px; border: none;
                       border-bottom: 1px solid $border; }
QTabBar::tab { color: $muted; padding: 5px 8px; border-bottom: 2px solid transparent; }
QTabBar::tab:selected { color: $text; border-bottom-color: $accent; }

QLabel[role="title"] { font-size: 19pt; font-weight: 600; }
QLabel[role="heading"] { font-weight: 600; }
QLabel[role="current"] { font-weight: 600; color: $accent; }
QLabel[role="muted"] { color: $muted; }
QLabel[role="warning"] { color: $warning; }
QLabel[role="error"] { color: $error; }
QFrame[role="section"] { border: none; border-bottom: 1px solid $border; }
QFrame[role="pane"] { background: $pane; }
QFrame[role="grid"] { background: $border; }
QFrame[role="banner"] { border: none; border-bottom: 1px solid $border;
                        border-left: 3px solid transparent; }
QFrame[tone="offer"] { background: $raised; border-left-color: $accent; }
QFrame[tone="success"] { background: $raised; border-left-color: $success; }
QFrame[tone="warning"] { background: $raised; border-left-color: $warning; }
QFrame[tone="error"] { background: $raised; border-left-color: $error; }
""")


def icon(name: str, ink: str = "text", animation: qtawesome.Spin | None = None) -> QIcon:
    """A Material Design icon in the theme's colour of the name `ink`."""
    return qtawesome.icon(
        f"mdi6.{name}", color=_inks[ink], color_disabled=_inks["faint"], animation=animation
    )


def set_role(widget: QWidget, role: str) -> None:
    """Give a widget another rule of the style sheet."""
    if widget.property("role") != role and (style := widget.style()):
        widget.setProperty("role", role)
        style.unpolish(widget)
        style.polish(widget)


def app_icon() -> QIcon:
    return QIcon(str(files("skeletail.assets") / "icon.svg"))


def apply_theme(window: QWidget, theme: Theme) -> None:
    colors = {name: value for name, value in asdict(theme).items() if isinstance(value, str)}
    for name, value in colors.items():
        _inks[name].setRgba(QColor(value).rgba())
    palette = QPalette(QColor(theme.window))
    for roles, color in {
        (Role.WindowText, Role.Text, Role.ButtonText, Role.ToolTipText): theme.text,
        (Role.Base, Role.ToolTipBase): theme.raised,
        (Role.AlternateBase,): theme.window,
        (Role.Highlight, Role.Accent, Role.Link): theme.accent,
        (Role.HighlightedText,): theme.on_accent,
        (Role.PlaceholderText,): theme.muted,
    }.items():
        for role in roles:
            palette.setColor(role, QColor(color))
    for role in (Role.WindowText, Role.Text, Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(theme.faint))
    QApplication.setPalette(palette)
    window.setStyleSheet(STYLE_SHEET.substitute(colors))
