"""The main window. It only arranges the parts, which each follow the workspace."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtCore import QSize, Qt, QTimer
from PyQt6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent
from PyQt6.QtWidgets import QApplication, QMainWindow, QStackedWidget, QVBoxLayout, QWidget

from skeletail.viewer.actions import Actions
from skeletail.viewer.filing import Filing
from skeletail.viewer.jobs.crew import Crew
from skeletail.viewer.menus import MenuBar, ToolBar
from skeletail.viewer.panels.banner import Banner
from skeletail.viewer.panels.scores import ScoresDock
from skeletail.viewer.panels.sidebar import Sidebar
from skeletail.viewer.panels.status import StatusBar
from skeletail.viewer.panels.welcome import Welcome
from skeletail.viewer.settings import Settings
from skeletail.viewer.state.activity import Lane
from skeletail.viewer.state.comparison import MAX_MODELS
from skeletail.viewer.state.modes import Tab
from skeletail.viewer.state.notice import Notice
from skeletail.viewer.state.workspace import Workspace
from skeletail.viewer.style import app_icon, apply_theme
from skeletail.viewer.training import attach

if TYPE_CHECKING:
    from skeletail.viewer.panes.grid import PaneGrid

FIRST_SIZE = QSize(1400, 900)


class MainWindow(QMainWindow):
    """Each of `close_guards` is asked before closing, and keeps the window open by giving False."""

    def __init__(self, settings_path: Path) -> None:
        super().__init__()
        self._settings_path = settings_path
        self._theme = ""
        self._may_discard = self._closes_once_written = False
        self.close_guards: list[Callable[[], bool]] = []
        self.workspace = workspace = Workspace()
        self.crew = crew = Crew(workspace)
        self.filing = filing = Filing(self, workspace, crew)
        self.commands = commands = Actions(self, workspace, crew, filing)
        self.setWindowIcon(app_icon())
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)

        self.banner = Banner(workspace, crew)
        self.welcome = Welcome(workspace, crew, filing)
        self.grid: PaneGrid | None = None
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        centre = QWidget()
        column = QVBoxLayout(centre)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.banner)
        column.addWidget(self._pages, 1)
        self.setCentralWidget(centre)

        self.sidebar = Sidebar(workspace, crew, commands)
        self.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, self.sidebar)
        self.scores = ScoresDock(workspace, crew)
        self.addDockWidget(Qt.DockWidgetArea.BottomDockWidgetArea, self.scores)
        self.setCorner(Qt.Corner.BottomLeftCorner, Qt.DockWidgetArea.LeftDockWidgetArea)
        reset_layout = QAction("Reset La&yout", self)
        reset_layout.triggered.connect(self._reset_layout)
        self.menus = MenuBar(workspace, crew, filing, commands, [self.sidebar.switch, reset_layout])
        self.setMenuBar(self.menus)
        self.tools = ToolBar(workspace, commands, self.menus)
        self.addToolBar(self.tools)
        self.status = StatusBar(workspace, crew)
        self.setStatusBar(self.status)
        self.training = attach(self)

        workspace.changed.connect(self._refresh)
        self._restore(Settings.load(settings_path) or Settings())

    def start(self, files: list[Path]) -> None:
        """Import VTK behind the open window; then read the first file and load the model."""

        def warm_up(_: object) -> None:
            self._panes().warm_up()
            self.crew.completer.preload()

        load_panes = partial(import_module, "skeletail.viewer.panes.grid")
        self.crew.runner.prepare(Lane.OPEN, load_panes, warm_up)
        if files:
            self.filing.open(files)

    def add_page_action(self, action: QAction) -> None:
        """Give the action a place in the Models menu and on the tool bar."""
        self.addAction(action)
        self.menus.models.addAction(action)
        self.tools.insertAction(self.commands.compare, action)

    def compare_with(self, path: Path) -> None:
        """Compare a weight file or run folder with the models in use; afresh if it has changed."""
        workspace = self.workspace
        with workspace.changed.held():
            if self.crew.completer.load(path):
                others = [each.model for each in workspace.contest if each.model != path]
                workspace.use(workspace.options.model, [*others[: MAX_MODELS - 1], path])
                workspace.tab = workspace.tab or Tab.MODELS

    def discard_and_close(self) -> None:
        self._may_discard = True
        self.close()
        self._may_discard = False

    def dragEnterEvent(self, event: QDragEnterEvent | None) -> None:
        if event and _dropped_files(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent | None) -> None:
        if event:
            self.filing.open(_dropped_files(event))

    def closeEvent(self, event: QCloseEvent | None) -> None:
        if event and Lane.EXPORT in self.workspace.activities:  # its failure would go unseen
            self._closes_once_written = True
            self.workspace.notice = Notice("The window closes once the file is written.", "offer")
            event.ignore()
            return
        if event and self.workspace.scans.unsaved and not self._may_discard:
            event.ignore()
            self.filing.unless_unsaved(self.discard_and_close)
            return
        if event and not all(guard() for guard in self.close_guards):
            event.ignore()
            return
        records = self.saveGeometry().data(), self.saveState().data()
        Settings(self.workspace.look, self.workspace.recent, *records).save(self._settings_path)
        self.crew.runner.close()
        if self.grid:
            self.grid.release()

    def _restore(self, settings: Settings) -> None:
        self._first_layout = self.saveState()
        if screen := QApplication.primaryScreen():
            self.resize(FIRST_SIZE.boundedTo(screen.availableSize() * 0.94))
        self.restoreGeometry(settings.geometry)
        self.restoreState(settings.layout)
        with self.workspace.changed.held():
            self.workspace.look, self.workspace.recent = settings.look, settings.recent
            self.workspace.changed.emit()

    def _reset_layout(self) -> None:
        self.restoreState(self._first_layout)
        self.sidebar.switch.setChecked(True)
        self.workspace.changed.emit()

    def _panes(self) -> "PaneGrid":
        if self.grid is None:
            from skeletail.viewer.panes.grid import PaneGrid

            self.grid = PaneGrid(self.workspace, self.crew)
            self._pages.addWidget(self.grid)
        return self.grid

    def _refresh(self) -> None:
        document, look = self.workspace.document, self.workspace.look
        self._pages.setCurrentWidget(self._panes() if document else self.welcome)
        # Qt reads [*] in a title as the place of its "modified" mark, unless it is doubled.
        name = document.source.name.replace("[*]", "[*][*]") if document else ""
        self.setWindowTitle(f"{name} \N{EN DASH} Skeletail" if name else "Skeletail")
        if look.theme != self._theme:
            self._theme = look.theme
            apply_theme(self, look.colors)
        if self._closes_once_written and Lane.EXPORT not in self.workspace.activities:
            self._closes_once_written, notice = False, self.workspace.notice
            if notice and notice.tone == "success":  # anything else must be read first
                QTimer.singleShot(0, self.close)


def _dropped_files(event: QDropEvent) -> list[Path]:
    data = event.mimeData()
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()] if data else []
