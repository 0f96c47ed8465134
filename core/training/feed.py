"""Making batches while the network works on the one before."""

import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import torch
from torch.utils.data import DataLoader, Dataset

from skeletail.core.errors import SkeletailError
from skeletail.core.training.batches import Batch, Batches
from skeletail.core.training.team import Team

_MOST_WORKERS = 14


def usual_workers(team: Team) -> int:
    """A GPU outruns one core's scanning. A CPU does not, so there a thread is enough."""
    spare = (os.cpu_count() or 1) // int(os.environ.get("LOCAL_WORLD_SIZE", 1)) - 1
    return 0 if team.device.type == "cpu" else min(spare, _MOST_WORKERS)


class Feed:
    """The batches from step `first` on, made by one thread or by `workers` processes."""

    def __init__(self, batches: Batches, first: int, workers: int) -> None:
        loader = DataLoader(
            _Deliveries(batches),
            batch_size=None,
            sampler=range(first, sys.maxsize),
            num_workers=max(workers, 0),
            worker_init_fn=_leave_stopping_to_the_run,
            generator=torch.Generator(),  # or it would draw from the one that each step seeds
        )
        # Workers are started from this thread too: forking one that has used OpenMP can hang.
        self._thread = ThreadPoolExecutor(1)
        self._stream = self._thread.submit(iter, loader).result()
        self._coming = self._thread.submit(next, self._stream)

    def take(self) -> tuple[Batch, list[str]]:
        """The next batch, and warnings of the bad files that were met in making it."""
        batch, warnings = self._coming.result()
        if batch is None:
            raise SkeletailError(warnings[0])
        self._coming = self._thread.submit(next, self._stream)
        return batch, warnings

    def close(self) -> None:
        self._thread.shutdown()
        del self._stream  # which ends the workers


class _Deliveries(Dataset[tuple[Batch | None, list[str]]]):
    """Messages travel with the batch, since a worker's exception comes back with a traceback."""

    def __init__(self, batches: Batches) -> None:
        self.batches = batches

    def __getitem__(self, step: int) -> tuple[Batch | None, list[str]]:
        try:
            return self.batches[step], self.batches.corpus.take_warnings()
        except SkeletailError as error:
            return None, [f"{error}. The last checkpoint stands; mend that, then use --resume"]


def _leave_stopping_to_the_run(worker: int) -> None:
    """Terminals and schedulers signal a whole group, and a dead worker would abort the save."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
