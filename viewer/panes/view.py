"""The 3D widget: VTK draws the layers; a clear sheet above takes the mouse and the labels."""

import numpy as np
import vtkmodules.vtkViewsContext2D  # noqa: F401 (else the first pane loads it, on the GUI thread)
from PyQt6.QtCore import QPointF, Qt, pyqtSignal
from PyQt6.QtGui import (
    QColor,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPolygonF,
    QShowEvent,
    QWheelEvent,
)
from PyQt6.QtWidgets import QStackedLayout, QWidget
from pyvistaqt import QtInteractor

from skeletail.viewer.panes.annotations import annotate
from skeletail.viewer.panes.picture import Dots, Picture
from skeletail.viewer.panes.scene import Scene
from skeletail.viewer.state.camera import Size
from skeletail.viewer.state.picking import pick
from skeletail.viewer.state.workspace import Tool, Workspace

Button = Qt.MouseButton
Modifier = Qt.KeyboardModifier

CLICK_PIXELS = 4  # a pointer that strays further is dragging
DEGREES_PER_PIXEL = 0.45
ZOOM_PER_NOTCH = 1.15
LEAST_RADIUS = 2.5  # of a dot, in pixels, when it is picked


class Canvas(QtInteractor):
    """Renders a scene from the workspace's camera. Its own mouse, keys and drops are off."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(multi_samples=0, auto_update=False)
        self._workspace = workspace
        self.scene = Scene(self.renderer)
        self.setAcceptDrops(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def showEvent(self, event: QShowEvent | None) -> None:
        super().showEvent(event)
        self.update()  # Qt would show the frame from before the pane was hidden

    def paintGL(self) -> None:
        state, size, ratio = (
            self._workspace,
            (self.width(), self.height()),
            self.devicePixelRatioF(),
        )
        self.scene.aim(state.camera, state.look, size, ratio, rough=state.is_dragging)
        super().paintGL()


class Sheet(QWidget):
    """Turns the mouse into camera moves, clicks and outlines, and paints the annotations."""

    clicked = pyqtSignal(QPointF)
    # [n, 2] corners on screen, and whether to keep what lies inside.
    outlined = pyqtSignal(np.ndarray, bool)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.picture = Picture()
        self._trail: list[QPointF] = []
        self._dragging = False
        self._drawing = False

    @property
    def extent(self) -> Size:
        return self.width(), self.height()

    def pick(self, position: QPointF) -> int | None:
        """The row of `picture.points` that is drawn there."""
        camera, dots = self._workspace.camera, self.picture.layers.get("points")
        radius = (
            dots.pixels(camera, self._workspace.look, self.extent) / 2
            if isinstance(dots, Dots)
            else 0
        )
        place = (position.x(), position.y())
        return pick(self.picture.points, camera, self.extent, place, max(radius, LEAST_RADIUS))

    def mousePressEvent(self, event: QMouseEvent) -> None:  # type: ignore[override]
        self._trail, self._dragging = [event.position()], False
        self._drawing = event.button() == Button.LeftButton and self._workspace.tool.draws

    def mouseMoveEvent(self, event: QMouseEvent) -> None:  # type: ignore[override]
        if not self._trail:
            return
        self._dragging |= (event.position() - self._trail[0]).manhattanLength() > CLICK_PIXELS
        if not self._dragging:
            return
        step = event.position() - self._trail[-1]
        self._trail.append(event.position())
        camera, self._workspace.is_dragging = self._workspace.camera, not self._drawing
        if self._drawing:
            self.update()
        elif event.buttons() == Button.LeftButton and event.modifiers() != Modifier.ControlModifier:
            turn = step * DEGREES_PER_PIXEL
            self._workspace.camera = camera.orbited(turn.x(), turn.y())
        else:
            self._workspace.camera = camera.panned(step.x(), step.y(), self.extent)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:  # type: ignore[override]
        outline, pressed, self._trail = self._outline(), bool(self._trail), []
        self._workspace.is_dragging = False
        self.update()
        if outline:
            corners = np.array([(corner.x(), corner.y()) for corner in outline])
            self.outlined.emit(corners, not event.modifiers() & Modifier.ShiftModifier)
        elif pressed and not self._dragging and event.button() == Button.LeftButton:
            self.clicked.emit(event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:  # type: ignore[override]
        if (index := self.pick(event.position())) is not None:
            self._workspace.camera = self._workspace.camera.pivoted(self.picture.points[index])

    def wheelEvent(self, event: QWheelEvent) -> None:  # type: ignore[override]
        self._workspace.zoom(ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120))

    def paintEvent(self, event: QPaintEvent | None) -> None:
        theme = self._workspace.look.colors
        with QPainter(self) as painter:
            annotate(painter, self.picture, self._workspace.camera, self.extent, theme)
            if outline := self._outline():
                ink = QColor(theme.accent)
                painter.setPen(QPen(ink, 1.5, Qt.PenStyle.DashLine))
                ink.setAlpha(40)
                painter.setBrush(ink)
                painter.drawPolygon(QPolygonF(outline))

    def _outline(self) -> list[QPointF]:
        if not (self._trail and self._drawing and self._dragging and self._workspace.tool.draws):
            return []
        if self._workspace.tool is Tool.LASSO:
            return self._trail
        first, last = self._trail[0], self._trail[-1]
        return [first, QPointF(last.x(), first.y()), last, QPointF(first.x(), last.y())]


class View(QWidget):
    """Shows a picture, and redraws only when it, the look or the camera changes."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._look = workspace, workspace.look
        self.canvas, self.sheet = Canvas(workspace), Sheet(workspace)
        stack = QStackedLayout(self)
        stack.setStackingMode(QStackedLayout.StackingMode.StackAll)
        stack.addWidget(self.sheet)
        stack.addWidget(self.canvas)
        self.sheet.raise_()
        self.setMinimumSize(200, 140)
        workspace.camera_moved.connect(self.canvas.update)
        workspace.camera_moved.connect(self.sheet.update)

    def display(self, picture: Picture) -> None:
        self.sheet.picture = picture
        self.sheet.update()
        if self.canvas.scene.show(picture.layers) or self._look != self._workspace.look:
            self._look = self._workspace.look
            self.canvas.update()
