"""All the workers of one window."""

from dataclasses import replace

from skeletail.viewer.jobs.completing import Completer
from skeletail.viewer.jobs.editing import Editor
from skeletail.viewer.jobs.exporting import Exporter
from skeletail.viewer.jobs.opening import Opener
from skeletail.viewer.jobs.runner import Runner
from skeletail.viewer.jobs.surfacing import Surfacer
from skeletail.viewer.state.workspace import Lane, Tool, Workspace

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
    def can_cancel(self) -> bool:
        return any(lane in self._workspace.activities for lane in CANCELLABLE)

    def cancel(self) -> None:
        """Put down the tool in hand; or else stop the work in progress; or else deselect."""
        workspace = self._workspace
        lane = next((lane for lane in CANCELLABLE if lane in workspace.activities), None)
        if workspace.tool is not Tool.ORBIT:
            workspace.tool = Tool.ORBIT
        elif lane is Lane.COMPLETE:
            self.completer.cancel()
        elif lane is Lane.SURFACE:
            workspace.look = replace(workspace.look, surface=False)
        elif lane is not None:
            self.runner.cancel(lane)
        elif workspace.document:
            workspace.document.selection = None
