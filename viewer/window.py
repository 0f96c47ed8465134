"""The main window. It only arranges the parts, which each follow the workspace."""

from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent
from PyQt6.QtOpenGLWidgets import QOpenGLWidget
from PyQt6.QtWidgets import QApplication, QMainWindow, QStackedWidget, QVBoxLayout, QWidget

from skeletail.viewer.actions import Actions
from skeletail.viewer.dialogs.depth import DepthCameraDialog
from skeletail.viewer.jobs.crew import Crew
from skeletail.viewer.menus import MenuBar, ToolBar
from skeletail.viewer.panels.banner import Banner
from skeletail.viewer.panels.sidebar import Sidebar
from skeletail.viewer.panels.status import StatusBar
from skeletail.viewer.panels.welcome import Welcome
from skeletail.viewer.settings import Settings
from skeletail.viewer.state.scan import Source
from skeletail.viewer.state.workspace import Lane, Notice, Workspace
from skeletail.viewer.style import app_icon, apply_theme

if TYPE_CHECKING:
    from skeletail.viewer.panes.grid import PaneGrid

FIRST_SIZE = QSize(1400, 900)


class MainWindow(QMainWindow):
    def __init__(self, settings_path: Path) -> None:
        super().__init__()
        self._settings_path = settings_path
        self._theme = ""
        self.workspace = workspace = Workspace()
        self.crew = crew = Crew(workspace)
        self.commands = commands = Actions(self, workspace, crew)
        self.setWindowIcon(app_icon())
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)

        self.banner = Banner(workspace, crew)
        self.welcome = Welcome(workspace, crew, commands.open.trigger)
        self.grid: PaneGrid | None = None
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        # Without one from the start, Qt would close and reopen the window for the first pane.
        self._pages.addWidget(QOpenGLWidget())
        centre = QWidget()
        column = QVBoxLayout(centre)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.banner)
        column.addWidget(self._pages, 1)
        self.setCentralWidget(centre)

        self.sidebar = Sidebar(workspace, crew)
        self.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, self.sidebar)
        reset_layout = QAction("Reset La&yout", self)
        reset_layout.triggered.connect(self._reset_layout)
        self.menus = MenuBar(workspace, crew, commands, [self.sidebar.switch, reset_layout])
        self.setMenuBar(self.menus)
        self.addToolBar(ToolBar(workspace, commands, self.menus))
        self.status = StatusBar(workspace, crew)
        self.setStatusBar(self.status)

        crew.opener.camera_needed.connect(self._ask_for_camera)
        workspace.changed.connect(self._refresh)
        self._restore(Settings.load(settings_path) or Settings())

    def start(self, files: list[Path]) -> None:
        """Import VTK behind the open window; then read the first file, or else import torch."""
        prepare = self.crew.runner.prepare
        prepare(Lane.OPEN, partial(import_module, "skeletail.viewer.panes.grid"))
        if files:
            self.crew.opener.open(files)
        else:
            import_torch = partial(import_module, "skeletail.core.objects")
            prepare(Lane.OPEN, lambda: prepare(Lane.COMPLETE, import_torch))

    def dragEnterEvent(self, event: QDragEnterEvent | None) -> None:
        if event and _dropped_files(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent | None) -> None:
        if event:
            self.crew.opener.open(_dropped_files(event))

    def closeEvent(self, event: QCloseEvent | None) -> None:
        if event and Lane.EXPORT in self.workspace.activities:  # its failure would go unseen
            self.workspace.notice = Notice("An export is still being written.", "warning")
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

    def _panes(self) -> QWidget:
        if self.grid is None:
            from skeletail.viewer.panes.grid import PaneGrid

            self.grid = PaneGrid(self.workspace, self.crew, self.commands.surface)
            self._pages.addWidget(self.grid)
        return self.grid

    def _refresh(self) -> None:
        document, look = self.workspace.document, self.workspace.look
        self._pages.setCurrentWidget(self._panes() if document else self.welcome)
        # Qt reads [*] in a title as the place of its "modified" mark, unless it is doubled.
        name = document.source.path.name.replace("[*]", "[*][*]") if document else ""
        self.setWindowTitle(f"{name} \N{EN DASH} Skeletail" if name else "Skeletail")
        if look.theme != self._theme:
            self._theme = look.theme
            apply_theme(self, look.colors)

    def _ask_for_camera(self, source: Source) -> None:
        earlier = next((one for one in reversed(self.workspace.sources) if one.intrinsics), None)
        open_sources = self.crew.opener.open_sources
        DepthCameraDialog(self, source, earlier, lambda known: open_sources([known])).open()


def _dropped_files(event: QDropEvent) -> list[Path]:
    data = event.mimeData()
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()] if data else []
