"""The line above the panes that says what happened, or what to do next.

It is always there, so that the panes keep their size when a message comes.
"""

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QSizePolicy
from qtawesome import IconWidget

from skeletail.viewer.advice import Offers, advise
from skeletail.viewer.dialogs.text import show_text
from skeletail.viewer.jobs.crew import Crew
from skeletail.viewer.state.notice import Notice
from skeletail.viewer.state.workspace import Workspace
from skeletail.viewer.style import icon
from skeletail.viewer.widgets import button, label, tooltip_text

HEIGHT = 42
MAX_CHARACTERS = 420
ICONS = {
    "hint": ("lightbulb-outline", "muted"),
    "offer": ("information-outline", "accent"),
    "success": ("check-circle-outline", "success"),
    "warning": ("alert-outline", "warning"),
    "error": ("alert-circle-outline", "error"),
}


class Banner(QFrame):
    def __init__(self, workspace: Workspace, crew: Crew) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self.setMinimumHeight(HEIGHT)
        self._workspace, self._crew = workspace, crew
        self.notice: Notice | None = None
        self.buttons: dict[str, QPushButton] = {}
        self._offers: Offers = {}
        self._symbol, self.text = IconWidget(), label(wrap=True)
        self._symbol.setIconSize(QSize(20, 20))
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(10, 3, 10, 3)
        self._row.setSpacing(8)
        self._row.addWidget(self._symbol)
        self._row.addWidget(self.text, 1)
        workspace.changed.connect(self._refresh)
        workspace.camera_moved.connect(self._refresh)

    def _refresh(self) -> None:
        notice, self._offers = advise(self._workspace, self._crew)
        self.setVisible(notice is not None)
        if notice and notice.details:
            self._offers = {"Details…": self._show_details, **self._offers}
        if list(self._offers) != list(self.buttons):
            self._make_buttons()
        shown, self.notice = self.notice, notice
        if notice is None or notice == shown:
            return
        is_long = len(notice.text) > MAX_CHARACTERS
        self.text.setText(notice.text[:MAX_CHARACTERS] + "…" * is_long)
        self.text.setToolTip(tooltip_text(notice.text) if is_long else "")
        self._symbol.setIcon(icon(*ICONS[notice.tone]))
        self.setProperty("tone", notice.tone)
        self.setStyleSheet(self.styleSheet())  # has Qt match the rules again

    def _show_details(self) -> None:
        if self.notice:
            show_text(self, "Details", "\n".join(self.notice.details))

    def _make_buttons(self) -> None:
        for old in self.buttons.values():
            old.hide()
            old.deleteLater()
        self.buttons = {}
        for text in self._offers:
            role = "primary" if len(self._offers) > 2 and not self.buttons else ""
            self.buttons[text] = button(text, self._offers[text], role)
            self._row.addWidget(self.buttons[text])
