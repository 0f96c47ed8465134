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
from skeletail.core.training.team import Team, join_team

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
    with join_team(choose_device(device)) as team:
        trainer = Trainer(settings, budget, run, team, resume)
        if not team.leads:
            for _ in trainer.steps(should_stop):
                pass
            return
        with run.locked():
            if not resume:
                run.require_empty()  # another run may have come and gone while the data loaded
            run.write_settings(settings, budget)
            for event in trainer.events(should_stop):
                run.log(event)
                yield event


class Trainer:
    def __init__(
        self, settings: Settings, budget: Budget, run: Run, team: Team, resume: bool
    ) -> None:
        if settings.hyper.batch % team.size:
            raise SkeletailError(f"batch must be a multiple of the {team.size} processes")
        self.settings, self.budget, self.run, self.team = settings, budget, run, team
        self.recipe = RECIPES[settings.architecture]
        self.corpus = Corpus(settings.dataset, settings.hyper.procedural, settings.seed)
        torch.manual_seed(settings.seed)
        self.network = architecture(settings.architecture)(settings.config).to(team.device)
        self.optimiser = Optimiser(self.network, settings.hyper)
        self.state = (
            run.restore(self.network, self.optimiser) if resume else None
        ) or self._start()
        if self.state.data != self.corpus.fingerprint:
            raise SkeletailError(f"{run.folder}: was trained on other data, and cannot resume")

    def events(self, should_stop: Callable[[], bool]) -> Iterator[Event]:
        """Take the steps, and report, validate and save between them."""
        state, recent = self.state, defaultdict(list)
        size = sum(weight.numel() for weight in self.network.parameters())
        yield Started(self.settings.architecture, size, str(self.team.device), state.step)
        yield self._save()
        reported = saved = validated = state.seconds
        tenth = int(10 * self._done())
        for losses in self.steps(should_stop):
            for name, value in losses.items():
                recent[name].append(value)
            if state.seconds - reported >= REPORT_SECONDS or self._done() >= 1:
                yield self._progress(recent, state.seconds - reported)
                reported, recent = state.seconds, defaultdict(list)
            if state.seconds - saved >= SAVE_SECONDS:
                yield self._save()
                saved = state.seconds
            due = int(10 * self._done()) > tenth and state.seconds - validated >= VALIDATE_SECONDS
            if due or self._done() >= 1:
                yield from self._validate()
                validated, tenth = state.seconds, int(10 * self._done())
        yield self._save()
        yield Ended(state.step, state.seconds, self._done() >= 1)

    def steps(self, should_stop: Callable[[], bool]) -> Iterator[dict[str, float]]:
        """Train, yielding each step's losses. All of a team stop at the same step."""
        batches, state, team = self._batches(), self.state, self.team
        # Seconds of the last step, on the clock and on the processor, and the wish to stop.
        own = [0.0, 0.0, 0.0]
        while self._done() < 1:
            start, own[2] = np.array([time.perf_counter(), time.process_time()]), should_stop()
            losses = self._backward(next(batches))
            figures = torch.stack(list(losses.values())).detach()
            figures = torch.cat([figures, figures.new_tensor(own)])
            *means, seconds, busy, stop = team.average(self.optimiser.parameters, figures)
            if not self.optimiser.step(self._rate()):
                raise SkeletailError(
                    f"{self.run.folder}: the loss stopped being finite at step {state.step}; the "
                    "last checkpoint stands. Start a new run with a lower --set rate=R"
                )
            own[:2] = [time.perf_counter(), time.process_time()] - start
            if team.size == 1:
                seconds, busy = own[:2]  # with no one to agree with, the clock need not lag a step
            state.step += 1
            state.seconds += seconds
            state.core_seconds += busy * team.size
            yield dict(zip(losses, means, strict=True))
            if stop:
                return

    def _start(self) -> RunState:
        if self.settings.init is None:
            return RunState(data=self.corpus.fingerprint)
        start = load_model(self.settings.init, "cpu")
        try:
            self.network.load_state_dict(start.network.state_dict())
        except RuntimeError as error:
            raise SkeletailError(f"{start.info.path}: does not fit these settings") from error
        return RunState(data=self.corpus.fingerprint, earlier=start.info.card)

    def _done(self) -> float:
        return min(self.budget.share(self.state.step, self.state.seconds), 1)

    def _rate(self) -> float:
        return learning_rate(self.settings.hyper, self.state.step, self._done())

    def _batches(self) -> Iterator[Batch]:
        # A GPU outruns one core's scanning; on a CPU the cores are better spent on the network.
        team, spare = self.team, (os.cpu_count() or 1) // self.team.size - 1
        loader = DataLoader(
            Batches(
                self.corpus, self.settings, range(team.rank, self.settings.hyper.batch, team.size)
            ),
            batch_size=None,
            sampler=range(self.state.step, sys.maxsize),
            num_workers=0 if team.device.type == "cpu" else min(max(spare, 0), 14),
            pin_memory=team.device.type == "cuda",
        )
        return iter(loader)

    def _backward(self, batch: Batch) -> dict[str, torch.Tensor]:
        # Seeding each step lets a resumed run go on exactly as an unbroken one would.
        seed = np.random.SeedSequence([self.settings.seed, self.state.step, self.team.rank])
        torch.manual_seed(int(seed.generate_state(1)[0]))
        try:
            batch = batch.to(self.team.device)
            losses = self.recipe.losses(self.network, batch, self.settings.hyper, self._done())
            torch.stack(list(losses.values())).sum().backward()
        except (torch.OutOfMemoryError, MemoryError) as error:
            raise SkeletailError(
                f"{self.run.folder}: out of memory; start a new run with a smaller --set batch=N"
            ) from error
        return losses

    def _progress(self, recent: dict[str, list[float]], seconds: float) -> Progress:
        samples = len(next(iter(recent.values()))) * self.settings.hyper.batch
        losses = {name: float(np.mean(values)) for name, values in recent.items()}
        state, speed = self.state, samples / seconds if seconds else 0.0
        return Progress(state.step, state.seconds, self._done(), self._rate(), speed, losses)

    def _validate(self) -> Iterator[Validated]:
        self.network.eval()
        with torch.no_grad():
            rows = [
                self.recipe.validate(self.network, batch.to(self.team.device))
                for batch in validation_batches(self.corpus.validation())
            ]
        self.network.train()
        if rows:
            scores = {name: float(np.mean([row[name] for row in rows])) for name in rows[0]}
            self.state.validation = scores
            yield Validated(self.state.step, scores)

    def _save(self) -> Saved:
        card = make_card(self.settings, self.state, self.corpus.credit, self.team)
        self.run.save(self.network, self.optimiser, self.state, card)
        return Saved(self.state.step)
