"""The widget that shows the curves. A worker draws them, so the window never waits."""

from functools import partial

import numpy as np
from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtGui import QColor, QImage, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PyQt6.QtWidgets import QWidget

from skeletail.viewer.jobs.runner import Runner
from skeletail.viewer.state.activity import Lane
from skeletail.viewer.theme import Theme
from skeletail.viewer.training.plot import Plot
from skeletail.viewer.training.state import Stage, TrainingState

# Between drawings, which take the processor from training.
REST_MS = 400
NO_RUN = "Choose your shapes on the left, and start training.\nThe curves will grow here."


class Curves(QWidget):
    def __init__(self, state: TrainingState, stage: Stage, runner: Runner) -> None:
        super().__init__()
        self.setMinimumSize(480, 230)
        self._state, self._stage, self._runner = state, stage, runner
        self.plot, self.image = Plot(), QImage()
        self._image_theme = stage.look.colors
        self._drawn_for: object = None
        self._is_drawing = False
        self._rest = QTimer(self)
        self._rest.setSingleShot(True)
        self._rest.timeout.connect(self._refresh)
        state.changed.connect(self._refresh)
        stage.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent | None) -> None:
        self._rest.start(0)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._refresh()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        theme = self._stage.look.colors
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.pane))
            if self.image.isNull():
                painter.setPen(QColor(theme.muted))
                text = "No steps have been taken yet." if self._state.selected else NO_RUN
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, text)
            elif self._image_theme == theme:
                painter.drawImage(0, 0, self.image)

    def _refresh(self) -> None:
        if self._is_drawing or self._rest.isActive() or not self.isVisible():
            return
        runs = {run: ink for run, ink in self._state.plotted.items() if run.progress}
        size, ratio = (self.width(), self.height()), self.devicePixelRatioF()
        shot = self._stage.look.colors, size, ratio
        lengths = [(run.folder, run.progress[-1], len(run.validations)) for run in runs]
        if not runs:
            self.image, self._drawn_for = QImage(), None
            self.update()
        elif (lengths, [*runs.values()], shot) != self._drawn_for:
            self._drawn_for, self._is_drawing = (lengths, [*runs.values()], shot), True
            work = partial(self.plot.draw, runs, *shot)
            self._runner.start(
                Lane.PLOT, "", lambda _: work(), partial(self._show, shot[0], ratio), self._give_up
            )

    def _show(self, theme: Theme, ratio: float, pixels: np.ndarray) -> None:
        height, width, _ = pixels.shape
        self.image = QImage(pixels.tobytes(), width, height, QImage.Format.Format_RGBA8888).copy()
        self.image.setDevicePixelRatio(ratio)
        self._image_theme, self._is_drawing = theme, False
        self._rest.start(REST_MS)
        self.update()

    def _give_up(self, message: str) -> None:
        self._is_drawing = False
        self._stage.fail(f"The curves cannot be drawn: {message}")
