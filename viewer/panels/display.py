"""How the panes draw: the size of points, the colour scale of distances, and the switches."""

from collections.abc import Sequence

from PyQt6.QtGui import QAction

from skeletail.viewer.panels.scale import ScaleEnds
from skeletail.viewer.state.comparison import MAX_DISTANCE
from skeletail.viewer.state.look import POINT_SCALES
from skeletail.viewer.state.workspace import Workspace
from skeletail.viewer.widgets import Section, Slider, action_check


class DisplayPanel(Section):
    def __init__(self, workspace: Workspace, switches: Sequence[QAction]) -> None:
        super().__init__()
        self._workspace = workspace
        least, most = (round(100 * scale) for scale in POINT_SCALES)
        self.point_size = Slider(least, most, "How large points are drawn")
        self.point_size.setSingleStep(10)
        self.point_size.valueChanged.connect(lambda size: workspace.restyle(point_scale=size / 100))
        self.add_field("Point size", self.point_size.with_readout())
        self.distance = ScaleEnds(workspace, "distance", MAX_DISTANCE, "the diagonal")
        self.add_field("Distance", self.distance)
        for action in switches:
            self.form.addRow(action_check(action))
        workspace.changed.connect(self._refresh)

    def _refresh(self) -> None:
        percent = round(100 * self._workspace.look.point_scale)
        self.point_size.display(percent, f"{percent}%")
