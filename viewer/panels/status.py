"""The status bar: the work going on, a way to cancel it, and the last run's device and time."""

from PyQt6.QtWidgets import QStatusBar
from qtawesome import IconWidget, Spin

from skeletail.viewer.jobs.crew import Crew
from skeletail.viewer.state.activity import Lane
from skeletail.viewer.state.workspace import Workspace
from skeletail.viewer.style import icon
from skeletail.viewer.widgets import ElidedLabel, button, label

MOUSE_HINT = "Drag to orbit  ·  right-drag to pan  ·  scroll to zoom  ·  double-click to centre"


class StatusBar(QStatusBar):
    def __init__(self, workspace: Workspace, crew: Crew) -> None:
        super().__init__()
        self._workspace, self._crew = workspace, crew
        self.setSizeGripEnabled(False)
        self.setContentsMargins(10, 0, 10, 0)
        self.activity, self.run = ElidedLabel(), label("", "muted")
        self.activity.setMinimumHeight(22)
        self.spinner = IconWidget()
        # Each frame composes the whole window. On software GL a smooth one would take a core.
        turning = Spin(self.spinner, interval=250, step=45)
        self.spinner.setIcon(icon("loading", "accent", turning))
        self.cancel = button("Cancel", crew.cancel, "link", "Stop the work in progress (Esc)")
        for widget in (self.spinner, self.activity, self.cancel, self.run):
            self.addPermanentWidget(widget, widget is self.activity)
        workspace.changed.connect(self._refresh)

    def _refresh(self) -> None:
        workspace, result = self._workspace, self._workspace.result
        busy = [workspace.activities[lane] for lane in Lane if lane in workspace.activities]
        if busy:
            self.activity.setText(": ".join(filter(None, (busy[0].title, busy[0].step))) + "…")
        else:
            self.activity.setText(MOUSE_HINT if workspace.document else "")
        self.spinner.setVisible(bool(busy))
        self.cancel.setVisible(self._crew.cancellable is not None)
        self.run.setVisible(result is not None and not busy)
        if result:
            device = result.completions[0].device.upper()
            self.run.setText(f"Completed in {result.seconds:.2f} s on {device}")
