"""Questions that one button answers."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtWidgets import QWidget

from skeletail.viewer.dialogs.files import ask_for_files
from skeletail.viewer.dialogs.form import FormDialog
from skeletail.viewer.widgets import button, label

Answer = tuple[str, Callable[[], object]]


class ChoiceDialog(FormDialog):
    """Offers a safe answer, a second one, and Cancel."""

    def __init__(self, parent: QWidget, title: str, text: str, safe: Answer, other: Answer) -> None:
        super().__init__(parent, title, safe[0])
        self.form.addRow(label(text, wrap=True))
        self.accepted.connect(safe[1])

        def take_other() -> None:
            self.reject()
            other[1]()

        self.other = button(other[0], take_other)
        self.buttons.insertWidget(0, self.other)


def ask_where_moved(
    parent: QWidget, missing: list[Path], answered: Callable[[Path | None], None]
) -> None:
    text = f"{missing[0]} is no longer there."
    if missing[1:]:
        text += f" {len(missing) - 1} more are missing; those that moved with it will be found too."

    def locate() -> None:
        ask_for_files(parent, "Locate the File", [], lambda paths: answered(paths[0]))

    leave_out = ("Leave Out", lambda: answered(None))
    ChoiceDialog(parent, "A File Has Moved", text, ("Locate…", locate), leave_out).open()
