"""Keeps each model's result in step with the scan, its edits and the options."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

from skeletail.core.errors import SkeletailError
from skeletail.core.models import plugins
from skeletail.core.models.catalog import describe
from skeletail.viewer.jobs.fulfilling import fulfil
from skeletail.viewer.jobs.runner import Progress, Runner
from skeletail.viewer.state.activity import Lane
from skeletail.viewer.state.document import Document, Options, Outcome, Request, Stopped
from skeletail.viewer.state.result import Result
from skeletail.viewer.state.workspace import Workspace

ROUGH_RESULT = 4096  # points, while a slider is dragged


class Completer:
    """Runs, one after another, the completions that the workspace asks for and does not have."""

    def __init__(self, workspace: Workspace, runner: Runner) -> None:
        self._workspace, self._runner = workspace, runner
        self._running: Request | None = None
        self._roughed: Request | None = None
        self._stamps: dict[Path, tuple[int, int]] = {}
        workspace.changed.connect(self._follow)

    def preload(self) -> None:
        """Do ahead of the first scan what takes seconds the first time."""
        self._runner.prepare(Lane.COMPLETE, _preload, self._withdraw)

    def _withdraw(self, broken: set[str]) -> None:
        """Say which plug-ins cannot be used, and stop offering those that nobody has chosen."""
        workspace = self._workspace
        unwanted = broken - {workspace.options.model, *workspace.comparison.models}
        workspace.models = {
            one: its for one, its in workspace.models.items() if one not in unwanted
        }
        workspace.faults = tuple(plugins.faults.values())

    def load(self, path: Path) -> bool:
        """List a weight file or run folder as a model, and drop the results of older weights."""
        workspace = self._workspace
        try:
            info = describe(path)
        except SkeletailError as error:
            workspace.fail(str(error))
            return False
        status = info.path.stat()
        with workspace.changed.held():
            workspace.models = {**workspace.models, path: info}
            workspace.inputs.add(info.path)
            if self._stamps.get(path) != (stamp := (status.st_mtime_ns, status.st_ino)):
                self._stamps[path] = stamp
                if self._running and self._running.options.model == path:
                    self._running = None
                workspace.forget_results(path)
        return True

    def cancel(self) -> None:
        self._set_outcomes(self._with_outcome(type(None)), Stopped())

    def retry(self) -> None:
        """Those that were stopped; or, if none was, all."""
        self._set_outcomes(self._with_outcome(Stopped) or self._workspace.contest, None)

    def _with_outcome(self, kind: type) -> list[Options]:
        """The inspected model comes first."""
        workspace, document = self._workspace, self._workspace.document
        contest = sorted(workspace.contest, key=lambda options: options != workspace.options)
        return [each for each in contest if document and isinstance(document.outcome(each), kind)]

    def _set_outcomes(self, contest: list[Options], outcome: Outcome | None) -> None:
        if document := self._workspace.document:
            with self._workspace.changed.held():
                self._workspace.notice = None
                for options in contest:
                    document.record(Request(document.draft, options), outcome)

    def _follow(self) -> None:
        document, pending = self._workspace.document, self._with_outcome(type(None))
        for options in self._workspace.contest:
            if document and isinstance(outcome := document.outcome(options), Result):
                document.show(options.model, outcome)
        if document is None or not pending or document.draft.is_undecided:
            self._running = None
            self._runner.cancel(Lane.COMPLETE)
        elif not self._is_still_useful(document, pending):
            request = Request(document.draft, pending[0])
            is_moving = self._workspace.is_adjusting and request != self._roughed
            self._start(
                document, request, rough=is_moving and pending[0] == self._workspace.options
            )

    def _is_still_useful(self, document: Document, pending: list[Options]) -> bool:
        """A job for where a slider was runs on, or nothing would follow it until it stopped."""
        running, draft = self._running, document.draft
        return bool(
            running
            and running.options in pending
            and replace(running.draft, pose=draft.pose, experiment=draft.experiment) == draft
        )

    def _start(self, document: Document, request: Request, *, rough: bool) -> None:
        """A rough result is shown but not recorded, so the true one follows it."""
        model, asked = request.options.model, request
        if rough:
            points = max(ROUGH_RESULT, self._workspace.models[model].min_points)
            asked = Request(request.draft, Options(model, min(points, request.options.points)))

        def work(progress: Progress) -> Result:
            report = (lambda _: progress("")) if rough else progress
            return fulfil(asked, placed, report, rough=rough)

        def done(outcome: Outcome) -> None:
            self._running, self._roughed = None, request if rough else None
            if not rough or isinstance(outcome, Stopped):
                document.record(request, outcome)
            if isinstance(outcome, Result):
                document.show(model, outcome)

        self._running, placed = request, document.placed
        title = f"Completing with {self._workspace.model_names[model]}"
        self._runner.start(
            Lane.COMPLETE, title, work, done, lambda why: done(Stopped(why)), at_once=rough
        )


def _preload() -> set[str]:
    """Import torch, load the default model and try the plug-ins. Returns those that are broken."""
    import_module("skeletail.core.objects")
    from skeletail.core.models.registry import ARCHITECTURES, load_plugin
    from skeletail.core.models.weights import load_model

    load_model()
    return {name for name in plugins.entries() if not (load_plugin(name) or name in ARCHITECTURES)}
