"""Keeps the result in step with the scan, its edits and the options."""

from dataclasses import replace
from typing import Any

from skeletail.viewer.jobs.runner import Progress, Runner
from skeletail.viewer.state.document import Document, Outcome, Request, Stopped
from skeletail.viewer.state.result import Result
from skeletail.viewer.state.workspace import Lane, Workspace

STEPS = {
    "find objects": "finding the objects",
    "load": "loading the model",
    "place": "finding the pose",
    "complete": "running the network",
}


class Completer:
    """Starts a completion whenever the workspace asks for one that it does not have."""

    def __init__(self, workspace: Workspace, runner: Runner) -> None:
        self._workspace, self._runner = workspace, runner
        self._running: tuple[Document, Request] | None = None
        workspace.changed.connect(self._follow)

    def cancel(self) -> None:
        self._set_outcome(Stopped())

    def retry(self) -> None:
        self._set_outcome(None)

    def _set_outcome(self, outcome: Outcome | None) -> None:
        workspace = self._workspace
        if workspace.document and workspace.request:
            with workspace.changed.held():
                workspace.notice = None
                workspace.document.record(workspace.request, outcome)

    def _follow(self) -> None:
        workspace = self._workspace
        document, request, outcome = workspace.document, workspace.request, workspace.outcome
        if document and request and outcome is None and not request.draft.is_undecided:
            if not (self._running and _only_pose_differs(self._running[1], request)):
                self._start(document, request)
            return
        self._running = None
        self._runner.cancel(Lane.COMPLETE)
        if document and isinstance(outcome, Result):
            document.show(outcome)

    def _start(self, document: Document, request: Request) -> None:
        def done(outcome: Outcome) -> None:
            self._running = None
            document.record(request, outcome)
            if isinstance(outcome, Result):
                document.show(outcome)

        self._running = (document, request)
        self._runner.start(
            Lane.COMPLETE,
            "Completing",
            lambda progress: _complete(request, progress),
            done,
            lambda message: done(Stopped(message)),
        )


def _only_pose_differs(running: Request, wanted: Request) -> bool:
    """Such a job runs on and is shown, or nothing would follow a slider until it stopped."""
    return replace(running, draft=replace(running.draft, pose=wanted.draft.pose)) == wanted


def _complete(request: Request, progress: Progress) -> Result:
    draft, scan, options = request.draft, request.draft.scan, request.options

    def report(step: str) -> None:
        which, colon, name = step.rpartition(": ")
        progress(which + colon + STEPS.get(name, name))

    report("load")
    from skeletail.core.objects import complete_each
    from skeletail.core.pipeline import complete

    shared: dict[str, Any] = {"points": options.points, "up": draft.up, "progress": report}
    if draft.each:
        label, boxes = draft.each.label, draft.each.boxes
        found = complete_each(
            scan.cloud(), options.model, label=label, boxes=boxes, ground=scan.ground, **shared
        )
        progress("preparing the view")
        return Result(found.completions, found.ids, tuple(map(str, found.skipped)))
    frame = draft.pose.frame if draft.pose else "auto"
    completion = complete(scan.cloud(), options.model, frame=frame, floor=scan.floor, **shared)
    return Result([completion], inputs=scan.display)
