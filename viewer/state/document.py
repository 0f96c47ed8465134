"""One open scan: its edits, and the outcome of each way in which it has been completed."""

from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

from skeletail.core.completion import Completion
from skeletail.core.experiment import Experiment
from skeletail.core.limits import DEFAULT_POINTS
from skeletail.core.models.catalog import DEFAULT_MODEL
from skeletail.core.scene import Box
from skeletail.viewer.state.camera import Camera
from skeletail.viewer.state.comparison import MAX_MODELS, Model
from skeletail.viewer.state.events import Event, Watched
from skeletail.viewer.state.history import History
from skeletail.viewer.state.measurement import Measurement
from skeletail.viewer.state.pose import Pose
from skeletail.viewer.state.result import Result, Shape
from skeletail.viewer.state.scan import Scan
from skeletail.viewer.state.selection import Selection
from skeletail.viewer.state.sources import Source
from skeletail.viewer.state.viewpoint import Viewpoint

KEPT_OUTCOMES = 4 * MAX_MODELS


@dataclass(frozen=True)
class Each:
    """How to tell a scene's objects apart: by an attribute, by boxes, or else as clusters."""

    label: str | None = None
    boxes: tuple[Box, ...] = ()


@dataclass(frozen=True)
class Draft:
    """All that undo and redo step through.

    Attributes:
        up: one of `UP_CHOICES`.
        pose: None until a person corrects the frame found.
        each: set to complete every object by itself.
        is_one_object: a person or a benchmark says so, whatever the scan looks like.
        viewpoint: set if `scan` is a virtual one, rather than the file's.
        experiment: what is done to the scan on its way to the network.
    """

    scan: Scan
    up: str | None = None
    pose: Pose | None = None
    each: Each | None = None
    is_one_object: bool = False
    viewpoint: Viewpoint | None = None
    experiment: Experiment = field(default_factory=Experiment)

    @property
    def is_changed(self) -> bool:
        """Whether the network is given anything but the scan as it was measured."""
        return bool(self.viewpoint or self.experiment)

    @property
    def is_undecided(self) -> bool:
        """Whether it is a scene, which is not completed until a person says how."""
        return self.scan.inspection.is_scene and not (self.each or self.is_one_object)


@dataclass(frozen=True)
class Options:
    """How to complete, whatever the scan."""

    model: Model = DEFAULT_MODEL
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
        first_view: the camera that was chosen for it, unless it came with its own.
        original: the draft before any edit.
        saved: the draft that the workspace file has.
        results: on show. Each stays until its model's next is ready, unless points were edited.
        shapes: the scan's companions, once they have been read.
        measurements: the latest of each result or shape.
        selection: what was clicked. Each pane marks its own nearest point.
    """

    results = Watched[dict[Model, Result]]({})
    selection = Watched[Selection | None](None)

    def __init__(self, source: Source, original: Draft, camera: Camera, changed: Event) -> None:
        self.source, self.camera, self.changed = source, camera, changed
        self.first_view: Camera | None = None
        self.original = self.saved = original
        self.history = History(original)
        self.shapes: dict[Source, Shape] = {}
        self.measurements = WeakKeyDictionary[Shape, Measurement]()
        self._outcomes: dict[Request, Outcome] = {}

    @property
    def draft(self) -> Draft:
        return self.history.present

    @property
    def is_unsaved(self) -> bool:
        return self.draft != self.saved

    @property
    def placed(self) -> Completion | None:
        """Any model's completion of the present draft, whose frame others and experiments use."""
        draft = self.draft
        for request, outcome in self._outcomes.items():
            is_alike = replace(request.draft, experiment=draft.experiment) == draft
            if is_alike and isinstance(outcome, Result):
                return outcome.only
        return None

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

    def outcome(self, options: Options) -> Outcome | None:
        """Of the present draft; None until it has been worked out."""
        return self._outcomes.get(Request(self.draft, options))

    def record(self, request: Request, outcome: Outcome | None) -> None:
        """None forgets the outcome, so that it is worked out again."""
        self._outcomes.pop(request, None)
        if outcome is not None:
            self._outcomes[request] = outcome
        # Those that a drag passed through go first, and those of the present draft last.
        steps = set(self.history.states)
        oldest_first = sorted(
            self._outcomes, key=lambda kept: (kept.draft in steps, kept.draft == self.draft)
        )
        for oldest in oldest_first[:-KEPT_OUTCOMES]:
            del self._outcomes[oldest]
        self.changed.emit()

    def forget(self, model: Model) -> None:
        for request in [each for each in self._outcomes if each.options.model == model]:
            self.record(request, None)

    def show(self, model: Model, result: Result) -> None:
        self.results = {**self.results, model: result}

    def _moved_on(self, before: Draft) -> None:
        with self.changed.held():
            if self.draft.scan is not before.scan or self.draft.is_undecided:
                self.results, self.selection = {}, None
            self.changed.emit()
