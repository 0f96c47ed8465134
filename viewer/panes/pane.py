"""One titled 3D view."""

from functools import partial

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import QFrame, QMenu, QSizePolicy, QToolButton, QVBoxLayout

from skeletail.viewer.jobs.attaching import Attacher
from skeletail.viewer.panes.content import MEASURING, picture_of
from skeletail.viewer.panes.picture import Picture
from skeletail.viewer.panes.slots import Slot
from skeletail.viewer.panes.studio import Studio
from skeletail.viewer.panes.view import View
from skeletail.viewer.state.comparison import MEANINGS, Show
from skeletail.viewer.state.sources import Source
from skeletail.viewer.state.workspace import Workspace
from skeletail.viewer.style import icon, set_role
from skeletail.viewer.widgets import ElidedLabel, row, tooltip_text

HEADER_HEIGHT = 24
WIDTH_FOR_CAPTION = 310


class Pane(QFrame):
    """Shows whichever slot it is given, so that one comparison's panes serve the next."""

    def __init__(self, workspace: Workspace, studio: Studio, attacher: Attacher) -> None:
        super().__init__()
        self.setProperty("role", "pane")
        # Equal shares of the grid, however long the titles.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._workspace, self._attacher = workspace, attacher
        self.slot: Slot | None = None
        self.view, self.title, self.caption = View(workspace, studio), ElidedLabel(), ElidedLabel()
        self.title.setMinimumHeight(HEADER_HEIGHT)
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

        self.menu = QMenu(self)
        self.menu.setToolTipsVisible(True)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.chooser = QToolButton()
        self.chooser.setMenu(self.menu)
        self.chooser.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.chooser.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.chooser.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        self.chooser.setIcon(icon("chevron-down", "muted"))
        self.chooser.setToolTip("What this pane shows")
        self.menu.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        self.enlarge = QToolButton()
        self.enlarge.setIcon(icon("arrow-expand", "muted"))
        self.enlarge.setToolTip("Show this pane alone")
        self.enlarge.setCheckable(True)

        header = row(self.title, self.caption, self.chooser, self.enlarge, spacing=0)
        header.insertSpacing(1, 8)
        header.setStretch(2, 1)
        header.setContentsMargins(12, 4, 6, 0)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addLayout(header)
        layout.addWidget(self.view, 1)

    @property
    def picture(self) -> Picture:
        return self.view.picture

    def display(self, slot: Slot | None) -> None:
        if slot == self.slot:
            return
        before, self.slot = self.slot, slot
        if slot is None:
            self.view.display(Picture())
            return
        if before is None or before.subject != slot.subject:
            picture = picture_of(slot.subject)
            # While results follow a slider, the last one stays until the next has been measured.
            if not (picture.message == MEASURING and self._workspace.is_adjusting):
                self.view.display(picture)
        meaning = MEANINGS[slot.subject.show]
        self.title.setText(slot.title)
        self.title.setToolTip(
            tooltip_text(
                f"{slot.title}: {meaning}" if slot.contender or slot.head is not None else meaning
            )
        )
        set_role(self.title, "current" if slot.is_current else "heading")
        self.caption.setText(" · ".join(filter(None, (slot.note, self.picture.caption))))
        self.chooser.setVisible(bool(slot.choices))
        self.chooser.setText(slot.subject.show.value)
        self._fit_caption()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._fit_caption()

    def _fit_caption(self) -> None:
        """Beside a model's name and its menu, a narrow pane has room only for a warning."""
        is_crowded = self.slot and self.slot.contender and self.width() < WIDTH_FOR_CAPTION
        self.caption.setMaximumHeight(
            0 if is_crowded and self.slot and not self.slot.note else HEADER_HEIGHT
        )

    def _fill_menu(self) -> None:
        self.menu.clear()
        if (slot := self.slot) is None:
            return
        for show in slot.choices:
            if action := self.menu.addAction(show.value, partial(self._choose, show)):
                action.setToolTip(MEANINGS[show])
                action.setCheckable(True)
                action.setChecked(show is slot.subject.show)
        if isinstance(slot.contender, Source):
            self.menu.addSeparator()
            self.menu.addAction(
                "Remove This Result", partial(self._attacher.detach, slot.contender)
            )

    def _choose(self, show: Show) -> None:
        if self.slot:
            comparison = self._workspace.comparison
            self._workspace.comparison = comparison.showing(show, self.slot.contender)
