"""Shows a list too long for the banner."""

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QDialog, QPlainTextEdit, QVBoxLayout, QWidget

from skeletail.viewer.widgets import button


def show_text(parent: QWidget, title: str, text: str) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    page = QPlainTextEdit(text)
    page.setReadOnly(True)
    page.setTabStopDistance(page.fontMetrics().averageCharWidth() * 28)
    column = QVBoxLayout(dialog)
    column.addWidget(page)
    column.addWidget(button("Close", dialog.accept), 0, Qt.AlignmentFlag.AlignRight)
    dialog.resize(620, 340)
    dialog.open()
