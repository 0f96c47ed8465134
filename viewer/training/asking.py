"""Choosing a folder."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtWidgets import QFileDialog, QWidget

from skeletail.viewer.dialogs.files import file_dialog


def ask_for_folder(
    parent: QWidget, title: str, start: Path | None, chosen: Callable[[Path], None]
) -> None:
    dialog = file_dialog(parent, title, start)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    dialog.open()
