"""Keeps each model's result in step with the scan, its edits and the options."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from skeletail.core.completion import Completion
from skeletail.core.errors import SkeletailError
from skeletail.core.models.catalog import describe
from skeletail.viewer.jobs.runner import Progress, Runner
from skeletail.viewer.state.document import Document, Options, Outcome, Request, Stopped
from skeletail.viewer.state.pose import CANONICAL
from skeletail.viewer.state.result import Result
from skeletail.viewer.state.workspace import Lane, Workspace

STEPS = {
    "find objects": "finding the objects",
    "load": "loading the model",
    "place": "finding the pose",
    "complete": "running the network",
}


class Completer:
    """Runs, one after another, the completions that the workspace asks for and does not have."""

    def __init__(self, workspace: Workspace, runner: Runner) -> None:
        self._workspace, self._runner = workspace, runner
        self._running: Request | None = None
        self._stamps: dict[Path, tuple[int, int]] = {}
        workspace.changed.connect(self._follow)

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
            self._start(document, Request(document.draft, pending[0]))

    def _is_still_useful(self, document: Document, pending: list[Options]) -> bool:
        """A job for an older pose runs on, or nothing would follow a slider until it stopped."""
        running, draft = self._running, document.draft
        return bool(
            running
            and running.options in pending
            and replace(running.draft, pose=draft.pose) == draft
        )

    def _start(self, document: Document, request: Request) -> None:
        def done(outcome: Outcome) -> None:
            self._running = None
            document.record(request, outcome)
            if isinstance(outcome, Result):
                document.show(request.options.model, outcome)

        self._running, placed = request, document.placed
        self._runner.start(
            Lane.COMPLETE,
            f"Completing with {self._workspace.model_names[request.options.model]}",
            lambda progress: fulfil(request, placed, progress),
            done,
            lambda message: done(Stopped(message)),
        )


def preload() -> None:
    """Import torch and load the default model, which takes seconds the first time."""
    import_module("skeletail.core.objects")
    import_module("skeletail.core.models.weights").load_model()


def fulfil(request: Request, placed: Completion | None, progress: Progress) -> Result:
    """Complete a draft, in the frame of `placed` if another model has completed it before."""
    draft, scan, model = request.draft, request.draft.scan, request.options.model

    def report(step: str) -> None:
        which, colon, name = step.rpartition(": ")
        progress(which + colon + STEPS.get(name, name))

    report("load")
    from skeletail.core.models.weights import load_model
    from skeletail.core.objects import complete_each
    from skeletail.core.pipeline import complete

    loaded = load_model(model)
    sizes: dict[str, Any] = {
        "parameters": sum(tensor.numel() for tensor in loaded.network.parameters()),
        "megabytes": loaded.info.path.stat().st_size / 1e6,
    }
    up = None if draft.up == CANONICAL else draft.up
    shared: dict[str, Any] = {"points": request.options.points, "up": up, "progress": report}
    if draft.each:
        shared |= {"label": draft.each.label, "boxes": draft.each.boxes, "ground": scan.ground}
        found = complete_each(
            scan.cloud(), model, floor=None if scan.ground else scan.floor, **shared
        )
        progress("preparing the view")
        return Result(found.completions, found.ids, tuple(map(str, found.skipped)), **sizes)

    if draft.pose:
        shared["frame"] = draft.pose.frame
    elif draft.up == CANONICAL:
        shared["frame"] = "canonical"
    elif placed:
        shared["frame"] = placed.frame
    completion = complete(scan.cloud(), model, floor=scan.floor, **shared)
    if placed:
        provenance = completion.provenance | {"frame": placed.provenance["frame"]}
        completion = replace(completion, other_frames=placed.other_frames, provenance=provenance)
    return Result([completion], inputs=scan.display, **sizes)
