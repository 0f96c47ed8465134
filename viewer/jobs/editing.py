"""From a scene to an object: crops and cleaning, each on every point of the scan."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from skeletail.core.errors import SkeletailError
from skeletail.core.experiment import Experiment
from skeletail.core.limits import MIN_POINTS
from skeletail.core.ops.search import nearest
from skeletail.core.placement.axes import direction
from skeletail.core.scene import (
    NO_CLUSTER,
    Box,
    Ground,
    find_ground,
    in_lasso,
    read_boxes,
    without_strays,
)
from skeletail.viewer.jobs.runner import Progress, Runner
from skeletail.viewer.state.activity import Lane
from skeletail.viewer.state.document import Draft, Each
from skeletail.viewer.state.modes import Tool
from skeletail.viewer.state.notice import Notice
from skeletail.viewer.state.pose import CANONICAL
from skeletail.viewer.state.scan import Scan
from skeletail.viewer.state.viewpoint import Viewpoint
from skeletail.viewer.state.workspace import Workspace

# Takes the draft and its [N, 3] points; gives an [N] mask to keep, and the ground that it removes.
Sieve = Callable[[Draft, np.ndarray], tuple[np.ndarray, Ground | None]]

# The view closes in on what is left once that fills less than this much of it.
SMALL_IN_VIEW = 0.7


class Editor:
    def __init__(self, workspace: Workspace, runner: Runner) -> None:
        self._workspace, self._runner = workspace, runner

    def crop_to_outline(self, outline: np.ndarray, projection: np.ndarray, inside: bool) -> None:
        """Keep what shows inside, or outside, an [n, 2] outline on screen."""
        self._cut("Crop", lambda _, points: (in_lasso(points, outline, projection) == inside, None))

    def crop_to_box(self, box: Box) -> None:
        self._cut("Crop", lambda _, points: (box.contains(points), None))

    def remove_strays(self) -> None:
        self._cut("Remove Strays", lambda _, points: (without_strays(points), None))

    def remove_floor(self) -> None:
        def cut(draft: Draft, points: np.ndarray) -> tuple[np.ndarray, Ground]:
            ground = _ground(draft, points)
            if ground is None:
                raise SkeletailError("No floor was found: nothing here stands on anything flat.")
            return ground.clear(points), ground

        self._cut("Remove Floor", cut)

    def keep_object(self, spot: np.ndarray | None = None) -> None:
        """Keep the cluster nearest to a [3] spot, or else the largest."""

        def cut(draft: Draft, points: np.ndarray) -> tuple[np.ndarray, Ground | None]:
            ground = _ground(draft, points) if draft.scan.inspection.ground else None
            labels = draft.scan.label(points, ground)
            rows = np.flatnonzero(labels != NO_CLUSTER)
            if spot is None or not len(rows):
                return labels == 0, ground
            closest = rows[nearest(points[rows], spot[None])[0].argmin()]
            return labels == labels[closest], ground

        self._cut("Keep Object", cut, is_one_object=True)

    def complete_as_one(self) -> None:
        self._workspace.edit("Complete as One Object", each=None, is_one_object=True)

    def complete_each(self, each: Each) -> None:
        self._workspace.edit("Complete Each", each=each, pose=None, experiment=Experiment())

    def scan_from_here(self) -> None:
        """Put a virtual scan in the scan's place: of its reference, or else of its own file."""
        workspace, document = self._workspace, self._workspace.document
        if document is None:
            return
        shape = workspace.companions.reference or document.source
        viewpoint = Viewpoint(shape, tuple(workspace.camera.eye.tolist()))

        def done(scan: Scan) -> None:
            draft = Draft(scan, document.draft.up, is_one_object=True, viewpoint=viewpoint)
            document.edit("Virtual Scan", draft)

        with workspace.changed.held():
            workspace.notice = None
            self._runner.start(
                Lane.EDIT, f"Scanning {shape.name}", lambda _: viewpoint.scan(), done
            )

    def complete_each_box(self, path: Path) -> None:
        document = self._workspace.document

        def done(boxes: list[Box]) -> None:
            if self._workspace.document is document:
                self.complete_each(Each(boxes=tuple(boxes)))

        self._workspace.inputs.add(path)
        self._runner.start(Lane.EDIT, f"Reading {path.name}", lambda _: read_boxes(path), done)

    def _cut(self, name: str, cut: Sieve, *, is_one_object: bool = False) -> None:
        workspace, document = self._workspace, self._workspace.document
        if document is None:
            return
        draft = document.draft

        def work(progress: Progress) -> Scan:
            mask, ground = cut(draft, draft.scan.cloud().points)
            if (left := int(mask.sum())) < MIN_POINTS:
                raise SkeletailError(f"That would leave {left} points; {MIN_POINTS} are needed.")
            progress("preparing the view")
            return draft.scan if mask.all() else draft.scan.narrowed(mask, ground)

        def done(scan: Scan) -> None:
            if document.draft.scan is not draft.scan:  # undone meanwhile
                return
            fresh = replace(
                document.draft, scan=scan, pose=None, each=None, is_one_object=is_one_object
            )
            if scan is not draft.scan or is_one_object:
                document.edit(name, fresh)
            else:
                workspace.notice = Notice("There was nothing to remove.", "offer")
            if workspace.document is document:
                workspace.tool = Tool.ORBIT
                self._follow_with_camera(draft.scan, scan)

        with workspace.changed.held():
            workspace.notice = None
            self._runner.start(Lane.EDIT, name.capitalize(), work, done)

    def _follow_with_camera(self, before: Scan, after: Scan) -> None:
        camera = self._workspace.camera
        if after.floor and after.ground is not before.ground:
            camera = camera.upright(after.floor.up)
        closer = camera.framing(after.display.points)
        is_small = closer.distance < SMALL_IN_VIEW * camera.distance
        self._workspace.camera = closer if is_small else camera


def _ground(draft: Draft, points: np.ndarray) -> Ground | None:
    """A given up axis settles which plane of a corner is the floor."""
    if draft.up and draft.up != CANONICAL:
        return find_ground(points, direction(draft.up))
    return draft.scan.inspection.ground or find_ground(points)
