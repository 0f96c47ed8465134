"""Completing each object of a scene by itself, in place."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from skeletail.core import pipeline
from skeletail.core.cloud import PointCloud
from skeletail.core.completion import Completion
from skeletail.core.errors import SkeletailError
from skeletail.core.frame import Floor, Frame
from skeletail.core.limits import DEFAULT_POINTS, MIN_POINTS
from skeletail.core.ops.search import distinct_rows
from skeletail.core.placement.axes import direction
from skeletail.core.scene import Box, Ground, find_clusters, inspect
from skeletail.core.scene.clusters import rows_by_label
from skeletail.core.scene.thinning import extent

MAX_LABELS = 10_000
# A part is floor if less than this share of it clears the floor, or it is this low for its size.
_LEAST_CLEAR, _LEAST_HEIGHT = 0.2, 0.03


@dataclass(frozen=True)
class Skipped:
    """An object that was not completed. As text, it is a sentence fit to show."""

    id: int
    name: str
    reason: str

    def __str__(self) -> str:
        return f"skipped {self.name}: {self.reason}"


@dataclass(frozen=True, eq=False)
class CompletedScene:
    """The completions of a scene's objects, the id of each, and the objects that were left out."""

    completions: tuple[Completion, ...]
    ids: tuple[int, ...]
    skipped: tuple[Skipped, ...]


@dataclass(frozen=True, eq=False)
class _Part:
    id: int
    name: str
    rows: np.ndarray
    frame: Frame | None = None


def complete_each(
    scan: PointCloud,
    model: str | Path | None = None,
    *,
    label: str | None = None,
    boxes: Sequence[Box] = (),
    ground: Ground | None = None,
    floor: Floor | None = None,
    points: int = DEFAULT_POINTS,
    up: pipeline.Direction | None = None,
    device: str = "auto",
    seed: int = 0,
    progress: Callable[[str], None] | None = None,
) -> CompletedScene:
    """Complete every cluster of a scene, or every value of a `label`, or what each box holds.

    A floor that the scan clearly has is found and left out, and each object stands on the floor
    beneath it. Clusters count from 1 by falling number of points and boxes from 1 in their order;
    a label that is a whole number is its own id.

    Args:
        label: the name of an attribute that tells the objects apart.
        ground: from `find_ground`, whether or not its points were removed since.
        floor: a removed floor of which only the plane is known.
        points: in each object's result.
        progress: called before each object and each of its steps; raise from it to cancel.
    """
    source = scan.source or "the scan"
    if label is not None and boxes:
        raise SkeletailError(f"{source}: objects are told apart by a label or by boxes, not both")
    report = progress or (lambda step: None)
    report("find objects")
    if ground is None and floor is None:
        ground = inspect(scan.points, up=None if up is None else direction(up)).ground
    clear = np.ones(len(scan), bool) if ground is None else ground.clear(scan.points)
    if boxes:
        parts = list(_boxed(scan, boxes))
    elif label is not None:
        parts = list(_labelled(scan, label))
    else:
        parts = list(_clustered(scan, clear, ground.floor if ground else floor))

    done: dict[int, Completion] = {}
    skipped = []
    for number, part in enumerate(parts, 1):
        count = f"object {number} of {len(parts)}"
        report(count)
        seen = scan.select(part.rows[clear[part.rows]])
        under = ground.under(seen.points) if ground and len(seen) else floor
        reason = _unfit(seen.points, len(part.rows), under)
        if label is not None and not reason and (held := inspect(seen.points, under)).is_scene:
            reason = f"it holds {held.reason}"
        if reason:
            skipped.append(Skipped(part.id, part.name, reason))
            continue
        done[part.id] = pipeline.complete(
            seen,
            model,
            points=points,
            frame=part.frame or "auto",
            # On a slope an object stands on its own floor, whichever way the scene's up points.
            up=None if under else up,
            floor=under,
            device=device,
            seed=seed,
            progress=partial(_report_step, report, count),
        )
    if not done:
        first = f" ({skipped[0]})" if skipped else ""
        raise SkeletailError(f"{source}: holds no object that can be completed{first}")
    return CompletedScene(tuple(done.values()), tuple(done), tuple(skipped))


def _report_step(report: Callable[[str], None], count: str, step: str) -> None:
    report(f"{count}: {step}")


def _clustered(scan: PointCloud, clear: np.ndarray, floor: Floor | None) -> Iterator[_Part]:
    kept = np.flatnonzero(clear)
    for number, rows in enumerate(rows_by_label(find_clusters(scan.points[kept], floor)), 1):
        yield _Part(number, f"cluster {number}", kept[rows])


def _boxed(scan: PointCloud, boxes: Sequence[Box]) -> Iterator[_Part]:
    for number, box in enumerate(boxes, 1):
        yield _Part(number, f"box {number}", np.flatnonzero(box.contains(scan.points)), box.frame)


def _labelled(scan: PointCloud, label: str) -> Iterator[_Part]:
    source = scan.source or "the scan"
    if label not in scan.attributes:
        known = ", ".join(scan.attributes) or "none"
        raise SkeletailError(f"{source}: has no attribute {label!r}; it has {known}")
    values, groups = np.unique(scan.attributes[label], return_inverse=True)
    if len(values) > MAX_LABELS:
        raise SkeletailError(
            f"{source}: {label!r} has {len(values):,} values, too many for a label"
        )
    is_id = values.dtype.kind in "biuf" and all(
        v % 1 == 0 and abs(v) < 2**31 for v in values.tolist()
    )
    for number, (value, rows) in enumerate(zip(values, rows_by_label(groups), strict=True), 1):
        yield _Part(
            int(value) if is_id else number, f"{label} {int(value) if is_id else value}", rows
        )


def _unfit(points: np.ndarray, count: int, floor: Floor | None) -> str:
    """Why the [n, 3] points that are left of a part's `count` are no object, if they are none."""
    if count >= MIN_POINTS and len(points) < _LEAST_CLEAR * count:
        return "it is floor, wall or stray points"
    if len(points) < MIN_POINTS:
        return f"it has {len(points)} points; {MIN_POINTS} are needed"
    if (distinct := len(distinct_rows(points - points[0]))) < MIN_POINTS:
        return f"it has {distinct} distinct points; {MIN_POINTS} are needed"
    if floor is not None and floor.height(points).max() < _LEAST_HEIGHT * extent(points):
        return "it lies flat on the floor"
    return ""
