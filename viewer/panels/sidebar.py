"""The dock that holds the panels about the scan on show."""

from functools import partial

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QDockWidget, QFrame, QScrollArea, QTabWidget, QVBoxLayout, QWidget

from skeletail.viewer.actions import Actions
from skeletail.viewer.jobs.crew import Crew
from skeletail.viewer.panels.attention import AttentionPanel
from skeletail.viewer.panels.display import DisplayPanel
from skeletail.viewer.panels.experiment import ExperimentPanel
from skeletail.viewer.panels.model import ModelPanel
from skeletail.viewer.panels.pose import PosePanel
from skeletail.viewer.panels.scans import ScansPanel
from skeletail.viewer.state.selection import Selection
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

    def __init__(self, workspace: Workspace, crew: Crew, a: Actions) -> None:
        super().__init__("Side Bar")
        self.setObjectName("sidebar")
        self.setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        self.setTitleBarWidget(QWidget())
        self._workspace = workspace
        self._selection: Selection | None = None
        self.scans = ScansPanel(workspace, crew.opener, a.close.trigger)
        self.model = ModelPanel(workspace, crew.completer)
        self.pose = PosePanel(workspace)
        self.attention = AttentionPanel(workspace, crew.runner, a.all_heads, a.links)
        self.experiment = ExperimentPanel(workspace, a.brush, a.scan_from_here, a.restore)
        self.display = DisplayPanel(workspace, [a.surface, *a.switches])

        self.pages = QTabWidget()
        self.pages.setDocumentMode(True)
        self.pages.setUsesScrollButtons(False)
        self.pages.addTab(self.pose, "Pose")
        self.pages.addTab(self.attention, "Attention")
        self.pages.addTab(self.experiment, "What If")
        self.pages.addTab(self.display, "Display")
        if tabs := self.pages.tabBar():
            tabs.setDrawBase(False)
            tabs.setExpanding(True)
        sections = QWidget()
        column = QVBoxLayout(sections)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.scans)
        column.addWidget(self.model)
        column.addWidget(self.pages, 1)
        self.scroller = _Scroller(sections)
        self.setWidget(self.scroller)

        self.switch = QAction("Side &Bar", self)
        self.switch.setShortcut("Ctrl+B")
        self.switch.setCheckable(True)
        self.switch.setChecked(True)
        self.switch.toggled.connect(self._refresh)
        for action, page in (
            (a.brush, self.experiment),
            (a.scan_from_here, self.experiment),
            (a.all_heads, self.attention),
        ):
            action.triggered.connect(partial(self._turn_to, page))
        workspace.changed.connect(self._refresh)

    def _turn_to(self, page: QWidget) -> None:
        self.pages.setCurrentWidget(page)

    def _refresh(self) -> None:
        document = self._workspace.document
        self.setVisible(self.switch.isChecked() and document is not None)
        before, self._selection = self._selection, document.selection if document else None
        if self._selection and not before and self.pages.currentWidget() is self.pose:
            self._turn_to(self.attention)
