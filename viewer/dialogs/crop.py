"""Asks for a box along the scan's axes."""

from collections.abc import Callable

from PyQt6.QtWidgets import QLineEdit, QWidget

from skeletail.core.scene import Box
from skeletail.viewer.dialogs.form import FormDialog, numbers
from skeletail.viewer.state.display import decimals_for
from skeletail.viewer.state.scan import Scan
from skeletail.viewer.widgets import label, row


class CropDialog(FormDialog):
    """Starts from a box just around the points on show."""

    def __init__(self, parent: QWidget, scan: Scan, chosen: Callable[[Box], None]) -> None:
        super().__init__(parent, "Crop to Coordinates", "Crop")
        self._chosen = chosen
        self.form.addRow(label("Keep the points within these limits, in the scan's own units."))
        decimals, margin = decimals_for(scan.size), 0.01 * scan.size
        self.fields: list[QLineEdit] = []
        for name, values in zip("xyz", scan.display.points.T, strict=True):
            low, high = (
                QLineEdit(f"{limit:.{decimals}f}")
                for limit in (values.min() - margin, values.max() + margin)
            )
            self.fields += [low, high]
            self.form.addRow(f"{name} from", row(low, label("to"), high))

    def submit(self) -> None:
        limits = numbers(self.fields)
        self._chosen(Box.between(limits[::2], limits[1::2]))
