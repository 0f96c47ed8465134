"""All the workers of one window."""

from skeletail.viewer.jobs.completing import Completer
from skeletail.viewer.jobs.editing import Editor
from skeletail.viewer.jobs.exporting import Exporter
from skeletail.viewer.jobs.opening import Opener
from skeletail.viewer.jobs.runner import Runner
from skeletail.viewer.jobs.surfacing import Surfacer
from skeletail.viewer.state.workspace import Lane, Workspace

CANCELLABLE = (Lane.OPEN, Lane.EDIT, Lane.COMPLETE, Lane.SURFACE)


class Crew:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.runner = runner = Runner(workspace)
        self.opener = Opener(workspace, runner)
        self.editor = Editor(workspace, runner)
        self.completer = Completer(workspace, runner)
        self.surfacer = Surfacer(workspace, runner)
        self.exporter = Exporter(workspace, runner)

    @property
    def cancellable(self) -> Lane | None:
        """The work that `cancel` would stop."""
        return next((lane for lane in CANCELLABLE if lane in self._workspace.activities), None)

    def cancel(self) -> None:
        match self.cancellable:
            case Lane.COMPLETE:
                self.completer.cancel()
            case Lane.SURFACE:
                self._workspace.restyle(surface=False)
            case Lane() as lane:
                self.runner.cancel(lane)
