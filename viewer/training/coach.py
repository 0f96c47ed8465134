"""Starts and steers the child process, and keeps the list of runs in step with the disk."""

import shutil
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from skeletail.core.files import atomic_path
from skeletail.core.models.catalog import describe
from skeletail.core.training import events, layout
from skeletail.viewer.jobs.runner import Runner
from skeletail.viewer.state.activity import Lane
from skeletail.viewer.state.notice import Notice
from skeletail.viewer.training.child import Child
from skeletail.viewer.training.history import History, Status, read_runs
from skeletail.viewer.training.state import Job, TrainingState

POLL_MS = 2000
COMPARED = "compared"


class Coach(QObject):
    """`check_target` raises for a file that saved weights must not replace."""

    weights_ready = pyqtSignal(Path)
    saved = pyqtSignal(Path)
    ended = pyqtSignal(Notice)

    def __init__(self, state: TrainingState, runner: Runner) -> None:
        super().__init__()
        self._state, self._runner = state, runner
        self.check_target: Callable[[Path], None] = lambda target: None
        self._after_end: Callable[[], None] | None = None
        self._is_reading = self._is_behind = False
        self.child = Child(self)
        self.child.reported.connect(self._hear)
        self.child.ended.connect(self._end)
        # For runs that other programs are writing.
        self.poll = QTimer(self)
        self.poll.setInterval(POLL_MS)
        self.poll.timeout.connect(self.read_runs)

    def start(self) -> None:
        folder = self._state.new_folder
        self._launch(folder, self._state.draft.arguments(folder))

    def resume(self) -> None:
        state = self._state
        if state.job:
            self.child.order("continue")
        elif state.selected:
            options = ["--resume", "--device", state.draft.device]
            self._launch(state.selected, ["train", "-o", str(state.selected), *options])

    def pause(self) -> None:
        self.child.order("pause")

    def stop(self) -> None:
        if (job := self._state.job) and job.status is not Status.STOPPING:
            self.child.stop()
            self._state.job = replace(job, status=Status.STOPPING)

    def finish(self, then: Callable[[], None]) -> None:
        """Stop any run, and call `then` once its process has gone."""
        if self._state.job is None:
            then()
            return
        self._after_end = then
        self.stop()

    def send_weights(self, *, best: bool) -> None:
        if history := self._state.history:
            self._runner.start(
                Lane.EXPORT,
                "Copying the weights",
                lambda _: _snapshot(history, best),
                self.weights_ready.emit,
            )

    def save_weights(self, history: History, target: Path) -> None:
        def work() -> Path:
            self.check_target(target)
            return _copy(history.folder / layout.LATEST, target)

        self._runner.start_quietly(Lane.EXPORT, work, self.saved.emit)

    def use_folder(self, folder: Path) -> None:
        """One that holds runs, or a run in such a folder."""
        state, is_run = self._state, (folder / layout.SETTINGS).is_file()
        with state.changed.held():
            state.folder, state.runs = folder.parent if is_run else folder, {}
            state.selected = folder if is_run else None
        self.read_runs()

    def read_runs(self) -> None:
        state, self._is_behind = self._state, self._is_reading
        if not self._is_reading:
            self._is_reading = True
            work = partial(read_runs, state.folder, state.runs)
            self._runner.start_quietly(Lane.SURVEY, work, partial(self._list, state.folder))

    def _list(self, folder: Path, runs: dict[Path, History]) -> None:
        state, self._is_reading = self._state, False
        if folder == state.folder:
            with state.changed.held():
                is_gone = state.selected in state.runs and state.selected not in runs
                if is_gone or state.selected is None:
                    state.selected = next(iter(runs), None)
                state.runs = runs
                state.changed.emit()  # a status also changes with time alone
        if self._is_behind:
            self.read_runs()

    def _launch(self, folder: Path, arguments: list[str]) -> None:
        state = self._state
        if state.job is None:
            with state.changed.held():
                state.job, state.failures = Job(folder), {**state.failures, folder: ""}
                state.select(folder)
            self.child.start(arguments)

    def _hear(self, event: events.Event) -> None:
        if (job := self._state.job) and job.status is not Status.STOPPING:
            match event:
                case events.Reading(done, total):
                    job = replace(job, doing=f"Reading shapes: {done:,} of {total:,}")
                case events.Started() | events.Continued():
                    job = Job(job.folder, Status.TRAINING)
                case events.Paused():
                    job = Job(job.folder, Status.PAUSED)
            self._state.job = job
        self.read_runs()

    def _end(self, failure: str) -> None:
        state = self._state
        if (history := state.in_training) is None:
            return
        history = history.updated()
        with state.changed.held():
            state.job, state.failures = None, {**state.failures, history.folder: failure}
            if history.folder in state.runs:
                state.runs = {**state.runs, history.folder: history}
        self.read_runs()
        if failure:
            self.ended.emit(Notice(f"Training of {history.name} failed: {failure}", "error"))
        elif history.status is Status.FINISHED:
            self.ended.emit(Notice(f"Training of {history.name} has finished.", "success"))
        if self._after_end:
            QTimer.singleShot(0, self._after_end)


def _snapshot(history: History, best: bool) -> Path:
    """A copy that stays as it is, so that no table mixes the scores of two moments."""
    step = history.best.step if best and history.best else history.saved
    copy = history.folder / COMPARED / f"{history.name}-step-{step}.safetensors"
    return _copy(history.folder / (layout.BEST if best else layout.LATEST), copy)


def _copy(weights: Path, target: Path) -> Path:
    describe(weights)  # or a file that has gone would be reported as one that cannot be written
    with atomic_path(target) as scratch:
        shutil.copyfile(weights, scratch)
    return target
