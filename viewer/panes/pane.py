"""One titled 3D view."""

from collections.abc import Callable

from PyQt6.QtWidgets import QFrame, QVBoxLayout

from skeletail.viewer.panes.content import Subject
from skeletail.viewer.panes.picture import Picture
from skeletail.viewer.panes.view import View
from skeletail.viewer.state.workspace import Workspace
from skeletail.viewer.widgets import ElidedLabel, label, row

HEADER_HEIGHT = 24


class Pane(QFrame):
    """Shows what `paint` makes of a subject. `header` takes buttons, to the caption's right."""

    def __init__(
        self, workspace: Workspace, title: str, tip: str, paint: Callable[[Subject], Picture]
    ) -> None:
        super().__init__()
        self.setProperty("role", "pane")
        self._paint = paint
        self._subject: Subject | None = None
        self.view, self.caption = View(workspace), ElidedLabel()
        heading = label(title, "heading")
        heading.setToolTip(tip)
        heading.setMinimumHeight(HEADER_HEIGHT)
        self.header = row(heading, self.caption, spacing=8)
        self.header.setStretch(1, 1)
        self.header.setContentsMargins(12, 4, 6, 0)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addLayout(self.header)
        layout.addWidget(self.view, 1)

    @property
    def picture(self) -> Picture:
        return self.view.sheet.picture

    def display(self, subject: Subject | None) -> None:
        if subject != self._subject:
            self._subject = subject
            self.view.display(self._paint(subject) if subject else Picture())
            self.caption.setText(self.picture.caption)
