"""Asks what to export, and where."""

import os
from pathlib import Path

from PyQt6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QLineEdit, QRadioButton, QWidget

from skeletail.core.errors import SkeletailError
from skeletail.core.io import MESH_WRITE_SUFFIXES, WRITE_SUFFIXES
from skeletail.viewer.dialogs.files import file_dialog
from skeletail.viewer.dialogs.form import FormDialog
from skeletail.viewer.jobs.exporting import Exporter, ExportPlan
from skeletail.viewer.widgets import button, label, row

CHANGED = (
    "This is the result of an experiment. Points that it took away are left out, and those that "
    "it moved or made up are flagged as invented."
)


class ExportDialog(FormDialog):
    """The file name's suffix decides the format; the list of formats only edits it."""

    def __init__(
        self, parent: QWidget, exporter: Exporter, suggestion: Path, is_changed: bool = False
    ) -> None:
        super().__init__(parent, "Export Result", "Export")
        self._exporter, self._suggestion = exporter, suggestion
        self._may_replace: Path | None = None
        if is_changed:
            self.form.addRow(label(CHANGED, "warning", wrap=True))
        self.merged = self._content(
            "Scan with its gaps filled",
            "The Input pane's points untouched, and invented points where it has none.",
        )
        self.result_only = self._content("Result alone", "The points that the model gave.")
        self.mesh = self._content("Closed surface", "A watertight mesh, for grasping or printing.")
        self.normals = QCheckBox("Add outward normals")
        self.format, self.file = QComboBox(), QLineEdit(str(self._suggestion))
        self.form.addRow(self.normals)
        self.form.addRow("Format", self.format)
        self.form.addRow("File", row(self.file, button("Browse…", self._browse)))

        self.merged.setChecked(True)
        self._list_formats()
        self.mesh.toggled.connect(self._list_formats)
        self.format.activated.connect(self._apply_format)
        self.file.textChanged.connect(self._follow_name)
        self.file.setFocus()

    @property
    def _typed(self) -> str:
        """Without the quotes that Windows puts around a copied path."""
        return self.file.text().strip().strip('"')

    @property
    def _named(self) -> Path:
        """A bare name goes into the suggested folder."""
        typed = Path(self._typed or self._suggestion.name)
        return self._suggestion.parent / (
            typed.expanduser() if typed.parts[:1] == ("~",) else typed
        )

    @property
    def path(self) -> Path:
        """A name without a suffix gets the chosen format's."""
        path = self._named
        return path if path.suffix else Path(f"{path}{self.format.currentData()}")

    def submit(self) -> None:
        path = self.path
        if self._typed.endswith(("/", os.sep)) or self._named.is_dir():
            raise SkeletailError("That is a folder. Add a name for the file.")
        plan = ExportPlan(
            path, self.merged.isChecked(), self.normals.isChecked(), self.mesh.isChecked()
        )
        self._exporter.check(plan)
        if path.exists() and path != self._may_replace:
            self._may_replace = path
            self.confirm.setText("Replace")
            raise SkeletailError(f"{path.name} exists. Replace it, or choose another name.")
        self._exporter.export(plan)

    def _content(self, name: str, meaning: str) -> QRadioButton:
        choice, note = QRadioButton(name), label(meaning, "muted")
        note.setContentsMargins(22, 0, 0, 4)
        self.form.addRow(choice)
        self.form.addRow(note)
        return choice

    def _list_formats(self) -> None:
        self.format.clear()
        for suffix in MESH_WRITE_SUFFIXES if self.mesh.isChecked() else WRITE_SUFFIXES:
            self.format.addItem(suffix[1:].upper(), suffix)
        self.format.setCurrentIndex(max(self.format.findData(self.path.suffix.lower()), 0))
        self._apply_format()

    def _apply_format(self) -> None:
        self.file.setText(str(self.path.with_suffix(self.format.currentData())))

    def _follow_name(self) -> None:
        self._may_replace = None
        self.confirm.setText("Export")
        self.problem.clear()
        suffix = self.path.suffix.lower()
        if suffix in MESH_WRITE_SUFFIXES and suffix not in WRITE_SUFFIXES:
            self.mesh.setChecked(True)
        if (index := self.format.findData(suffix)) >= 0:
            self.format.setCurrentIndex(index)

    def _browse(self) -> None:
        dialog = file_dialog(self, "Export To", self.path)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.fileSelected.connect(self.file.setText)
        dialog.open()
