"""One open scan: its edits, and the outcome of each way in which it has been completed."""

from dataclasses import dataclass
from pathlib import Path

from skeletail.core.limits import DEFAULT_POINTS
from skeletail.core.models.catalog import DEFAULT_MODEL
from skeletail.core.scene import Box
from skeletail.viewer.state.camera import Camera
from skeletail.viewer.state.events import Event, Watched
from skeletail.viewer.state.history import History
from skeletail.viewer.state.pose import Pose
from skeletail.viewer.state.result import Result
from skeletail.viewer.state.scan import Scan, Source

KEPT_OUTCOMES = 12


@dataclass(frozen=True)
class Each:
    """How to tell a scene's objects apart: by an attribute, by boxes, or else as clusters."""

    label: str | None = None
    boxes: tuple[Box, ...] = ()


@dataclass(frozen=True)
class Draft:
    """All that undo and redo step through.

    Attributes:
        up: one of `UP_AXES`, or None to have it found.
        pose: None until a person corrects the frame found.
        each: set to complete every object by itself.
        is_one_object: a person said so, whatever the scan looks like.
    """

    scan: Scan
    up: str | None = None
    pose: Pose | None = None
    each: Each | None = None
    is_one_object: bool = False

    @property
    def is_undecided(self) -> bool:
        """Whether it is a scene, which is not completed until a person says how."""
        return self.scan.inspection.is_scene and not (self.each or self.is_one_object)


@dataclass(frozen=True)
class Options:
    """How to complete, whatever the scan."""

    model: str | Path = DEFAULT_MODEL
    points: int = DEFAULT_POINTS


@dataclass(frozen=True)
class Request:
    """Equal requests have equal outcomes."""

    draft: Draft
    options: Options


@dataclass(frozen=True)
class Stopped:
    """A completion that failed, for a reason, or was cancelled."""

    reason: str | None = None


Outcome = Result | Stopped


class Document:
    """A scan in the list, once it has been read.

    Attributes:
        camera: the view to return to, while another scan is on show.
        result: the one on show. It stays until the next is ready, unless points were edited.
        selection: the chosen point of that result's skeleton.
    """

    result = Watched[Result | None](None)
    selection = Watched[int | None](None)

    def __init__(self, source: Source, scan: Scan, camera: Camera, changed: Event) -> None:
        self.source, self.camera, self.changed = source, camera, changed
        self.history = History(Draft(scan))
        self._outcomes: dict[Request, Outcome] = {}

    @property
    def draft(self) -> Draft:
        return self.history.present

    def edit(self, name: str, draft: Draft, *, merge: bool = False) -> None:
        if draft != self.draft:
            before = self.draft
            self.history.push(name, draft, merge=merge)
            self._moved_on(before)

    def undo(self) -> None:
        before = self.draft
        self.history.undo()
        self._moved_on(before)

    def redo(self) -> None:
        before = self.draft
        self.history.redo()
        self._moved_on(before)

    def outcome(self, request: Request) -> Outcome | None:
        return self._outcomes.get(request)

    def record(self, request: Request, outcome: Outcome | None) -> None:
        """None forgets the outcome, so that it is worked out again."""
        self._outcomes.pop(request, None)
        if outcome is not None:
            self._outcomes[request] = outcome
        for oldest in list(self._outcomes)[:-KEPT_OUTCOMES]:
            del self._outcomes[oldest]
        self.changed.emit()

    def show(self, result: Result | None) -> None:
        if result is not self.result:
            with self.changed.held():
                self.result, self.selection = result, None

    def _moved_on(self, before: Draft) -> None:
        with self.changed.held():
            if self.draft.scan is not before.scan or self.draft.is_undecided:
                self.show(None)
            self.changed.emit()
