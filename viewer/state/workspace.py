"""The whole state of a window. Widgets listen to it and never call each other."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path
from typing import Any

import numpy as np

from skeletail.core.frame import Frame
from skeletail.core.placement.axes import direction
from skeletail.viewer.state.camera import THREE_QUARTERS, Camera
from skeletail.viewer.state.document import Document, Options, Outcome, Request
from skeletail.viewer.state.events import Event, Watched
from skeletail.viewer.state.look import Look
from skeletail.viewer.state.pose import Pose
from skeletail.viewer.state.result import Result
from skeletail.viewer.state.scan import Source

# Scans without edits are read again once this many others have been shown since.
KEPT_DOCUMENTS = 4
MAX_RECENT = 8
ZOOM_LIMITS = (1e-5, 100)  # the camera's distance, in sizes of the scan


class Tool(Enum):
    """What the left mouse button does."""

    ORBIT = auto()
    BOX = auto()
    LASSO = auto()
    PICK = auto()

    @property
    def draws(self) -> bool:
        return self in (Tool.BOX, Tool.LASSO)


class Lane(Enum):
    """Kinds of slow work that can go on side by side, the most telling first."""

    OPEN = auto()
    EXPORT = auto()
    EDIT = auto()
    COMPLETE = auto()
    SURFACE = auto()
    STARTUP = auto()


@dataclass(frozen=True)
class Activity:
    title: str
    step: str


@dataclass(frozen=True)
class Notice:
    """A message for the banner. `tone` is hint, offer, success, warning or error."""

    text: str
    tone: str
    details: tuple[str, ...] = ()


class Workspace:
    """Assigning a field tells the listeners.

    Attributes:
        changed: emitted after any change but the camera's.
        sources: the list of scans; `document` is the one on show.
        inputs: every file opened in this window, which no export may replace.
        notice: what the last action has to say, until the next one.
        activities: the work going on.
        is_dragging: the camera is being dragged, so speed matters more than detail.
    """

    sources = Watched[tuple[Source, ...]](())
    document = Watched[Document | None](None)
    recent = Watched[tuple[Path, ...]](())
    options = Watched(Options())
    look = Watched(Look())
    tool = Watched(Tool.ORBIT)
    notice = Watched[Notice | None](None)
    activities = Watched[dict[Lane, Activity]]({})
    camera = Watched(Camera(), "camera_moved")
    is_dragging = Watched(False, "camera_moved")

    def __init__(self) -> None:
        self.changed, self.camera_moved = Event(), Event()
        self.inputs: set[Path] = set()
        self._documents: dict[Source, Document] = {}

    @property
    def request(self) -> Request | None:
        return Request(self.document.draft, self.options) if self.document else None

    @property
    def outcome(self) -> Outcome | None:
        """Of the present edits and options; None while it is being worked out."""
        return self.document.outcome(self.request) if self.document and self.request else None

    @property
    def result(self) -> Result | None:
        return self.document.result if self.document else None

    @property
    def pose(self) -> Pose | None:
        """The pose to correct, once one object has been placed."""
        if self.document is None or self.document.draft.each:
            return None
        if self.document.draft.pose:
            return self.document.draft.pose
        only = self.outcome.only if isinstance(self.outcome, Result) else None
        return Pose((only.frame, *only.other_frames)) if only else None

    def loaded(self, source: Source) -> Document | None:
        return self._documents.get(source)

    def show(self, document: Document | None) -> None:
        with self.changed.held():
            if self.document:
                self.document.camera = self.camera
            self.document, self.tool = document, Tool.ORBIT
            if document:
                self.camera = document.camera
                self._documents.pop(document.source, None)
                self._documents[document.source] = document
            for older in list(self._documents.values())[:-KEPT_DOCUMENTS]:
                if older.history.is_empty:
                    del self._documents[older.source]

    def remove(self, source: Source) -> None:
        self._documents.pop(source, None)
        self.sources = tuple(other for other in self.sources if other != source)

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
        if up:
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

    def look_from(self, azimuth: float, elevation: float) -> None:
        """Stand the object upright, if its pose is known, and go round it to that side."""
        camera = (
            self.camera.upright(self.frame.up, self.frame.axes[0]) if self.frame else self.camera
        )
        self.camera = camera.seen_from(azimuth, elevation)

    def reset_view(self) -> None:
        if self.document:
            clouds = [
                self.document.draft.scan.display,
                *([self.result.dense] if self.result else []),
            ]
            self.look_from(*THREE_QUARTERS)
            self.camera = self.camera.framing(np.concatenate([cloud.points for cloud in clouds]))
