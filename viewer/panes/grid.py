"""The linked panes: the four stages of one model, or several models side by side."""

from functools import partial

from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import QFrame, QGridLayout

from skeletail.core.errors import SkeletailError
from skeletail.viewer.jobs.crew import Crew
from skeletail.viewer.panes.pane import Pane
from skeletail.viewer.panes.picture import Layer
from skeletail.viewer.panes.pointing import Pointing
from skeletail.viewer.panes.slots import columns_for, slots
from skeletail.viewer.panes.studio import Studio, rehearsals
from skeletail.viewer.state.modes import Tool
from skeletail.viewer.state.workspace import Workspace

CURSORS = {
    Tool.ORBIT: Qt.CursorShape.ArrowCursor,
    Tool.BOX: Qt.CursorShape.CrossCursor,
    Tool.LASSO: Qt.CursorShape.CrossCursor,
    Tool.PICK: Qt.CursorShape.PointingHandCursor,
    Tool.BRUSH: Qt.CursorShape.CrossCursor,
}
REHEARSAL_PAUSE_MS = 10


class PaneGrid(QFrame):
    """`panes` are those in use, in reading order."""

    def __init__(self, workspace: Workspace, crew: Crew) -> None:
        super().__init__()
        self.setProperty("role", "grid")
        self._workspace, self._crew = workspace, crew
        self.studio, self._pointing = Studio(), Pointing(workspace, crew.editor)
        self.panes: list[Pane] = []
        self.columns = 0
        self._pool: list[Pane] = []
        self._arranged: list[Pane] = []
        self._enlarged: str | None = None
        self._is_released = False
        self._rehearsals: list[dict[str, Layer]] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(1)
        self._filler = QFrame(self)  # for the cells that the last row leaves empty
        self._filler.setProperty("role", "pane")
        workspace.changed.connect(self._refresh)
        workspace.previewed.connect(self._refresh)

    def warm_up(self) -> None:
        """Start OpenGL and compile shaders ahead of the first scan, a little at a time."""

        def step() -> None:
            if not self._rehearsals:
                return
            try:
                self.studio.rehearse(self._rehearsals.pop(0))
            except SkeletailError as error:
                self._workspace.fail(f"Scans can be completed and exported, but {error}.")
            else:
                QTimer.singleShot(REHEARSAL_PAUSE_MS, step)

        self._rehearsals = rehearsals()
        QTimer.singleShot(REHEARSAL_PAUSE_MS, step)

    def release(self) -> None:
        self._rehearsals, self._is_released = [], True
        for pane in self._pool:
            pane.display(None)
        self.studio.close()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._arrange()

    def _refresh(self) -> None:
        wanted = [] if self._is_released else slots(self._workspace)
        while len(self._pool) < len(wanted):
            self._pool.append(self._new_pane())
        self.panes = self._pool[: len(wanted)]
        for index, pane in enumerate(self._pool):
            pane.display(wanted[index] if index < len(wanted) else None)
            pane.view.setCursor(CURSORS[self._workspace.tool])
            pane.enlarge.setVisible(len(wanted) > 1)
        self._arrange()

    def _new_pane(self) -> Pane:
        pane = Pane(self._workspace, self.studio, self._crew.attacher)
        self._pointing.listen_to(pane)
        pane.enlarge.clicked.connect(partial(self._enlarge, pane))
        return pane

    def _enlarge(self, pane: Pane, alone: bool) -> None:
        self._enlarged = pane.title.text() if alone else None
        self._arrange()

    def _arrange(self) -> None:
        alone = [pane for pane in self.panes if pane.title.text() == self._enlarged][:1]
        shown = alone or self.panes
        columns = columns_for(len(shown), (self.width(), self.height()))
        for pane in self.panes:
            pane.enlarge.setChecked(pane in alone)
        if (shown, columns) == (self._arranged, self.columns):
            return
        for pane in self._arranged:
            self._grid.removeWidget(pane)
            pane.setVisible(pane in shown)
        for index, pane in enumerate(shown):
            self._grid.addWidget(pane, *divmod(index, columns))
            pane.show()
        self._grid.removeWidget(self._filler)
        row, column = divmod(len(shown), columns)
        if column:
            self._grid.addWidget(self._filler, row, column, 1, columns - column)
        self._filler.setVisible(bool(column))
        self._arranged, self.columns = shown, columns
