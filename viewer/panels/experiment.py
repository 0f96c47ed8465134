"""What if the scan were sparser, noisier, had a hole, or was taken from elsewhere?"""

import math

from PyQt6.QtGui import QAction

from skeletail.core.experiment import Experiment
from skeletail.core.limits import MIN_POINTS
from skeletail.viewer.state.workspace import Workspace
from skeletail.viewer.widgets import Section, Slider, action_button, label, row

STEPS = 200  # of the slider of points, each by the same factor
NOISE_STEP = 0.0005
MOST_NOISE = 0.05
BRUSH_PERCENT = (2, 25)


class ExperimentPanel(Section):
    def __init__(
        self, workspace: Workspace, brush: QAction, scan: QAction, restore: QAction
    ) -> None:
        super().__init__()
        self._workspace = workspace
        self.points = Slider(0, STEPS, "Thin the scan at random")
        self.noise = Slider(
            0, round(MOST_NOISE / NOISE_STEP), "Move each point at random, in parts of the diagonal"
        )
        self.radius = Slider(*BRUSH_PERCENT, "The brush's radius, in parts of the diagonal")
        self.points.valueChanged.connect(self._thin)
        self.noise.valueChanged.connect(lambda steps: workspace.vary(noise=steps * NOISE_STEP))
        self.radius.valueChanged.connect(self._resize_brush)
        for slider in (self.points, self.noise):
            slider.held.connect(workspace.set_adjusting)
        self.brush, self.scan, self.restore = map(action_button, (brush, scan, restore))
        self.add_field("Points", self.points.with_readout())
        self.add_field("Noise", self.noise.with_readout())
        self.add_field("Brush", self.radius.with_readout())
        self.form.addRow(row(self.brush, self.scan, spacing=4))
        self.form.addRow(self.restore)
        self.note = label("", "muted", wrap=True)
        self.form.addRow(self.note)
        workspace.changed.connect(self._refresh)

    @property
    def _whole(self) -> int:
        return self._workspace.document.draft.scan.count if self._workspace.document else MIN_POINTS

    def _count_at(self, step: int) -> int:
        return round(MIN_POINTS * (self._whole / MIN_POINTS) ** (step / STEPS))

    def _thin(self, step: int) -> None:
        count = self._count_at(step)
        self._workspace.vary(points=count if count < self._whole else None)

    def _resize_brush(self, percent: int) -> None:
        self._workspace.brush = percent / 100

    def _refresh(self) -> None:
        workspace, document = self._workspace, self._workspace.document
        experiment = document.draft.experiment if document else Experiment()
        count, step = min(experiment.points or self._whole, self._whole), STEPS
        if count < self._whole:
            step = round(STEPS * math.log(count / MIN_POINTS, self._whole / MIN_POINTS))
        # Several steps give one count, and the handle must stay on the one that it was moved to.
        if self._count_at(self.points.value()) == count:
            step = self.points.value()
        self.points.display(step, f"{count:,}" if count < 100_000 else f"{count // 1000:,}k")
        self.noise.display(round(experiment.noise / NOISE_STEP), f"{experiment.noise:.2%}")
        self.radius.display(round(100 * workspace.brush), f"{workspace.brush:.0%}")
        for slider in (self.points, self.noise, self.radius):
            slider.setEnabled(workspace.can_experiment)
        self.note.setText(
            "The pose stays that of the unchanged scan. Changed points never count as measured."
            if workspace.can_experiment
            else "Experiments are on one object. Isolate one first."
        )
