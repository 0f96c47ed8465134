"""The status bar: the work going on, a way to cancel it, and the last run's device and time."""

from PyQt6.QtWidgets import QProgressBar, QStatusBar

from skeletail.viewer.jobs.crew import Crew
from skeletail.viewer.state.workspace import Lane, Workspace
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
        self.progress = QProgressBar()
        self.progress.setRange(0, 0)
        self.progress.setFixedSize(110, 4)
        self.progress.setTextVisible(False)
        self.cancel = button("Cancel", crew.cancel, "link", "Stop the work in progress (Esc)")
        self.addPermanentWidget(self.activity, 1)
        for widget in (self.progress, self.cancel, self.run):
            self.addPermanentWidget(widget)
        workspace.changed.connect(self._refresh)

    def _refresh(self) -> None:
        workspace, result = self._workspace, self._workspace.result
        busy = [workspace.activities[lane] for lane in Lane if lane in workspace.activities]
        if busy:
            self.activity.setText(": ".join(filter(None, (busy[0].title, busy[0].step))) + "…")
        else:
            self.activity.setText(MOUSE_HINT if workspace.document else "")
        self.progress.setVisible(bool(busy))
        self.cancel.setVisible(self._crew.can_cancel)
        self.run.setVisible(result is not None and not busy)
        if result:
            device = result.completions[0].device.upper()
            self.run.setText(f"Completed in {result.seconds:.2f} s on {device}")
