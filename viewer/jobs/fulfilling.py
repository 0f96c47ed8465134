"""The slow work behind one request: from a draft to a result that is ready to show."""

from dataclasses import replace
from typing import Any

from skeletail.core.cloud import PointCloud
from skeletail.core.completion import Completion
from skeletail.core.limits import MIN_POINTS
from skeletail.core.ops.search import nearest
from skeletail.viewer.jobs.runner import Progress
from skeletail.viewer.state.display import shaded_like, thinned_rows
from skeletail.viewer.state.document import Draft, Request
from skeletail.viewer.state.pose import CANONICAL
from skeletail.viewer.state.result import Result

STEPS = {
    "find objects": "finding the objects",
    "load": "loading the model",
    "place": "finding the pose",
    "complete": "running the network",
}
ROUGH_SCAN = 16384  # the most points that an experiment starts from, while a slider is dragged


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
