"""The list of open scans."""

from collections.abc import Callable

from PyQt6.QtCore import QSignalBlocker, QSize, Qt
from PyQt6.QtWidgets import QListWidget, QListWidgetItem

from skeletail.viewer.jobs.opening import Opener
from skeletail.viewer.state.sources import Source
from skeletail.viewer.state.workspace import Workspace
from skeletail.viewer.style import icon
from skeletail.viewer.widgets import Section, button, tooltip_text

VISIBLE_ROWS = 3


class ScansPanel(Section):
    def __init__(self, workspace: Workspace, opener: Opener, close: Callable[[], None]) -> None:
        super().__init__("Scans")
        self._workspace, self._opener = workspace, opener
        self._listed: tuple[Source, ...] = ()
        self.list = QListWidget()
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setUniformItemSizes(True)
        self.list.setIconSize(QSize(16, 16))
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.currentRowChanged.connect(lambda row: opener.show(self._listed[row]))
        self.header.addWidget(button("Close", close, "link", "Close this scan"))
        self.form.addRow(self.list)
        workspace.changed.connect(self._refresh)

    def _refresh(self) -> None:
        workspace = self._workspace
        with QSignalBlocker(self.list):
            if workspace.sources != self._listed:
                self._fill(workspace.sources)
            if (wanted := self._opener.wanted) in self._listed:
                self.list.setCurrentRow(self._listed.index(wanted))

    def _fill(self, sources: tuple[Source, ...]) -> None:
        self._listed = sources
        self.list.clear()
        symbol = icon("cube-outline", "muted")
        for source, name in self._workspace.source_names.items():
            item = QListWidgetItem(symbol, name, self.list)
            item.setToolTip(tooltip_text(str(source.path)))
        rows = min(len(sources), VISIBLE_ROWS)
        self.list.setFixedHeight(rows * self.list.sizeHintForRow(0))
