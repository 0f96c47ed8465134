"""The steps of training, as every process of a team takes them."""

import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass

import numpy as np
import torch

from skeletail.core.data.corpus import Corpus
from skeletail.core.errors import SkeletailError
from skeletail.core.training.batches import Batches
from skeletail.core.training.feed import Feed, usual_workers
from skeletail.core.training.learner import Learner
from skeletail.core.training.run import Run, RunState
from skeletail.core.training.settings import Budget, Settings
from skeletail.core.training.team import Team


@dataclass(frozen=True)
class Step:
    """What one step did. `warnings` name the bad files that its batch met."""

    losses: dict[str, float]
    phase: str
    seconds: float
    waited: float
    warnings: list[str]


class Trainer:
    """Goes on from the run's checkpoint if it has one."""

    def __init__(
        self, settings: Settings, budget: Budget, corpus: Corpus, run: Run, team: Team
    ) -> None:
        if settings.hyper.batch % team.size:
            raise SkeletailError(f"batch must be a multiple of the {team.size} processes")
        self.settings, self.budget, self.corpus = settings, budget, corpus
        self.run, self.team = run, team
        # Seconds of the last step: on the clock, on the processor, and waiting for data.
        self._last = [0.0, 0.0, 0.0]
        self.learner = learner = Learner(settings, team.device)
        if run.has_begun():
            with run.checkpoint() as (parts, self.state):
                learner.restore(parts, self.state.placer)
        else:
            self.state = RunState(data=corpus.fingerprint, earlier=learner.start())
            self.state.placer = learner.placer_config
        if self.state.data != corpus.fingerprint:
            raise SkeletailError(
                f"{run.folder}: was trained on other data, and cannot resume; to go on with "
                f"these, start a new run with --init {run.folder}"
            )
        if not team.agrees(f"{self.state.step} {corpus.fingerprint} {settings.values()}"):
            raise SkeletailError("every machine must see the same data, settings and run folder")

    @property
    def done(self) -> float:
        return min(self.budget.share(self.state.step, self.state.seconds), 1)

    def steps(self, should_stop: Callable[[], bool], workers: int | None = None) -> Generator[Step]:
        """Train until the budget is spent. All of a team stop at the same step."""
        settings, team, learner, state = self.settings, self.team, self.learner, self.state
        places = range(team.rank, settings.hyper.batch, team.size)
        workers = usual_workers(team) if workers is None else workers
        stop = False
        while self.done < 1 and not stop:
            batches = Batches(self.corpus, settings, places, learner.settled)
            with closing(Feed(batches, state.step, workers)) as feed:
                is_stale = False
                while self.done < 1 and not stop and not is_stale:
                    step, stop = self._step(feed, should_stop())
                    is_stale = learner.settle(state.step)
                    yield step

    def not_finite(self) -> SkeletailError:
        return SkeletailError(
            f"{self.run.folder}: the loss stopped being finite at step {self.state.step}; the "
            "last checkpoint stands. Start a new run with a lower --set rate=R"
        )

    def _step(self, feed: Feed, stop: bool) -> tuple[Step, bool]:
        state, team, learner, done = self.state, self.team, self.learner, self.done
        start, processor = time.perf_counter(), time.process_time()
        batch, warnings = feed.take()
        waited = time.perf_counter() - start

        # Seeding each step lets a resumed run go on exactly as an unbroken one would.
        seed = np.random.SeedSequence([self.settings.seed, state.step, team.rank])
        torch.manual_seed(int(seed.generate_state(1)[0]))
        losses = learner.backward(batch.to(team.device), done)
        figures = torch.stack(list(losses.values())).detach()
        figures = torch.cat([figures, figures.new_tensor([*self._last, stop])])
        gradients = [weight.grad for weight in learner.parameters if weight.grad is not None]
        team.average([*gradients, *learner.statistics, figures])
        *means, seconds, busy, agreed_wait, stopping = figures.tolist()
        if not (np.isfinite(means).all() and learner.step(state.step, done)):
            raise self.not_finite()

        self._last = [time.perf_counter() - start, time.process_time() - processor, waited]
        # A team's clock lags a step, so that all agree on it.
        seconds, busy, waited = self._last if team.size == 1 else (seconds, busy, agreed_wait)
        state.step += 1
        state.seconds += seconds
        state.core_seconds += busy * team.size
        state.waited += waited
        phase = learner.recipe.phase(self.settings.config, done)
        terms = dict(zip(losses, means, strict=True))
        return Step(terms, phase, seconds, waited, warnings), stopping > 0
