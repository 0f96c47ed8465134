"""Paints the flat parts of a picture with Qt, whose text stays sharp under any render pass."""

import numpy as np
from PyQt6.QtCore import QPointF, QRectF, Qt
from PyQt6.QtGui import QColor, QLinearGradient, QPainter, QPen

from skeletail.viewer.panes.picture import Arrow, ColorBar, Link, Picture
from skeletail.viewer.state.camera import Camera, Size
from skeletail.viewer.state.display import rounded
from skeletail.viewer.theme import AXIS_COLORS, Theme

Align = Qt.AlignmentFlag

MARGIN = 12
BAR_SIZE = (130, 7)
AXIS_LENGTH = 17
MARKER_RADIUS = 7


def annotate(painter: QPainter, picture: Picture, camera: Camera, size: Size, theme: Theme) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    area = QRectF(0, 0, *size).adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN)
    for arrow in picture.arrows:
        _arrow(painter, arrow, camera, size, theme)
    for link in reversed(picture.links):
        _link(painter, link, camera, size, theme)
    for centre in camera.project(picture.markers, size)[0]:
        _marker(painter, centre, theme)
    if picture.readout:
        _readout(painter, picture.readout, area, theme)
    if picture.color_bar:
        _color_bar(painter, picture.color_bar, area, theme)
    if picture.legend:
        _legend(painter, picture.legend, area, theme)
    painter.setPen(QColor(theme.muted))
    painter.drawText(area, Align.AlignCenter | Qt.TextFlag.TextWordWrap, picture.message)


def _text_at(painter: QPainter, centre: np.ndarray, text: str) -> None:
    painter.drawText(QRectF(centre[0] - 50, centre[1] - 15, 100, 30), Align.AlignCenter, text)


def _plate(painter: QPainter, around: QRectF, theme: Theme) -> None:
    """Keeps a key legible where points lie behind it."""
    color = QColor(theme.pane)
    color.setAlpha(215)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(color)
    painter.drawRoundedRect(around.adjusted(-6, -6, 6, 6), 5, 5)


def draw_axes(painter: QPainter, camera: Camera, size: Size) -> None:
    inset = MARGIN + AXIS_LENGTH + 4
    corner = np.array([inset, size[1] - inset])
    for axis in np.argsort(camera.axes[2]):
        direction = camera.axes[:2, axis] * (1, -1)
        painter.setPen(QPen(QColor(AXIS_COLORS[axis]), 1.5))
        painter.drawLine(QPointF(*corner), QPointF(*corner + direction * AXIS_LENGTH))
        _text_at(painter, corner + direction * (AXIS_LENGTH + 7), "xyz"[axis])


def _arrow(painter: QPainter, arrow: Arrow, camera: Camera, size: Size, theme: Theme) -> None:
    start, end = camera.project(np.stack([arrow.start, arrow.end]), size)[0]
    length = np.linalg.norm(end - start)
    if not length > 4:
        return
    along = (end - start) / length
    across = along[::-1] * (1, -1)
    painter.setPen(QPen(QColor(theme.muted), 1.4))
    for tail in (end - 8 * along + 4 * across, end - 8 * along - 4 * across):
        painter.drawLine(QPointF(*tail), QPointF(*end))
    # Beside the tip and away from the object, unless the pane ends there.
    beside = painter.fontMetrics().horizontalAdvance(arrow.label) / 2 + 7
    outwards = np.copysign(beside, end[0] - size[0] / 2)
    if not beside < end[0] + outwards < size[0] - beside:
        outwards = -outwards
    _text_at(painter, end + np.array([outwards, 0]), arrow.label)


def _link(painter: QPainter, link: Link, camera: Camera, size: Size, theme: Theme) -> None:
    start, end = camera.project(np.stack([link.start, link.end]), size)[0]
    length = np.linalg.norm(end - start)
    if np.isnan(length):
        return
    ink = QColor(theme.text)
    ink.setAlphaF(0.25 + 0.6 * link.strength)
    if length > MARKER_RADIUS:
        painter.setPen(QPen(ink, 0.7 + 0.9 * link.strength))
        painter.drawLine(QPointF(*start + (end - start) * MARKER_RADIUS / length), QPointF(*end))
    # The dot shows a key that the surface hides.
    painter.setPen(QPen(ink, 0.8))
    painter.setBrush(QColor(*link.color.tolist()))
    radius = 2 + 1.5 * link.strength
    painter.drawEllipse(QPointF(*end), radius, radius)


def _marker(painter: QPainter, centre: np.ndarray, theme: Theme) -> None:
    if np.isnan(centre).any():
        return
    painter.setBrush(Qt.BrushStyle.NoBrush)
    # A thin ring, since attention is often strongest just behind it.
    for color, width in ((theme.pane, 3.2), (theme.text, 1.6)):
        painter.setPen(QPen(QColor(color), width))
        painter.drawEllipse(QPointF(*centre), MARKER_RADIUS, MARKER_RADIUS)


def _readout(painter: QPainter, lines: tuple[str, ...], area: QRectF, theme: Theme) -> None:
    text, flags = "\n".join(lines), Align.AlignLeft | Align.AlignTop | Qt.TextFlag.TextWordWrap
    place = area.adjusted(0, -MARGIN / 2, 0, 0)
    _plate(painter, painter.boundingRect(place, flags, text).adjusted(2, 4, -2, -4), theme)
    painter.setPen(QColor(theme.muted))
    painter.drawText(place, flags, text)


def _color_bar(painter: QPainter, scale: ColorBar, area: QRectF, theme: Theme) -> None:
    ends = [rounded(scale.low), rounded(scale.high)]
    advance = painter.fontMetrics().horizontalAdvance
    needed = advance(scale.title) + 2 * max(map(advance, ends)) + MARGIN
    width, height = max(BAR_SIZE[0], needed), BAR_SIZE[1]
    line = painter.fontMetrics().height()
    bar = QRectF(area.right() - width, area.bottom() - line - height, width, height)
    _plate(painter, bar.adjusted(0, 0, 0, line + 2), theme)
    gradient = QLinearGradient(bar.topLeft(), bar.topRight())
    for place, color in zip(np.linspace(0, 1, len(theme.heat)), theme.heat, strict=True):
        gradient.setColorAt(place, QColor(color))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(gradient)
    painter.drawRoundedRect(bar, 3, 3)
    painter.setPen(QColor(theme.muted))
    under = QRectF(bar.left(), bar.bottom() + 2, width, line)
    for place, text in (
        (Align.AlignLeft, ends[0]),
        (Align.AlignCenter, scale.title),
        (Align.AlignRight, ends[1]),
    ):
        painter.drawText(under, place, text)


def _legend(painter: QPainter, legend: dict[str, str], area: QRectF, theme: Theme) -> None:
    metrics = painter.fontMetrics()
    left = area.right() - max(map(metrics.horizontalAdvance, legend))
    top = area.bottom() - len(legend) * (metrics.height() + 2) + 5
    _plate(painter, QRectF(QPointF(left - 14, top), area.bottomRight()), theme)
    for index, (text, color) in enumerate(reversed(legend.items())):
        baseline = area.bottom() - index * (metrics.height() + 2)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(color))
        painter.drawEllipse(QPointF(left - 10, baseline - metrics.capHeight() / 2), 4, 4)
        painter.setPen(QColor(theme.muted))
        painter.drawText(QPointF(left, baseline), text)
