"""The four linked panes: input, skeleton, result and attention."""

from functools import partial

import numpy as np
from PyQt6.QtCore import QPointF, Qt
from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QFrame, QGridLayout, QToolButton

from skeletail.viewer.jobs.crew import Crew
from skeletail.viewer.panes import content
from skeletail.viewer.panes.pane import Pane
from skeletail.viewer.state.document import Stopped
from skeletail.viewer.state.workspace import Tool, Workspace
from skeletail.viewer.style import icon

CURSORS = {
    Tool.ORBIT: Qt.CursorShape.ArrowCursor,
    Tool.BOX: Qt.CursorShape.CrossCursor,
    Tool.LASSO: Qt.CursorShape.CrossCursor,
    Tool.PICK: Qt.CursorShape.PointingHandCursor,
}


class PaneGrid(QFrame):
    def __init__(self, workspace: Workspace, crew: Crew, surface_action: QAction) -> None:
        super().__init__()
        self.setProperty("role", "grid")
        self._workspace, self._crew = workspace, crew
        pane = partial(Pane, workspace)
        self.input = pane("Input", "The scan, in the frame found for it", content.input_picture)
        self.skeleton = pane(
            "Skeleton", "The coarse shape that the network predicts first", content.skeleton_picture
        )
        self.result = pane("Result", "The completed shape", content.result_picture)
        self.attention = pane(
            "Attention",
            "The parts of the scan that the chosen skeleton point draws on",
            content.attention_picture,
        )
        self.panes = (self.input, self.skeleton, self.result, self.attention)
        self._enlarged: Pane | None = None
        self._enlarge_buttons = {each: self._enlarge_button(each) for each in self.panes}

        surface = QToolButton()
        surface.setDefaultAction(surface_action)
        surface.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.result.header.addWidget(surface)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(1)
        for index, each in enumerate(self.panes):
            grid.addWidget(each, *divmod(index, 2))
            each.header.addWidget(self._enlarge_buttons[each])
            each.view.sheet.clicked.connect(partial(self._click, each))
            each.view.sheet.outlined.connect(partial(self._crop, each))
        workspace.changed.connect(self._refresh)

    def release(self) -> None:
        """Free each pane's OpenGL resources; left to the end, they can crash real drivers."""
        for pane in self.panes:
            pane.view.canvas.close()

    def _enlarge_button(self, pane: Pane) -> QToolButton:
        def toggle(alone: bool) -> None:
            self._enlarged = pane if alone else None
            self._refresh()

        button = QToolButton()
        button.setIcon(icon("arrow-expand", "muted"))
        button.setToolTip("Show this pane alone")
        button.setCheckable(True)
        button.clicked.connect(toggle)
        return button

    def _refresh(self) -> None:
        document, subject = self._workspace.document, self._subject()
        # A scene has no result yet, and isolating an object needs the room.
        is_undecided = bool(document and document.draft.is_undecided)
        alone = self.input if is_undecided else self._enlarged
        for pane in self.panes:
            pane.display(subject)
            pane.setVisible(alone in (None, pane))
            pane.view.sheet.setCursor(CURSORS[self._workspace.tool])
            self._enlarge_buttons[pane].setChecked(pane is self._enlarged)
            self._enlarge_buttons[pane].setVisible(not is_undecided)

    def _subject(self) -> content.Subject | None:
        workspace = self._workspace
        if workspace.document is None:
            return None
        result, look = workspace.result, workspace.look
        absence = "Not completed" if isinstance(workspace.outcome, Stopped) else "Completing…"
        return content.Subject(
            workspace.document.draft.scan,
            look,
            result,
            workspace.document.selection,
            closed=bool(look.surface and result and result.surface),
            picking=workspace.tool is Tool.PICK,
            absence="" if result else absence,
        )

    def _click(self, pane: Pane, position: QPointF) -> None:
        document, index = self._workspace.document, pane.view.sheet.pick(position)
        if document is None or index is None:
            return
        if self._workspace.tool is Tool.PICK:
            self._crew.editor.keep_object(pane.picture.points[index])
        elif pane is self.skeleton:
            document.selection = index

    def _crop(self, pane: Pane, outline: np.ndarray, inside: bool) -> None:
        projection = self._workspace.camera.projection(pane.view.sheet.extent)
        self._crew.editor.crop_to_outline(outline, projection, inside)
