"""A training run from start to end, for every architecture and device."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import torch

from skeletail.core.data.corpus import Corpus
from skeletail.core.errors import SkeletailError
from skeletail.core.models.weights import choose_device
from skeletail.core.training.events import Event, Failed
from skeletail.core.training.keeper import Keeper
from skeletail.core.training.run import Run
from skeletail.core.training.settings import Budget, Settings
from skeletail.core.training.sources import Reading, open_source
from skeletail.core.training.team import join_team
from skeletail.core.training.trainer import Trainer

_OUT_OF_MEMORY = ("allocate memory", "not enough memory", "out of memory")


def train(
    settings: Settings,
    budget: Budget,
    folder: Path,
    *,
    resume: bool = False,
    device: str = "auto",
    workers: int | None = None,
    should_stop: Callable[[], bool] = lambda: False,
    should_pause: Callable[[], bool] = lambda: False,
    reading: Reading = lambda done, total: None,
) -> Iterator[Event]:
    """Train into a run folder until the budget is spent or `should_stop`, yielding events.

    Args:
        workers: processes that make batches; by default none on a CPU, where a thread does.
        should_pause: the run saves, and waits for as long as this is true.
        reading: told of the files read before training starts; what it raises cancels the run.
    """
    run = Run(folder)
    if not resume:
        run.require_empty()
    with join_team(choose_device(device)) as team, _explaining_memory(folder):
        dataset = settings.dataset
        source = open_source(dataset, settings.hyper.up, reading) if dataset else None
        corpus = Corpus(source, settings.hyper.procedural, settings.seed)
        if not team.leads:
            for _ in Trainer(settings, budget, corpus, run, team).steps(should_stop, workers):
                pass
            return
        with run.locked():
            if not resume:
                run.require_empty()  # another run may have come and gone while the data loaded
            trainer = Trainer(settings, budget, corpus, run, team)
            run.begin(settings, budget)
            yield from _logged(Keeper(trainer, should_stop, should_pause).events(workers), run)


def _logged(events: Generator[Event], run: Run) -> Iterator[Event]:
    try:
        with closing(events), _explaining_memory(run.folder):
            for event in events:
                run.log(event)
                yield event
    except SkeletailError as error:
        with suppress(SkeletailError):
            run.log(Failed(str(error)))
        raise


@contextmanager
def _explaining_memory(folder: Path) -> Iterator[None]:
    try:
        yield
    except (RuntimeError, MemoryError) as error:
        # Only CUDA's allocator has an exception of its own.
        known = isinstance(error, torch.OutOfMemoryError | MemoryError)
        if not known and not any(words in str(error) for words in _OUT_OF_MEMORY):
            raise
        raise SkeletailError(
            f"{folder}: out of memory; the last checkpoint stands. Close other programs and go on "
            "with --resume, or start a new run with a smaller --set batch=N"
        ) from error
