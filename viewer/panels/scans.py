"""The list of open scans."""

from PyQt6.QtCore import QSignalBlocker, QSize, Qt
from PyQt6.QtWidgets import QListWidget, QListWidgetItem

from skeletail.viewer.jobs.opening import Opener
from skeletail.viewer.state.scan import Source
from skeletail.viewer.state.workspace import Lane, Workspace
from skeletail.viewer.style import icon
from skeletail.viewer.widgets import Section, button, tooltip_text

VISIBLE_ROWS = 4


class ScansPanel(Section):
    def __init__(self, workspace: Workspace, opener: Opener) -> None:
        super().__init__("Scans")
        self._workspace = workspace
        self._listed: tuple[Source, ...] = ()
        self.list = QListWidget()
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setIconSize(QSize(16, 16))
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.currentRowChanged.connect(lambda row: opener.show(self._listed[row]))
        self.header.addWidget(button("Close", opener.close, "link", "Close this scan"))
        self.form.addRow(self.list)
        workspace.changed.connect(self._refresh)

    def _refresh(self) -> None:
        workspace = self._workspace
        with QSignalBlocker(self.list):
            if workspace.sources != self._listed:
                self._fill(workspace.sources)
            if workspace.document and Lane.OPEN not in workspace.activities:
                self.list.setCurrentRow(self._listed.index(workspace.document.source))

    def _fill(self, sources: tuple[Source, ...]) -> None:
        self._listed = sources
        self.list.clear()
        names = [source.path.name for source in sources]
        for source, name in zip(sources, names, strict=True):
            text = name if names.count(name) == 1 else f"{source.path.parent.name}/{name}"
            item = QListWidgetItem(icon("cube-outline", "muted"), text, self.list)
            item.setToolTip(tooltip_text(str(source.path)))
        rows = min(len(sources), VISIBLE_ROWS)
        self.list.setFixedHeight(rows * self.list.sizeHintForRow(0))
