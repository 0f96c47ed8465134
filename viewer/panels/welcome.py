"""What an empty window shows: how to open a scan, and samples that are one click from a result."""

from functools import partial
from pathlib import Path

import numpy as np
from PyQt6.QtCore import QPointF, QSize, Qt
from PyQt6.QtGui import QColor, QIcon, QImage, QPainter, QPixmap
from PyQt6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QToolButton, QVBoxLayout

from skeletail.assets import sample_scans
from skeletail.core.io import read
from skeletail.viewer.filing import Filing
from skeletail.viewer.jobs.crew import Crew
from skeletail.viewer.state.activity import Lane
from skeletail.viewer.state.camera import Camera
from skeletail.viewer.state.display import shaded
from skeletail.viewer.state.workspace import Workspace
from skeletail.viewer.style import app_icon
from skeletail.viewer.theme import THEMES
from skeletail.viewer.widgets import button, label, menu_text

CENTRE = Qt.AlignmentFlag.AlignHCenter
THUMBNAIL = QSize(120, 104)
COLUMNS = 6
RECENT_SHOWN = 4
FORMATS = "PLY, PCD, LAS, LAZ, E57, text tables, arrays, meshes and depth images"


class Welcome(QFrame):
    def __init__(self, workspace: Workspace, crew: Crew, filing: Filing) -> None:
        super().__init__()
        self.setProperty("role", "pane")
        self._workspace, self._open = workspace, filing.open
        self._recent: tuple[Path, ...] = ()
        self._recent_row = QHBoxLayout()
        self.samples = {path: self._card(path) for path in sample_scans()}

        logo = label()
        logo.setPixmap(app_icon().pixmap(64))
        cards = QGridLayout()
        cards.setSpacing(10)
        cards.setAlignment(CENTRE)
        for index, card in enumerate(self.samples.values()):
            cards.addWidget(card, *divmod(index, COLUMNS))
        self._recent_row.setAlignment(CENTRE)

        column = QVBoxLayout(self)
        column.setSpacing(8)
        column.addStretch(3)
        column.addWidget(logo, 0, CENTRE)
        column.addWidget(label("Complete a partial 3D scan", "title"), 0, CENTRE)
        column.addWidget(label(f"Drop a file or folder here: {FORMATS}.", "muted"), 0, CENTRE)
        column.addSpacing(6)
        column.addWidget(button("Open a scan…", filing.ask_for_scans, "primary"), 0, CENTRE)
        column.addLayout(self._recent_row)
        column.addStretch(1)
        column.addWidget(label("Or try a sample", "heading"), 0, CENTRE)
        column.addLayout(cards)
        column.addStretch(3)

        paths = list(self.samples)
        crew.runner.start(Lane.STARTUP, "Starting", lambda _: _thumbnails(paths), self._decorate)
        workspace.changed.connect(self._refresh)

    def _card(self, path: Path) -> QToolButton:
        card = QToolButton()
        card.setProperty("role", "card")
        card.setText(menu_text(path.stem.replace("-", " ").replace("_", " ").capitalize()))
        card.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        card.setIconSize(THUMBNAIL)
        card.setFixedSize(THUMBNAIL + QSize(20, 24 + card.fontMetrics().height()))
        card.setCursor(Qt.CursorShape.PointingHandCursor)
        card.clicked.connect(lambda: self._open([path]))
        return card

    def _decorate(self, images: list[QImage]) -> None:
        for card, image in zip(self.samples.values(), images, strict=True):
            card.setIcon(QIcon(QPixmap.fromImage(image)))

    def _refresh(self) -> None:
        recent = self._workspace.recent[:RECENT_SHOWN]
        if recent == self._recent:
            return
        self._recent = recent
        while item := self._recent_row.takeAt(0):
            if widget := item.widget():
                widget.deleteLater()
        for path in recent:
            name = self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, 180)
            self._recent_row.addWidget(button(name, partial(self._open, [path]), "link", str(path)))


def _thumbnails(paths: list[Path]) -> list[QImage]:
    return [_thumbnail(path) for path in paths]


def _thumbnail(path: Path) -> QImage:
    """Drawn at twice its size, for dense screens."""
    cloud, size = shaded(read(path).points, 2000), THUMBNAIL * 2
    camera = Camera().framing(cloud.points, room=0.9)  # no result will need the margin
    screen, depth = camera.project(cloud.points, (size.width(), size.height()))
    darkness = 150 - 55 * np.abs(cloud.normals @ (camera.axes[1] + camera.axes[2]) / np.sqrt(2))
    image = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for index in np.argsort(-depth):
            painter.setBrush(QColor(THEMES["dark"].measured).darker(int(darkness[index])))
            painter.drawEllipse(QPointF(*screen[index]), 2.2, 2.2)
    return image
