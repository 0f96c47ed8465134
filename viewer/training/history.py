"""What a run's folder says of it, read as its events file grows."""

import time
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path

from skeletail.core.training import layout
from skeletail.core.training.events import (
    Ended,
    Event,
    Failed,
    Noted,
    Paused,
    Progress,
    Saved,
    Started,
    Validated,
    from_json,
)

# A run that has logged nothing for this long, and no end, is taken to have been killed.
QUIET_SECONDS = 60


class Status(Enum):
    STARTING = "Starting"
    TRAINING = "Training"
    PAUSED = "Paused"
    STOPPING = "Stopping"
    ELSEWHERE = "Running"
    STOPPED = "Stopped"
    INTERRUPTED = "Interrupted"
    FAILED = "Failed"
    FINISHED = "Finished"


@dataclass(frozen=True, eq=False)
class History:
    """
    Attributes:
        read: the bytes of the events file that this is made from.
        modified: when that file last changed.
        saved: the step of the latest checkpoint.
    """

    folder: Path
    read: int = 0
    modified: float = 0.0
    started: Started | None = None
    progress: tuple[Progress, ...] = ()
    validations: tuple[Validated, ...] = ()
    notes: tuple[Noted, ...] = ()
    saved: int | None = None
    last: Event | None = None
    has_weights: bool = False

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def done(self) -> float:
        return self.progress[-1].done if self.progress else 0.0

    @property
    def best(self) -> Validated | None:
        return next((each for each in reversed(self.validations) if each.best), None)

    @property
    def status(self) -> Status:
        """As far as the folder alone can tell."""
        if isinstance(self.last, Ended):
            return Status.FINISHED if self.last.finished else Status.STOPPED
        if isinstance(self.last, Failed):
            return Status.FAILED
        is_live = time.time() - self.modified < QUIET_SECONDS and not isinstance(self.last, Paused)
        return Status.ELSEWHERE if is_live else Status.INTERRUPTED

    def updated(self) -> "History":
        """With any new events; the same object if there are none."""
        try:
            with (path := self.folder / layout.EVENTS).open("rb") as file:
                status = path.stat()
                if status.st_size < self.read:  # another run has taken this name
                    return History(self.folder).updated()
                file.seek(self.read)
                new = file.read()
        except OSError:
            return self
        new = new[: new.rfind(b"\n") + 1]
        if not new:
            return self
        history = self._after([event for line in new.splitlines() if (event := from_json(line))])
        has_weights = (self.folder / layout.LATEST).is_file()
        read = self.read + len(new)
        return replace(history, read=read, modified=status.st_mtime, has_weights=has_weights)

    def _after(self, events: list[Event]) -> "History":
        progress, validations, notes = list(self.progress), list(self.validations), list(self.notes)
        started, saved = self.started, self.saved
        for event in events:
            match event:
                case Started(resumed_at=step):  # what a killed run did after that is done again
                    progress = [each for each in progress if each.step <= step]
                    validations = [each for each in validations if each.step <= step or each.best]
                    started, notes = event, []
                case Progress():
                    progress.append(event)
                case Validated():
                    validations.append(event)
                case Noted():
                    notes.append(event)
                case Saved():
                    saved = event.step
        return replace(
            self,
            started=started,
            progress=tuple(progress),
            validations=tuple(validations),
            notes=tuple(notes),
            saved=saved,
            last=events[-1] if events else self.last,
        )


def read_runs(folder: Path, known: dict[Path, History]) -> dict[Path, History]:
    """The runs in a folder, the newest first."""
    begun = {}
    for settings in folder.glob(f"*/{layout.SETTINGS}"):
        try:
            begun[settings.parent] = settings.stat().st_mtime
        except OSError:
            continue  # it was deleted just now
    order = sorted(begun, key=lambda run: -begun[run])
    return {run: known.get(run, History(run)).updated() for run in order}
