"""Keeps each model's result in step with the scan, its edits and the options."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from skeletail.core.cloud import PointCloud
from skeletail.core.completion import Completion
from skeletail.core.errors import SkeletailError
from skeletail.core.limits import MIN_POINTS
from skeletail.core.models.catalog import describe
from skeletail.core.ops.search import nearest
from skeletail.viewer.jobs.runner import Progress, Runner
from skeletail.viewer.state.activity import Lane
from skeletail.viewer.state.display import shaded_like, thinned_rows
from skeletail.viewer.state.document import Document, Draft, Options, Outcome, Request, Stopped
from skeletail.viewer.state.pose import CANONICAL
from skeletail.viewer.state.result import Result
from skeletail.viewer.state.workspace import Workspace

STEPS = {
    "find objects": "finding the objects",
    "load": "loading the model",
    "place": "finding the pose",
    "complete": "running the network",
}
# While a slider is dragged: the points of a result, and the most that an experiment starts from.
ROUGH_RESULT = 4096
ROUGH_SCAN = 16384


class Completer:
    """Runs, one after another, the completions that the workspace asks for and does not have."""

    def __init__(self, workspace: Workspace, runner: Runner) -> None:
        self._workspace, self._runner = workspace, runner
        self._running: Request | None = None
        self._roughed: Request | None = None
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


def preload() -> None:
    """Import torch and load the default model, which takes seconds the first time."""
    import_module("skeletail.core.objects")
    import_module("skeletail.core.models.weights").load_model()


def fulfil(
    request: Request, placed: Completion | None, progress: Progress, *, rough: bool = False
) -> Result:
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

    shared["floor"] = scan.floor
    if draft.pose:
        shared["frame"] = draft.pose.frame
    elif draft.up == CANONICAL:
        shared["frame"] = "canonical"
    elif placed or draft.experiment:  # an experiment keeps the pose of the unchanged scan
        placed = placed or complete(scan.cloud(), model, **shared)
        shared["frame"] = placed.frame
    given = _given(draft, rough=rough)
    completion = complete(given, model, **shared)
    provenance = completion.provenance | _changes(draft)
    if placed:
        provenance["frame"] = placed.provenance["frame"]
    other_frames = (placed or completion).other_frames
    completion = replace(completion, other_frames=other_frames, provenance=provenance)
    if not draft.experiment:
        return Result([completion], inputs=scan.display, **sizes)
    inputs = shaded_like(scan.display, given.points)
    reach = inputs.dot_size / 2 + 2 * draft.experiment.noise * scan.size
    removed = scan.display.select(nearest(scan.display.points, inputs.points)[0] > reach)
    return Result([completion], inputs=inputs, removed=removed, **sizes)


def _given(draft: Draft, *, rough: bool) -> PointCloud:
    scan, experiment = draft.scan, draft.experiment
    if not experiment:
        return scan.cloud()
    if rough and scan.count > ROUGH_SCAN:
        sample = scan.whole.select(scan.file_rows[thinned_rows(len(scan.display), ROUGH_SCAN)])
        if experiment.uncut(sample.points).sum() >= MIN_POINTS:
            return experiment.apply(sample)
    return experiment.apply(scan.cloud())


def _changes(draft: Draft) -> dict[str, Any]:
    """What an export must say about a scan that is not as it was measured."""
    if not draft.is_changed:
        return {}
    said = {"points": draft.experiment.points, "noise": draft.experiment.noise}
    eye = draft.viewpoint and draft.viewpoint.eye
    return {"experiment": said | {"cuts": len(draft.experiment.cuts), "scanned_from": eye}}
