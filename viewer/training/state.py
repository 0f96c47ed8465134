"""The whole state of the training panel. Its widgets listen to it."""

import os
from dataclasses import dataclass, replace
from enum import Enum
from itertools import count
from pathlib import Path

import numpy as np

from skeletail.core.training.events import Noted
from skeletail.viewer.state.events import Event, Watched
from skeletail.viewer.state.workspace import Workspace
from skeletail.viewer.theme import CLUSTER_COLORS
from skeletail.viewer.training.draft import Draft
from skeletail.viewer.training.history import History, Status
from skeletail.viewer.training.samples import Sample

ZOOM_LIMITS = (0.2, 20)  # the camera's distance, in diagonals of the shape


class Showing(Enum):
    PAIR = "Training Pair"
    VALIDATION = "Validation Scan"


@dataclass(frozen=True)
class Job:
    """The child process. `doing` says what, before its run has begun."""

    folder: Path
    status: Status = Status.STARTING
    doing: str = ""


class Stage(Workspace):
    """The camera, look and work in progress of the previews, which have no scan of their own."""

    def zoom(self, factor: float) -> None:
        distance = float(np.clip(self.camera.distance / factor, *ZOOM_LIMITS))
        self.camera = replace(self.camera, distance=distance)


class TrainingState:
    """
    Attributes:
        folder: holds the runs.
        selected: the run that the buttons act on; `overlaid` are drawn with it.
        failures: why each run that this panel started came to a bad end; empty if it did not.
        findings: what the draft's data set was found to hold.
        pair, validation: what the previews can show, or why there is nothing.
    """

    folder = Watched(Path())
    draft = Watched(Draft())
    runs = Watched[dict[Path, History]]({})
    selected = Watched[Path | None](None)
    overlaid = Watched[tuple[Path, ...]](())
    job = Watched[Job | None](None)
    failures = Watched[dict[Path, str]]({})
    findings = Watched[tuple[Noted, ...]](())
    showing = Watched(Showing.PAIR)
    pair = Watched[Sample | str]("")
    validation = Watched[Sample | str]("")

    def __init__(self, folder: Path) -> None:
        self.changed = Event()
        self.folder = folder

    @property
    def history(self) -> History | None:
        return self._history_of(self.selected) if self.selected else None

    @property
    def in_training(self) -> History | None:
        return self._history_of(self.job.folder) if self.job else None

    @property
    def plotted(self) -> dict[History, str]:
        """With their colours, the selected run first."""
        runs = dict.fromkeys(run for run in (self.selected, *self.overlaid) if run in self.runs)
        return {
            self.runs[run]: CLUSTER_COLORS[number % len(CLUSTER_COLORS)]
            for number, run in enumerate(runs)
            if run
        }

    @property
    def new_folder(self) -> Path:
        """The draft's name, or one like it that is free."""
        draft = self.draft
        stem = draft.name.strip() or (draft.dataset.stem if draft.dataset else "procedural")
        folders = (self.folder / (f"{stem}-{n}" if n > 1 else stem) for n in count(1))
        busy = self.job and self.job.folder
        return next(each for each in folders if not os.path.lexists(each) and each != busy)

    def status_of(self, history: History) -> Status:
        if self.job and self.job.folder == history.folder:
            return self.job.status
        if self.failures.get(history.folder) and history.status is not Status.FINISHED:
            return Status.FAILED
        return history.status

    def select(self, run: Path) -> None:
        with self.changed.held():
            self.selected, self.showing = run, Showing.VALIDATION

    def overlay(self, run: Path, is_on: bool) -> None:
        self.overlaid = (*(each for each in self.overlaid if each != run), *[run] * is_on)

    def _history_of(self, run: Path) -> History:
        return self.runs.get(run) or History(run)
