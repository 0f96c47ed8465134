"""The frame that our dialogs share."""

import math

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QDialog, QFormLayout, QLineEdit, QVBoxLayout, QWidget

from skeletail.core.errors import SkeletailError
from skeletail.viewer.widgets import button, label, row

WIDTH = 520
MINUS = "\N{MINUS SIGN}"


class FormDialog(QDialog):
    """A form with a confirming button. It stays open and shows why when `submit` raises."""

    def __init__(self, parent: QWidget, title: str, verb: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.form = QFormLayout()
        self.form.setVerticalSpacing(8)
        self.problem = label("", "error", wrap=True)
        self.confirm = button(verb, self._try, "primary")
        self.confirm.setDefault(True)
        self.buttons = buttons = row(button("Cancel", self.reject), self.confirm)
        buttons.insertStretch(0)
        column = QVBoxLayout(self)
        column.setContentsMargins(18, 16, 18, 14)
        column.addStrut(WIDTH)
        column.setSizeConstraint(QVBoxLayout.SizeConstraint.SetFixedSize)
        column.addLayout(self.form)
        column.addWidget(self.problem)
        column.addLayout(buttons)

    def submit(self) -> None:
        """Act on the form, or raise SkeletailError. A plain question has nothing to check."""

    def _try(self) -> None:
        try:
            self.submit()
        except SkeletailError as error:
            self.problem.setText(str(error))
        except OSError as error:
            self.problem.setText(f"{error.strerror or error}.")
        else:
            self.accept()


def numbers(fields: list[QLineEdit]) -> list[float]:
    """With either decimal mark."""
    try:
        values = [float(field.text().replace(",", ".").replace(MINUS, "-")) for field in fields]
    except ValueError:
        values = [math.nan]
    if not all(map(math.isfinite, values)):
        raise SkeletailError("Each field needs a number.")
    return values
