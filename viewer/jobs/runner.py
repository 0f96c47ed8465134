"""Runs work off the GUI thread and brings back only the answers that are still wanted."""

import gc
import logging
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from skeletail.core.errors import SkeletailError
from skeletail.viewer.state.activity import Activity, Lane
from skeletail.viewer.state.workspace import Workspace

T = TypeVar("T")
Progress = Callable[[str], None]

log = logging.getLogger(__name__)


def explain(error: BaseException) -> str:
    """One line for the user. What is not their mistake also goes to the log, with its traceback."""
    if isinstance(error, SkeletailError):
        return str(error)
    log.error("Unexpected failure", exc_info=error)
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line}".removesuffix(": ")


@dataclass(eq=False)
class _Job:
    lane: Lane
    title: str
    wanted: bool = True


class Runner(QObject):
    """One thread for each lane. A new job makes the one before it in its lane stale.

    Work takes a `progress` function and calls it with the name of each step. In a stale job that
    call raises, which is how a thread that cannot be killed is stopped.
    """

    _posted = pyqtSignal(object, object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._threads: dict[Lane, ThreadPoolExecutor] = defaultdict(lambda: ThreadPoolExecutor(1))
        self._jobs: dict[Lane, _Job] = {}
        self._is_closed = False
        self._posted.connect(self._receive)

    def start(
        self,
        lane: Lane,
        title: str,
        work: Callable[[Progress], T],
        done: Callable[[T], None],
        failed: Callable[[str], None] | None = None,
        *,
        at_once: bool = False,
    ) -> None:
        """`done` gets the answer, or `failed` the message, on the GUI thread."""
        with self._workspace.changed.held():
            self.cancel(lane)
            job = self._jobs[lane] = _Job(lane, title)
            self._report(job, "")

        def submit() -> None:
            if job.wanted:
                self._submit(lane, self._run, job, work, done, failed or self._workspace.fail)

        if at_once:
            submit()
        else:  # the window first draws what led to this job, with the interpreter to itself
            QTimer.singleShot(0, submit)

    def start_quietly(self, lane: Lane, work: Callable[[], T], done: Callable[[T], None]) -> None:
        """For work too brief to list among the activities, or to cancel."""
        self._submit(lane, self._run, _Job(lane, ""), lambda _: work(), done, self._workspace.fail)

    def prepare(self, lane: Lane, work: Callable[[], T], then: Callable[[T], None]) -> None:
        """Load ahead of a lane's first job. A failure is left for that job to meet and report."""

        def load() -> None:
            answer = work()
            # A full collection would walk all that the libraries made, and hold up the window.
            gc.freeze()
            self._posted.emit(_Job(lane, ""), partial(then, answer))

        self._submit(lane, load)

    def cancel(self, lane: Lane) -> None:
        if job := self._jobs.pop(lane, None):
            job.wanted = False
            activities = self._workspace.activities
            self._workspace.activities = {key: activities[key] for key in self._jobs}

    def close(self) -> None:
        """Drop all answers. Each job stops when it next reports progress."""
        self._is_closed = True
        for job in self._jobs.values():
            job.wanted = False
        for thread in self._threads.values():
            thread.shutdown(wait=False, cancel_futures=True)

    def join(self) -> None:
        for thread in self._threads.values():
            thread.shutdown()

    def _submit(self, lane: Lane, call: Callable[..., None], *arguments: Any) -> None:
        if not self._is_closed:
            self._threads[lane].submit(call, *arguments)

    def _run(
        self,
        job: _Job,
        work: Callable[[Progress], T],
        done: Callable[[T], None],
        failed: Callable[[str], None],
    ) -> None:
        def progress(step: str) -> None:
            if not job.wanted:
                raise CancelledError
            self._posted.emit(job, partial(self._report, job, step))

        if not job.wanted:  # it was dropped while it waited for its lane
            return
        try:
            ending = partial(self._finish, job, done, work(progress))
        except CancelledError:
            return
        except Exception as error:
            ending = partial(self._finish, job, failed, explain(error))
        self._posted.emit(job, ending)

    def _receive(self, job: _Job, call: Callable[[], None]) -> None:
        if job.wanted and not self._is_closed:
            with self._workspace.changed.held():
                call()

    def _report(self, job: _Job, step: str) -> None:
        activity = Activity(job.title, step)
        self._workspace.activities = {**self._workspace.activities, job.lane: activity}

    def _finish(self, job: _Job, deliver: Callable[[Any], None], answer: Any) -> None:
        self.cancel(job.lane)
        deliver(answer)
