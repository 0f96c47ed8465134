"""The training loop, for every architecture and device."""

import os
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import torch
from torch.utils.data import DataLoader

from skeletail.core.data.corpus import Corpus
from skeletail.core.errors import SkeletailError
from skeletail.core.models.registry import architecture
from skeletail.core.models.weights import choose_device, load_model
from skeletail.core.training.batches import Batch, Batches, validation_batches
from skeletail.core.training.card import make_card
from skeletail.core.training.events import Ended, Event, Progress, Saved, Started, Validated
from skeletail.core.training.optimiser import Optimiser, learning_rate
from skeletail.core.training.recipes import RECIPES
from skeletail.core.training.run import Run, RunState
from skeletail.core.training.settings import Budget, Settings

SAVE_SECONDS = 30
REPORT_SECONDS = 2
# Validation comes at each tenth of a run, unless that is sooner than this.
VALIDATE_SECONDS = 120


def train(
    settings: Settings,
    budget: Budget,
    folder: Path,
    *,
    resume: bool = False,
    device: str = "auto",
    should_stop: Callable[[], bool] = lambda: False,
) -> Iterator[Event]:
    """Train into a run folder until the budget is spent or `should_stop`, yielding events."""
    run = Run(folder)
    if not resume:
        run.require_empty()
    trainer = Trainer(settings, budget, run, choose_device(device))
    with run.locked():
        if resume:
            trainer.restore()
        else:
            run.require_empty()  # another run may have come and gone while the data loaded
        run.write_settings(settings, budget)
        try:
            for event in trainer.events(should_stop):
                run.log(event)
                yield event
        except (torch.OutOfMemoryError, MemoryError) as error:
            raise SkeletailError(
                f"{folder}: out of memory; start a new run with a smaller --set batch=N"
            ) from error


class Trainer:
    def __init__(self, settings: Settings, budget: Budget, run: Run, device: torch.device) -> None:
        self.settings, self.budget, self.run, self.device = settings, budget, run, device
        self.recipe = RECIPES[settings.architecture]
        self.corpus = Corpus(settings.dataset, settings.hyper.procedural, settings.seed)
        self.state = RunState(data=self.corpus.fingerprint)
        torch.manual_seed(settings.seed)
        self.network = architecture(settings.architecture)(settings.config).to(device)
        self.optimiser = Optimiser(self.network, settings.hyper)
        if not run.exists():
            self._warm_start()

    def restore(self) -> None:
        state = self.run.restore(self.network, self.optimiser)
        if state is None:
            self._warm_start()
        elif state.data != self.corpus.fingerprint:
            raise SkeletailError(f"{self.run.folder}: was trained on other data, and cannot resume")
        else:
            self.state = state

    def events(self, should_stop: Callable[[], bool]) -> Iterator[Event]:
        state = self.state
        size = sum(weight.numel() for weight in self.network.parameters())
        yield Started(self.settings.architecture, size, str(self.device), state.step)
        yield self._save()
        batches, recent = self._batches(), defaultdict(list)
        reported = saved = validated = state.seconds
        tenth = int(10 * self._done())
        while self._done() < 1 and not should_stop():
            start = time.perf_counter()
            for name, value in self._step(next(batches)).items():
                recent[name].append(value)
            state.seconds += time.perf_counter() - start
            if state.seconds - reported >= REPORT_SECONDS or self._done() >= 1:
                yield self._progress(recent, state.seconds - reported)
                reported, recent = state.seconds, defaultdict(list)
            due = int(10 * self._done()) > tenth and state.seconds - validated >= VALIDATE_SECONDS
            if due or self._done() >= 1:
                yield from self._validate()
                validated, tenth = state.seconds, int(10 * self._done())
            if state.seconds - saved >= SAVE_SECONDS:
                yield self._save()
                saved = state.seconds
        yield self._save()
        yield Ended(state.step, state.seconds, self._done() >= 1)

    def _warm_start(self) -> None:
        if self.settings.init is None:
            return
        start = load_model(self.settings.init, "cpu")
        try:
            self.network.load_state_dict(start.network.state_dict())
        except RuntimeError as error:
            raise SkeletailError(f"{start.info.path}: does not fit these settings") from error
        self.state.earlier = start.info.card

    def _done(self) -> float:
        return min(self.budget.share(self.state.step, self.state.seconds), 1)

    def _rate(self) -> float:
        return learning_rate(self.settings.hyper, self.state.step, self._done())

    def _batches(self) -> Iterator[Batch]:
        # A GPU outruns one core's scanning; on a CPU the cores are better spent on the network.
        workers = 0 if self.device.type == "cpu" else min((os.cpu_count() or 1) - 1, 14)
        loader = DataLoader(
            Batches(self.corpus, self.settings),
            batch_size=None,
            sampler=range(self.state.step, sys.maxsize),
            num_workers=workers,
            pin_memory=self.device.type == "cuda",
        )
        return iter(loader)

    def _step(self, batch: Batch) -> dict[str, float]:
        # Seeding each step lets a resumed run go on exactly as an unbroken one would.
        seed = np.random.SeedSequence([self.settings.seed, self.state.step]).generate_state(1)
        torch.manual_seed(int(seed[0]))
        losses = self.recipe.losses(
            self.network, batch.to(self.device), self.settings.hyper, self._done()
        )
        terms = torch.stack(list(losses.values()))
        terms.sum().backward()
        if not self.optimiser.step(self._rate()):
            raise SkeletailError(
                f"{self.run.folder}: the loss stopped being finite at step {self.state.step}; the "
                "last checkpoint stands. Start a new run with a lower --set rate=R"
            )
        self.state.step += 1
        return dict(zip(losses, terms.tolist(), strict=True))

    def _progress(self, recent: dict[str, list[float]], seconds: float) -> Progress:
        samples = len(next(iter(recent.values()))) * self.settings.hyper.batch
        losses = {name: float(np.mean(values)) for name, values in recent.items()}
        state = self.state
        return Progress(
            state.step, state.seconds, self._done(), self._rate(), samples / seconds, losses
        )

    def _validate(self) -> Iterator[Validated]:
        self.network.eval()
        with torch.no_grad():
            rows = [
                self.recipe.validate(self.network, batch.to(self.device))
                for batch in validation_batches(self.corpus.validation())
            ]
        self.network.train()
        if rows:
            scores = {name: float(np.mean([row[name] for row in rows])) for name in rows[0]}
            self.state.validation = scores
            yield Validated(self.state.step, scores)

    def _save(self) -> Saved:
        card = make_card(self.settings, self.state, self.corpus.credit, self.device)
        self.run.save(self.network, self.optimiser, self.state, card)
        return Saved(self.state.step)
