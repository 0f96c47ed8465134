"""How the panes draw."""

from PyQt6.QtCore import QSignalBlocker, Qt
from PyQt6.QtWidgets import QSlider

from skeletail.viewer.state.look import POINT_SCALES
from skeletail.viewer.state.workspace import Workspace
from skeletail.viewer.widgets import Section


class DisplayPanel(Section):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Display")
        self._workspace = workspace
        self.point_size = QSlider(Qt.Orientation.Horizontal)
        self.point_size.setRange(*(round(100 * scale) for scale in POINT_SCALES))
        self.point_size.setSingleStep(10)
        self.point_size.setToolTip("How large points are drawn")
        self.point_size.valueChanged.connect(self._resize_points)
        self.add_field("Point size", self.point_size)
        workspace.changed.connect(self._refresh)

    def _resize_points(self, percent: int) -> None:
        self._workspace.restyle(point_scale=percent / 100)

    def _refresh(self) -> None:
        with QSignalBlocker(self.point_size):
            self.point_size.setValue(round(100 * self._workspace.look.point_scale))
