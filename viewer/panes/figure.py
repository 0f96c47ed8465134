"""Pictures laid out as one image, for the window's figures and for `skeletail render`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from PyQt6.QtCore import QBuffer, QRectF, Qt
from PyQt6.QtGui import QColor, QFont, QImage, QPainter

from skeletail.core.errors import SkeletailError
from skeletail.core.files import atomic_path
from skeletail.viewer.panes.annotations import MARGIN, annotate
from skeletail.viewer.panes.picture import Picture
from skeletail.viewer.panes.studio import Studio
from skeletail.viewer.state.camera import Camera, Size
from skeletail.viewer.state.look import Look

BAND = 24  # the height of a title or caption, in logical pixels
FONT_PIXELS = 12
MAX_PIXELS = 250_000_000


@dataclass(frozen=True)
class Cell:
    picture: Picture
    camera: Camera
    title: str = ""
    caption: str = ""


def draw_figure(
    studio: Studio,
    rows: Sequence[Sequence[Cell]],
    look: Look,
    size: Size,
    scale: float,
    *,
    transparent: bool = False,
) -> QImage:
    """Each picture takes `size` logical pixels, of `scale` pixels each. A key is drawn once."""
    bands = [BAND * any(cell.title for cell in row) for row in rows]
    width = round(scale * size[0] * max(map(len, rows)))
    height = round(scale * (sum(bands) + len(rows) * (size[1] + BAND)))
    check_size(width, height)
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(QColor(0, 0, 0, 0) if transparent else QColor(look.colors.pane))
    last_with_key = {_key(cell.picture): cell for row in rows for cell in row}
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        font = QFont()
        font.setPixelSize(FONT_PIXELS)
        painter.setFont(font)
        for row, band in zip(rows, bands, strict=True):
            painter.translate(0, band)
            for column, cell in enumerate(row):
                picture = cell.picture
                if last_with_key[_key(picture)] is not cell:
                    picture = replace(picture, color_bar=None, legend={})
                studio.spare.show(picture.layers)
                shot = (studio.spare, cell.camera, look, size, scale)
                painter.save()
                painter.translate(column * size[0], 0)
                painter.drawImage(
                    QRectF(0, 0, *size), studio.render(*shot, transparent=transparent)
                )
                _labels(painter, cell, size, look)
                painter.setClipRect(QRectF(0, 0, *size))
                annotate(painter, picture, cell.camera, size, look.colors)
                painter.restore()
            painter.translate(0, size[1] + BAND)
    studio.spare.show({})
    return image


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise SkeletailError(f"a figure of {width:,} by {height:,} pixels is too large")


def write_png(image: QImage, path: Path) -> None:
    """Qt only encodes it, since it can miss a full disk and never says why it failed."""
    encoded = QBuffer()
    if not image.save(encoded, "PNG"):
        raise SkeletailError(f"{path}: the figure is too large for this computer's memory")
    with atomic_path(path) as scratch:
        scratch.write_bytes(encoded.data().data())


def _key(picture: Picture) -> object:
    return picture.color_bar, tuple(picture.legend)


def _labels(painter: QPainter, cell: Cell, size: Size, look: Look) -> None:
    lines = (cell.title, -BAND, look.colors.text), (cell.caption, size[1], look.colors.muted)
    for text, top, color in lines:
        font = painter.font()
        font.setBold(top < 0)
        painter.setFont(font)
        painter.setPen(QColor(color))
        room = int(size[0] - MARGIN)
        fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, room)
        painter.drawText(QRectF(0, top, size[0], BAND), Qt.AlignmentFlag.AlignCenter, fitted)
