"""The Help menu's two pages."""

from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QKeySequence
from PyQt6.QtWidgets import QMessageBox, QWidget

from skeletail.viewer.dialogs.text import show_text
from skeletail.viewer.style import app_icon

MOUSE = {
    "Drag": "Orbit",
    "Right or middle drag": "Pan",
    "Wheel": "Zoom",
    "Double click": "Orbit around that point",
    "Click": "Pin the nearest skeleton point; in the Input pane, show what draws on that point",
    "Shift and click": "Add a skeleton point to those that are averaged, or take it out",
    "Hover": "Preview a skeleton point's attention",
    "Arrow keys": "Walk along the skeleton",
}


def show_controls(window: QWidget) -> None:
    keys = {
        action.shortcut().toString(QKeySequence.SequenceFormat.NativeText): action.iconText()
        for action in window.actions()
        if not action.shortcut().isEmpty()
    }
    lines = (f"{control}\t{effect}" for control, effect in (MOUSE | keys).items())
    show_text(window, "Mouse and Keys", "\n".join(lines))


def show_about(window: QWidget) -> None:
    box = QMessageBox(window)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setWindowTitle("About Skeletail")
    box.setIconPixmap(app_icon().pixmap(64))
    name = "Skeletail"
    with suppress(PackageNotFoundError):  # `python main.py` needs no installing
        name += f" {version('skeletail')}"
    box.setText(f"{name}\n\nCompletes partial 3D scans and shows why.")
    box.open()
