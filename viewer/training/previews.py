"""Linked 3D views of a training pair, or of a validation scan and its latest result."""

from collections.abc import Callable

import numpy as np
from PyQt6.QtCore import QSignalBlocker, Qt
from PyQt6.QtWidgets import QFrame, QGridLayout, QTabBar, QVBoxLayout

from skeletail.core.frame import Frame
from skeletail.viewer.panes import guides
from skeletail.viewer.panes.picture import Dots, Lines, Picture
from skeletail.viewer.panes.studio import Studio
from skeletail.viewer.panes.view import View
from skeletail.viewer.state.camera import Camera
from skeletail.viewer.theme import Theme, rgb
from skeletail.viewer.training.samples import Sample
from skeletail.viewer.training.state import Showing, Stage, TrainingState
from skeletail.viewer.widgets import ElidedLabel, button, label, row

TITLES = ("Scan", "Result", "Whole shape")
CAMERA_DISTANCE = 2.1  # fits any shape of the model frame


class Previews(QFrame):
    def __init__(self, state: TrainingState, stage: Stage, another: Callable[[], None]) -> None:
        super().__init__()
        self.setProperty("role", "pane")
        self._state, self._stage, self._studio = state, stage, Studio()
        self._shown: object = None
        stage.camera = Camera(distance=CAMERA_DISTANCE, azimuth=55).standing_in(Frame())

        self.tabs, self.caption = QTabBar(), ElidedLabel()
        self.tabs.setDrawBase(False)
        self.tabs.setUsesScrollButtons(False)
        for showing in Showing:
            self.tabs.addTab(showing.value)
        self.tabs.currentChanged.connect(lambda at: setattr(state, "showing", list(Showing)[at]))
        self.another = button("Another", another, "link", "Scan another of the shapes")
        header = row(self.tabs, self.caption, self.another, spacing=10)
        header.setStretch(1, 1)
        header.setContentsMargins(6, 2, 10, 0)

        self.views = [View(stage, self._studio) for _ in TITLES]
        self._titles = [label(title, "muted") for title in TITLES]
        self.message = label("", "muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.message.setMargin(20)
        self._grid = grid = QGridLayout()
        grid.setSpacing(0)
        for column, (view, title) in enumerate(zip(self.views, self._titles, strict=True)):
            grid.addWidget(view, 0, column)
            grid.addWidget(title, 1, column, Qt.AlignmentFlag.AlignHCenter)
        grid.addWidget(self.message, 0, 0, 1, len(TITLES))
        grid.setRowStretch(0, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 8)
        layout.setSpacing(2)
        layout.addLayout(header)
        layout.addLayout(grid, 1)
        state.changed.connect(self._refresh)
        stage.changed.connect(self._refresh)

    def release(self) -> None:
        for view in self.views:
            view.display(Picture())
        self._studio.close()

    def _refresh(self) -> None:
        state, theme = self._state, self._stage.look.colors
        sample = state.pair if state.showing is Showing.PAIR else state.validation
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(list(Showing).index(state.showing))
        self.another.setVisible(state.showing is Showing.PAIR and isinstance(sample, Sample))
        if (sample, theme) == self._shown:
            return
        self._shown = sample, theme
        pictures = _pictures(sample, theme) if isinstance(sample, Sample) else [Picture()] * 3
        self.message.setVisible(isinstance(sample, str))
        self.message.setText(sample if isinstance(sample, str) else "")
        self.caption.setText(sample.caption if isinstance(sample, Sample) else "")
        for column, picture in enumerate(pictures):
            self.views[column].display(picture)
            self.views[column].setVisible(bool(picture.layers))
            self._titles[column].setVisible(bool(picture.layers))
            self._grid.setColumnStretch(column, bool(picture.layers))


def _pictures(sample: Sample, theme: Theme) -> list[Picture]:
    box = np.stack([sample.truth.points.min(0), sample.truth.points.max(0)])
    ground = Lines(guides.ground(Frame(), box), theme.grid)
    result = None
    if sample.result is not None and sample.filled is not None:
        inks = np.stack([rgb(theme.measured), rgb(theme.invented)])
        result = Dots(sample.result, inks[sample.filled.astype(int)])
    clouds = (
        Dots(sample.scan, rgb(theme.measured)),
        result,
        Dots(sample.truth, rgb(theme.reference)),
    )
    return [Picture({"points": dots, "ground": ground}) if dots else Picture() for dots in clouds]
