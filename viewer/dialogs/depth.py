"""Asks for the camera that took a depth image."""

from collections.abc import Callable
from dataclasses import replace

from PyQt6.QtWidgets import QLineEdit, QWidget

from skeletail.core.io import Intrinsics
from skeletail.core.io.options import ReadOptions
from skeletail.viewer.dialogs.form import FormDialog, numbers
from skeletail.viewer.state.sources import Source
from skeletail.viewer.widgets import label, row

ROWS = {
    "Focal length, in pixels": ("fx", "fy"),
    "Principal point, in pixels": ("cx", "cy"),
    "Depth values for each unit": ("1 to keep millimetres, 1000 to get metres",),
}


class DepthCameraDialog(FormDialog):
    """Starts from the camera of `earlier`, another depth image. It guesses no values."""

    def __init__(
        self,
        parent: QWidget,
        source: Source,
        earlier: Source | None,
        chosen: Callable[[Source], None],
    ) -> None:
        super().__init__(parent, "Open Depth Image", "Open")
        self._source, self._chosen = source, chosen
        said = f"{source.path.name} is a depth image. To turn it into points, describe its camera."
        self.form.addRow(label(said, wrap=True))
        self.fields: list[QLineEdit] = []
        for name, hints in ROWS.items():
            self.fields += [QLineEdit() for _ in hints]
            for field, hint in zip(self.fields[-len(hints) :], hints, strict=True):
                field.setPlaceholderText(hint)
            self.form.addRow(name, row(*self.fields[-len(hints) :]))
        if earlier and earlier.intrinsics:
            known = (*earlier.intrinsics, earlier.depth_scale)
            for field, value in zip(self.fields, known, strict=True):
                field.setText(f"{value:.10g}")
        self.fields[0].setFocus()

    def submit(self) -> None:
        *lens, scale = numbers(self.fields)
        checked = ReadOptions(Intrinsics(*lens), scale)
        self._chosen(replace(self._source, intrinsics=checked.intrinsics, depth_scale=scale))
