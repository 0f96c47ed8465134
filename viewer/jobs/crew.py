"""All the workers of one window."""

from PyQt6.QtCore import QObject, pyqtSignal

from skeletail.viewer.jobs.archiving import Archiver
from skeletail.viewer.jobs.attaching import Attacher
from skeletail.viewer.jobs.completing import Completer
from skeletail.viewer.jobs.editing import Editor
from skeletail.viewer.jobs.exporting import Exporter
from skeletail.viewer.jobs.measuring import Measurer
from skeletail.viewer.jobs.opening import Opener
from skeletail.viewer.jobs.runner import Runner
from skeletail.viewer.jobs.surfacing import Surfacer
from skeletail.viewer.jobs.surveying import Surveyor
from skeletail.viewer.state.activity import Lane
from skeletail.viewer.state.workspace import Workspace

CANCELLABLE = (Lane.OPEN, Lane.EDIT, Lane.COMPLETE, Lane.SURFACE, Lane.SURVEY)


class Crew(QObject):
    """Its signals carry a question for a person, and the function that takes the answer."""

    reading_unclear = pyqtSignal(object, object)
    files_missing = pyqtSignal(object, object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.runner = runner = Runner(workspace)
        self.opener = Opener(workspace, runner, self.reading_unclear.emit)
        self.attacher = Attacher(workspace, runner, self.reading_unclear.emit)
        self.editor = Editor(workspace, runner)
        self.completer = Completer(workspace, runner)
        self.measurer = Measurer(workspace, runner)
        self.surveyor = Surveyor(workspace, runner)
        self.surfacer = Surfacer(workspace, runner)
        self.exporter = Exporter(workspace, runner)
        self.archiver = Archiver(workspace, runner, self.exporter, self.files_missing.emit)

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
            case Lane.SURVEY:
                self.surveyor.toggle()
            case Lane() as lane:
                self.runner.cancel(lane)
