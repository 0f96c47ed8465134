"""Choosing files."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QFileDialog, QToolButton, QWidget

from skeletail.core.io import READ_SUFFIXES
from skeletail.viewer.style import icon


def name_filter(name: str, suffixes: Iterable[str]) -> str:
    return f"{name} ({' '.join(f'*{suffix}' for suffix in suffixes)})"


def file_dialog(parent: QWidget, title: str, start: Path | None) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(start or ""))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    # Where the desktop has no dialog of its own, Qt's has black arrows, lost on a dark theme.
    for name, way in (("back", "left"), ("forward", "right"), ("toParent", "up")):
        for arrow in dialog.findChildren(QToolButton, f"{name}Button"):
            arrow.setIcon(icon(f"arrow-{way}"))
    return dialog


def ask_for_files(
    parent: QWidget,
    title: str,
    filters: list[str],
    chosen: Callable[[list[Path]], None],
    *,
    folder: Path | None = None,
    several: bool = False,
) -> None:
    dialog = file_dialog(parent, title, folder)
    mode = QFileDialog.FileMode
    dialog.setFileMode(mode.ExistingFiles if several else mode.ExistingFile)
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    dialog.setNameFilters([*filters, "All files (*)"])
    dialog.filesSelected.connect(lambda names: chosen([Path(name) for name in names]))
    dialog.open()


def ask_for_folder(
    parent: QWidget, title: str, start: Path | None, chosen: Callable[[Path], None]
) -> None:
    dialog = file_dialog(parent, title, start)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    dialog.open()


def ask_for_scans(
    parent: QWidget,
    title: str,
    folder: Path | None,
    chosen: Callable[[list[Path]], None],
    *,
    several: bool = True,
) -> None:
    filters = [name_filter("Scans, meshes and depth images", READ_SUFFIXES)]
    filters += [name_filter(f"{suffix[1:].upper()} files", [suffix]) for suffix in READ_SUFFIXES]
    ask_for_files(parent, title, filters, chosen, folder=folder, several=several)


def ask_where_to_save(
    parent: QWidget, title: str, suggestion: Path, chosen: Callable[[Path], None]
) -> None:
    """For a file with the suggestion's suffix. The dialog asks before one is replaced."""
    dialog = file_dialog(parent, title, suggestion)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilter(name_filter(f"{suggestion.suffix[1:].upper()} files", [suggestion.suffix]))
    dialog.setDefaultSuffix(suggestion.suffix[1:])

    def take(name: str) -> None:
        # Qt adds the suffix only to a name without a dot, and "room.v2" would never open again.
        path = Path(name if name.lower().endswith(suggestion.suffix) else name + suggestion.suffix)
        if path != Path(name) and os.path.lexists(path):
            ask_where_to_save(parent, title, path, chosen)
        else:
            chosen(path)

    dialog.fileSelected.connect(take)
    dialog.open()
