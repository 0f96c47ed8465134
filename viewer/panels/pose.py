"""The frame found for the object, and the means to correct it."""

from dataclasses import replace
from functools import partial

from PyQt6.QtWidgets import QComboBox, QPushButton

from skeletail.viewer.state.display import rounded
from skeletail.viewer.state.pose import POSE_LIMITS, UP_AXES, UP_CHOICES, Pose
from skeletail.viewer.state.workspace import Workspace
from skeletail.viewer.widgets import Section, Slider, button, label, row

CHOICES = ("Best", "2nd", "3rd", "4th")
# For each field of a pose: its name, unit and tooltip.
SLIDERS = {
    "turn": ("Turn", "°", "Turn the frame about its up axis"),
    "tilt": ("Tilt", "°", "Tip the frame forwards or backwards"),
    "lean": ("Lean", "°", "Tip the frame to one side"),
    "percent": ("Size", "%", "Make the whole object smaller or larger"),
}


class PosePanel(Section):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._in_drag = False
        self.reset = button("Reset", self._reset, "link", "Go back to the pose that was found")

        self.up = QComboBox()
        self.up.addItems(["Automatic", *UP_AXES, "In the model frame"])
        self.up.setToolTip("The scan's axis that points up. Giving it makes the pose surer.")
        self.up.activated.connect(lambda index: workspace.set_up_axis(UP_CHOICES[index]))
        self.add_field("Up axis", self.up)

        self.choices = [self._choice(index, text) for index, text in enumerate(CHOICES)]
        self.add_field("Found", row(*self.choices, spacing=4))

        self.sliders: dict[str, Slider] = {}
        for field, (name, _, tip) in SLIDERS.items():
            slider = self.sliders[field] = Slider(*POSE_LIMITS[field], tip)
            slider.setPageStep(15)
            slider.valueChanged.connect(partial(self._slide, field))
            slider.held.connect(self._hold)
            self.add_field(name, slider.with_readout())

        self.extent = label("", "muted")
        self.extent.setToolTip("The result's depth, width and height, in the scan's units")
        last = row(self.extent, self.reset)
        last.setStretch(0, 1)
        self.add_field("Box", last)
        workspace.changed.connect(self._refresh)

    def _choice(self, index: int, text: str) -> QPushButton:
        def choose() -> None:
            if pose := self._workspace.pose:
                self._workspace.set_pose("Choose Pose", Pose(pose.found, index))
            self._refresh()

        made = button(text, choose, "choice", f"Complete the scan in the {text.lower()} pose found")
        made.setCheckable(True)
        return made

    def _slide(self, field: str, value: int) -> None:
        if pose := self._workspace.pose:
            changed = replace(pose, **{field: value})  # type: ignore[arg-type]
            self._workspace.set_pose(SLIDERS[field][0], changed, merge=self._in_drag)
            self._in_drag = self.sliders[field].isSliderDown()

    def _hold(self, is_held: bool) -> None:
        self._in_drag = False
        self._workspace.set_adjusting(is_held)

    def _reset(self) -> None:
        self._workspace.edit("Reset Pose", pose=None)

    def _refresh(self) -> None:
        workspace = self._workspace
        document, pose, result = workspace.document, workspace.pose, workspace.result
        self.up.setCurrentIndex(UP_CHOICES.index(document and document.draft.up))
        self.reset.setEnabled(bool(pose and not pose.is_automatic))
        for index, choice in enumerate(self.choices):
            choice.setEnabled(pose is not None and index < len(pose.found))
            choice.setChecked(pose is not None and index == pose.choice)
        for field, slider in self.sliders.items():
            value = getattr(pose or Pose(()), field)
            slider.display(value, f"{value}{SLIDERS[field][1]}")
            slider.setEnabled(pose is not None)
        self.extent.setText("\N{EN DASH}")
        if result and result.only:
            low, high = result.boxes[0] * result.only.frame.size
            sides = map(rounded, (high - low)[[0, 2, 1]])
            self.extent.setText(" \N{MULTIPLICATION SIGN} ".join(sides))
