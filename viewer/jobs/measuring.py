"""Measures each result on show, and notes its grade for the table of scans."""

from skeletail.viewer.jobs.runner import Runner
from skeletail.viewer.state.activity import Lane
from skeletail.viewer.state.contest import entries
from skeletail.viewer.state.document import Document
from skeletail.viewer.state.measurement import Measurement, Yardstick
from skeletail.viewer.state.result import Shape
from skeletail.viewer.state.workspace import Workspace


class Measurer:
    def __init__(self, workspace: Workspace, runner: Runner) -> None:
        self._workspace, self._runner = workspace, runner
        self._failed: tuple[Shape, Yardstick] | None = None
        workspace.changed.connect(self._follow)

    def _follow(self) -> None:
        workspace = self._workspace
        document, yardstick = workspace.document, workspace.yardstick
        if document is None or yardstick is None:
            return
        standing = entries(workspace)
        for options, entry in zip(workspace.contest, standing, strict=False):
            if entry.measurement and not entry.status:
                basis = workspace.grades.basis(document.source)
                workspace.grades.record(document.source, basis, {options: entry.measurement.grade})
        shape = next((each.shape for each in standing if each.shape and not each.measurement), None)
        is_free = Lane.MEASURE not in workspace.activities
        if shape and is_free and self._failed != (shape, yardstick):
            self._start(document, shape, yardstick)

    def _start(self, document: Document, shape: Shape, yardstick: Yardstick) -> None:
        def done(measurement: Measurement) -> None:
            document.measurements[shape] = measurement

        def failed(message: str) -> None:
            self._failed = (shape, yardstick)
            self._workspace.fail(message)

        self._runner.start(
            Lane.MEASURE, "Measuring", lambda _: Measurement(shape, yardstick), done, failed
        )
