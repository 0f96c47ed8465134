"""The whole state of a window. Widgets listen to it and never call each other."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from skeletail.core.experiment import Experiment
from skeletail.core.frame import Frame
from skeletail.core.models.catalog import ModelInfo, shipped_models
from skeletail.core.placement.axes import direction
from skeletail.viewer.state.activity import Activity, Lane
from skeletail.viewer.state.archive import Archive
from skeletail.viewer.state.camera import SQUARE_ROOM, THREE_QUARTERS, Camera
from skeletail.viewer.state.comparison import (
    MAX_MODELS,
    Coloring,
    Comparison,
    Contender,
    Model,
    Show,
)
from skeletail.viewer.state.document import Document, Options, Outcome
from skeletail.viewer.state.events import Event, Watched
from skeletail.viewer.state.gradebook import Gradebook
from skeletail.viewer.state.look import Look
from skeletail.viewer.state.measurement import Yardstick
from skeletail.viewer.state.modes import Tab, Tool
from skeletail.viewer.state.notice import Notice
from skeletail.viewer.state.pose import CANONICAL, Pose
from skeletail.viewer.state.result import Result
from skeletail.viewer.state.scan_list import ScanList
from skeletail.viewer.state.selection import Selection
from skeletail.viewer.state.sources import Companions, Source

MAX_RECENT = 8
ZOOM_LIMITS = (1e-5, 100)  # the camera's distance, in sizes of the scan


class Workspace:
    """Assigning a field tells the listeners.

    Attributes:
        changed: emitted after any change but the camera's and the preview's.
        scans: those that are listed; `document` is the one on show.
        inputs: every file opened in this window, which nothing written may replace.
        file: the workspace file last opened or saved.
        models: all that can be chosen; `options.model` is the one inspected and exported.
        faults: why each broken plug-in cannot be used, until that has been read.
        is_surveying: every listed scan is being graded.
        tab: the table on show, if any.
        notice: what the last action has to say, until the next one.
        activities: the work going on.
        is_dragging: the camera is being dragged, so speed matters more than detail.
        is_adjusting: so is a slider or the brush, and results are rough until it rests.
        preview: the skeleton point under the pointer.
        brush: the brush's radius, as a part of the scan's diagonal.
    """

    document = Watched[Document | None](None)
    file = Watched[Path | None](None)
    recent = Watched[tuple[Path, ...]](())
    models = Watched[dict[Model, ModelInfo]]({})
    options = Watched(Options())
    comparison = Watched(Comparison())
    coloring = Watched(Coloring())
    faults = Watched[tuple[str, ...]](())
    is_surveying = Watched(False)
    tab = Watched[Tab | None](None)
    look = Watched(Look())
    tool = Watched(Tool.ORBIT)
    notice = Watched[Notice | None](None)
    activities = Watched[dict[Lane, Activity]]({})
    camera = Watched(Camera(), "camera_moved")
    is_dragging = Watched(False, "camera_moved")
    is_adjusting = Watched(False)
    preview = Watched[Selection | None](None, "previewed")
    brush = Watched(0.08)

    def __init__(self) -> None:
        self.changed, self.camera_moved, self.previewed = Event(), Event(), Event()
        self.inputs: set[Path] = set()
        self.scans = ScanList(self.changed)
        self.grades = Gradebook(self.scans, self.changed)
        self.models = {info.name: info for info in shipped_models()}

    @property
    def contest(self) -> list[Options]:
        """How each model in use is to complete."""
        models = self.comparison.models if self.comparison.is_on else [self.options.model]
        return [replace(self.options, model=model) for model in models]

    @property
    def outcome(self) -> Outcome | None:
        """Of the present edits and options; None while it is being worked out."""
        return self.document.outcome(self.options) if self.document else None

    @property
    def result(self) -> Result | None:
        return self.document.results.get(self.options.model) if self.document else None

    @property
    def pose(self) -> Pose | None:
        """The pose to correct, once one object has been placed."""
        if self.document is None or self.document.draft.each:
            return None
        if self.document.draft.pose:
            return self.document.draft.pose
        placed = self.document.placed
        return Pose((placed.frame, *placed.other_frames)) if placed else None

    @property
    def focus(self) -> Selection | None:
        """Whose attention is on show."""
        return self.preview or (self.document.selection if self.document else None)

    @property
    def can_experiment(self) -> bool:
        draft = self.document.draft if self.document else None
        return bool(draft and not draft.each and not draft.is_undecided)

    @property
    def loaded_reference(self) -> Source | None:
        """That of the scan on show, unless only a virtual scan gives it one."""
        return self.scans.attached_to(self.document.source).reference if self.document else None

    @property
    def companions(self) -> Companions:
        """Of the scan on show."""
        return self.scans.companions_of(self.document.source) if self.document else Companions()

    @property
    def has_reference(self) -> bool:
        return self.companions.reference is not None

    @property
    def yardstick(self) -> Yardstick | None:
        """Of the scan on show; None until its reference has been read."""
        if self.document is None:
            return None
        draft, wanted = self.document.draft, self.companions.reference
        reference = self.document.shapes.get(wanted) if wanted else None
        if wanted and not reference:
            return None
        return Yardstick(draft.scan, reference, draft.up == CANONICAL)

    @property
    def model_names(self) -> dict[Model, str]:
        """With its folder's name in front of each that another model has too."""
        counts = Counter(info.name for info in self.models.values())
        return {
            model: info.name if counts[info.name] == 1 else f"{info.path.parent.name}/{info.name}"
            for model, info in self.models.items()
        }

    def forget_results(self, model: Model) -> None:
        with self.changed.held():
            for document in self.scans.documents:
                document.forget(model)
            self.grades.forget_if(lambda options, _: options.model == model)

    def use(self, model: Model, compared: Iterable[Model] | None = None) -> None:
        """Inspect `model`, or compare it with others, at a size of result that all can give."""
        comparison = self.comparison
        if compared is not None:
            models = tuple(compared)[:MAX_MODELS] or (model,)
            comparison = replace(comparison, is_on=True, models=models)
        if comparison.is_on and model not in comparison.models:
            model = comparison.models[0]
        with self.changed.held():
            self.comparison, self.options = comparison, replace(self.options, model=model)
            fewest, most = self.point_range
            self.options = Options(model, min(max(self.options.points, fewest), most))

    def show_in_panes(self, show: Show) -> None:
        """In every model's pane."""
        with self.changed.held():
            self.recolor(all_heads=False)
            self.comparison = self.comparison.showing(show)

    def make_current(self, contender: Contender) -> None:
        """Another tool's result cannot be inspected or exported, so it is never current."""
        if not isinstance(contender, Source):
            self.use(contender)

    @property
    def point_range(self) -> tuple[int, int]:
        infos = [self.models[options.model] for options in self.contest]
        return max(info.min_points for info in infos), min(info.max_points for info in infos)

    def set_comparing(self, is_on: bool) -> None:
        """The first comparison is of every model that there is."""
        model, earlier = self.options.model, self.comparison.models or tuple(self.models)
        with self.changed.held():
            self.recolor(all_heads=False)
            if is_on:
                self.use(model, earlier if model in earlier[:MAX_MODELS] else (model, *earlier))
                self.tab = self.tab or Tab.MODELS
            else:
                self.comparison = replace(self.comparison, is_on=False)

    def show(self, document: Document | None) -> None:
        with self.changed.held():
            if self.document:
                self.document.camera = self.camera
            self.document, self.tool, self.preview = document, Tool.ORBIT, None
            if document:
                self.camera = document.camera
                self.scans.keep(document)

    def add(self, scans: dict[Source, Companions]) -> None:
        self.inputs.update(each.path for one, its in scans.items() for each in (one, *its.files))
        self.scans.add(scans)

    def remove(self, *sources: Source) -> None:
        with self.changed.held():
            if self.document and self.document.source in sources:
                self.show(None)
            self.scans.remove(*sources)
            self.grades.forget(*sources)

    def archive(self) -> Archive:
        if self.document:
            self.document.camera = self.camera
        current = self.document.source if self.document else None
        return Archive(self.scans.as_left(), current, self.options, self.comparison, self.coloring)

    def suggest(self, ending: str) -> Path:
        """A name for a file about the scan on show."""
        if self.document is None:
            return Path.home() / f"workspace{ending}"
        return self.document.source.output(ending)

    def remember(self, path: Path) -> None:
        self.recent = (path, *(other for other in self.recent if other != path))[:MAX_RECENT]

    def fail(self, message: str) -> None:
        self.notice = Notice(message, "error")

    def dismiss(self) -> None:
        self.notice = None

    def take(self, tool: Tool) -> None:
        with self.changed.held():
            self.notice, self.tool = None, tool

    def edit(self, name: str, *, merge: bool = False, **fields: Any) -> None:
        """Change fields of the present draft, as a step that can be undone."""
        if self.document:
            with self.changed.held():
                self.notice = None
                self.document.edit(name, replace(self.document.draft, **fields), merge=merge)

    def vary(self, **fields: Any) -> None:
        """Change fields of the experiment. It stays one step, so that one undo ends it."""
        if self.document and self.can_experiment:
            changed = replace(self.document.draft.experiment, **fields)
            self.edit("Experiment", merge=True, experiment=changed)

    def end_experiment(self) -> None:
        if document := self.document:
            draft = replace(document.draft, experiment=Experiment())
            with self.changed.held():
                self.take(Tool.ORBIT)
                original = replace(document.original, up=draft.up) if draft.viewpoint else draft
                document.edit("Restore the Original", original)

    def set_adjusting(self, is_adjusting: bool) -> None:
        self.is_adjusting = is_adjusting

    def select(self, selection: Selection | None) -> None:
        if self.document:
            with self.previewed.held(), self.changed.held():
                self.preview, self.document.selection = None, selection

    def toggle_all_heads(self) -> None:
        self.recolor(all_heads=not self.coloring.all_heads)

    def undo(self) -> None:
        if self.document:
            self._step(self.document.undo)

    def redo(self) -> None:
        if self.document:
            self._step(self.document.redo)

    def _step(self, move: Callable[[], None]) -> None:
        with self.changed.held():
            self.notice = None
            move()

    def set_up_axis(self, up: str | None) -> None:
        self.edit("Up Axis", up=up, pose=None)
        if up == CANONICAL:
            self.camera = self.camera.standing_in(Frame())
        elif up:
            self.camera = self.camera.upright(direction(up))

    def set_pose(self, name: str, pose: Pose, *, merge: bool = False) -> None:
        self.edit(name, pose=None if pose.is_automatic else pose, merge=merge)

    @property
    def frame(self) -> Frame | None:
        """Where the result on show stands, if it is one object."""
        return self.result.only.frame if self.result and self.result.only else None

    def zoom(self, factor: float) -> None:
        if self.document:
            limits = np.multiply(ZOOM_LIMITS, self.document.draft.scan.size)
            distance = float(np.clip(self.camera.distance / factor, *limits))
            self.camera = replace(self.camera, distance=distance)

    def restyle(self, **fields: Any) -> None:
        """Change fields of the look."""
        self.look = replace(self.look, **fields)

    def recolor(self, **fields: Any) -> None:
        """Change fields of the colouring."""
        self.coloring = replace(self.coloring, **fields)

    def look_from(self, azimuth: float, elevation: float) -> None:
        """Stand the object upright, if its pose is known, and go round it to that side."""
        camera = self.camera.standing_in(self.frame) if self.frame else self.camera
        self.camera = camera.seen_from(azimuth, elevation)

    def reset_view(self) -> None:
        if self.document:
            shapes = self.result, self.yardstick.reference if self.yardstick else None
            clouds = [self.document.draft.scan.display, *(one.dense for one in shapes if one)]
            self.look_from(*THREE_QUARTERS)
            points = np.concatenate([cloud.points for cloud in clouds])
            self.camera = self.camera.framing(points, SQUARE_ROOM if self.comparison.is_on else 1)
