"""The 3D widget: paints a rendered scene and its annotations, and takes the mouse."""

from typing import NamedTuple

import numpy as np
from PyQt6.QtCore import QEvent, QPointF, Qt, QTimer, pyqtSignal
from PyQt6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPolygonF,
    QWheelEvent,
)
from PyQt6.QtWidgets import QWidget

from skeletail.core.errors import SkeletailError
from skeletail.viewer.panes.annotations import annotate, draw_axes
from skeletail.viewer.panes.picture import Dots, Picture
from skeletail.viewer.panes.studio import Studio
from skeletail.viewer.state.camera import Camera, Size
from skeletail.viewer.state.look import Look
from skeletail.viewer.state.modes import Tool
from skeletail.viewer.state.picking import pick
from skeletail.viewer.state.workspace import Workspace

Button = Qt.MouseButton
Modifier = Qt.KeyboardModifier

CLICK_PIXELS = 4  # a pointer that strays further is dragging
DEGREES_PER_PIXEL = 0.45
ZOOM_PER_NOTCH = 1.15
QUICK_POINTS = 40_000
REFINE_MS = 200
LEAST_SIZE = (120, 70)
WIDTH_FOR_AXES = 240  # in a narrower pane they would run into the key
LEAST_RADIUS = 2.5  # of a dot, in pixels, when it is picked
ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}


class Hit(NamedTuple):
    layer: str
    point: np.ndarray


class View(QWidget):
    """Shows a picture, and renders again only when its layers, the look or the camera change."""

    # Where, and whether Shift was held.
    clicked = pyqtSignal(QPointF, bool)
    # Where the pointer or the brush is; None once it has gone.
    hovered = pyqtSignal(object)
    brushed = pyqtSignal(object)
    # An arrow key, as steps to the right and up.
    stepped = pyqtSignal(int, int)
    # [n, 2] corners on screen, and whether to keep what lies inside.
    outlined = pyqtSignal(np.ndarray, bool)

    def __init__(self, workspace: Workspace, studio: Studio) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(*LEAST_SIZE)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._workspace, self._studio, self._scene = workspace, studio, studio.new_scene()
        self._image = QImage()
        self._refiner = QTimer(self)
        self._refiner.setSingleShot(True)
        self._refiner.setInterval(REFINE_MS)
        self._refiner.timeout.connect(self._refine)
        self._rendered_for: object = None
        self.picture = Picture()
        self._trail: list[QPointF] = []
        self._dragging = False
        self._drawing = False
        self._brushing = False
        self._pointer: QPointF | None = None
        workspace.camera_moved.connect(self.update)

    def display(self, picture: Picture) -> None:
        self.picture = picture
        if self._scene.show(picture.layers):
            self._rendered_for = None
        self.update()

    @property
    def extent(self) -> Size:
        return self.width(), self.height()

    def pick(self, position: QPointF) -> Hit | None:
        """The point that is drawn there."""
        camera, look, solids = self._workspace.camera, self._workspace.look, self.picture.solids
        counts = [len(points) for points in solids.values()]
        sizes = [
            layer.pixels(camera, look, self.extent) if isinstance(layer, Dots) else 0
            for layer in map(self.picture.layers.get, solids)
        ]
        radii = np.repeat(np.maximum(np.divide(sizes, 2), LEAST_RADIUS), counts)
        points = self.picture.points
        row = pick(points, camera, self.extent, (position.x(), position.y()), radii)
        if row is None:
            return None
        return Hit(list(solids)[np.searchsorted(np.cumsum(counts), row, "right")], points[row])

    def mousePressEvent(self, event: QMouseEvent) -> None:  # type: ignore[override]
        self._trail, self._dragging = [event.position()], False
        is_left, tool = event.button() == Button.LeftButton, self._workspace.tool
        self._drawing = is_left and tool.draws
        if is_left and tool is Tool.BRUSH:
            self._trail, self._brushing = [], True
            self.brushed.emit(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:  # type: ignore[override]
        self._pointer = event.position()
        if self._workspace.tool is Tool.BRUSH:
            self.update()
            if self._brushing:
                self.brushed.emit(event.position())
        elif not self._trail:
            self.hovered.emit(event.position())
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
        is_shifted = bool(event.modifiers() & Modifier.ShiftModifier)
        if self._brushing:
            self._brushing = False
            self.brushed.emit(None)
        elif outline:
            corners = np.array([(corner.x(), corner.y()) for corner in outline])
            self.outlined.emit(corners, not is_shifted)
        elif pressed and not self._dragging and event.button() == Button.LeftButton:
            self.clicked.emit(event.position(), is_shifted)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:  # type: ignore[override]
        if self._workspace.tool is Tool.BRUSH or event.modifiers() & Modifier.ShiftModifier:
            self.mousePressEvent(event)
        elif hit := self.pick(event.position()):
            self._workspace.camera = self._workspace.camera.pivoted(hit.point)

    def leaveEvent(self, event: QEvent | None) -> None:
        self._pointer = None
        self.hovered.emit(None)
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:  # type: ignore[override]
        if event.key() in ARROWS:
            self.stepped.emit(*ARROWS[event.key()])
        else:
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:  # type: ignore[override]
        self._workspace.zoom(ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120))

    def paintEvent(self, event: QPaintEvent | None) -> None:
        camera, theme = self._workspace.camera, self._workspace.look.colors
        picture = self.picture
        try:
            self._render_if_stale()
        except SkeletailError as error:
            picture = Picture(message=f"Nothing can be shown, as {error}.")
        with QPainter(self) as painter:
            if picture.layers:
                painter.drawImage(0, 0, self._image)
            else:
                painter.fillRect(self.rect(), QColor(theme.pane))
            annotate(painter, picture, camera, self.extent, theme)
            if picture.layers and self.width() >= WIDTH_FOR_AXES:
                draw_axes(painter, camera, self.extent)
            self._draw_tool(painter)

    def _draw_tool(self, painter: QPainter) -> None:
        workspace, ink = self._workspace, QColor(self._workspace.look.colors.accent)
        painter.setPen(QPen(ink, 1.5, Qt.PenStyle.DashLine))
        ink.setAlpha(40)
        painter.setBrush(ink)
        if outline := self._outline():
            painter.drawPolygon(QPolygonF(outline))
        elif workspace.tool is Tool.BRUSH and workspace.document and self._pointer is not None:
            radius = workspace.brush * workspace.document.draft.scan.size
            radius *= workspace.camera.pixels_per_unit(self.extent)
            painter.drawEllipse(self._pointer, radius, radius)

    def _render_if_stale(self) -> None:
        """A big cloud is drawn roughly at first, and in full once the view is at rest."""
        is_dragging = self._workspace.is_dragging
        if self.picture.layers and self._rendered_for != (self._shot, is_dragging):
            dots = self.picture.layers.get("points")
            is_big = isinstance(dots, Dots) and len(dots.cloud) > QUICK_POINTS
            self._render(rough=is_dragging or is_big)
            if is_big:
                self._refiner.start()

    @property
    def _shot(self) -> tuple[Camera, Look, Size, float]:
        return self._workspace.camera, self._workspace.look, self.extent, self.devicePixelRatioF()

    def _render(self, *, rough: bool) -> None:
        self._image = self._studio.render(self._scene, *self._shot, rough=rough)
        self._rendered_for = (self._shot, self._workspace.is_dragging)

    def _refine(self) -> None:
        if self.isVisible() and self.picture.layers and not self._workspace.is_dragging:
            self._render(rough=False)
            self.update()

    def _outline(self) -> list[QPointF]:
        if not (self._trail and self._drawing and self._dragging and self._workspace.tool.draws):
            return []
        if self._workspace.tool is Tool.LASSO:
            return self._trail
        first, last = self._trail[0], self._trail[-1]
        return [first, QPointF(last.x(), first.y()), last, QPointF(first.x(), last.y())]
