"""The dock that holds the panels about the scan on show."""

from collections.abc import Callable

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QDockWidget, QFrame, QScrollArea, QVBoxLayout, QWidget

from skeletail.viewer.jobs.crew import Crew
from skeletail.viewer.panels.display import DisplayPanel
from skeletail.viewer.panels.model import ModelPanel
from skeletail.viewer.panels.pose import PosePanel
from skeletail.viewer.panels.scans import ScansPanel
from skeletail.viewer.state.workspace import Workspace

WIDTH_IN_CHARACTERS = 38


class _Scroller(QScrollArea):
    """As narrow as its content allows, which leaves the room to the panes."""

    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(WIDTH_IN_CHARACTERS * self.fontMetrics().horizontalAdvance("0"))
        self.setWidget(content)

    def sizeHint(self) -> QSize:
        return self.minimumSize()


class Sidebar(QDockWidget):
    """Shown while a scan is open, unless `switch` is off."""

    def __init__(self, workspace: Workspace, crew: Crew, close_scan: Callable[[], None]) -> None:
        super().__init__("Side Bar")
        self.setObjectName("sidebar")
        self.setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        self.setTitleBarWidget(QWidget())
        self._workspace = workspace
        self.scans = ScansPanel(workspace, crew.opener, close_scan)
        self.model = ModelPanel(workspace, crew.completer)
        self.pose, self.display = PosePanel(workspace), DisplayPanel(workspace)

        sections = QWidget()
        column = QVBoxLayout(sections)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        for section in (self.scans, self.model, self.pose, self.display):
            column.addWidget(section)
        column.addStretch(1)
        self.scroller = _Scroller(sections)
        self.setWidget(self.scroller)

        self.switch = QAction("Side &Bar", self)
        self.switch.setShortcut("Ctrl+B")
        self.switch.setCheckable(True)
        self.switch.setChecked(True)
        self.switch.toggled.connect(self._refresh)
        workspace.changed.connect(self._refresh)

    def _refresh(self) -> None:
        self.setVisible(self.switch.isChecked() and self._workspace.document is not None)
