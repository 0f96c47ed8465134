"""The frame that our dialogs share."""

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QDialog, QFormLayout, QLineEdit, QVBoxLayout, QWidget

from skeletail.core.errors import SkeletailError
from skeletail.viewer.widgets import button, label, row

WIDTH = 520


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
        raise NotImplementedError

    def _try(self) -> None:
        try:
            self.submit()
        except (SkeletailError, OSError) as error:
            self.problem.setText(str(error))
        else:
            self.accept()


def numbers(fields: list[QLineEdit]) -> list[float]:
    """With either decimal mark."""
    try:
        return [float(field.text().replace(",", ".")) for field in fields]
    except ValueError:
        raise SkeletailError("Each field needs a number.") from None
