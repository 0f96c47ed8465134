"""What the leading process does between steps: reporting, validating, saving and pausing."""

import time
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from functools import cached_property

import numpy as np

from skeletail.core.errors import SkeletailError
from skeletail.core.models.catalog import describe
from skeletail.core.models.weights import save_weights
from skeletail.core.training import layout
from skeletail.core.training.batches import Batch, validation_batches
from skeletail.core.training.card import make_card
from skeletail.core.training.events import (
    Continued,
    Ended,
    Event,
    Noted,
    Paused,
    Progress,
    Saved,
    Started,
    Validated,
)
from skeletail.core.training.optimiser import learning_rate
from skeletail.core.training.trainer import Step, Trainer
from skeletail.core.training.validation import error_of, preview, validate

SAVE_SECONDS = 30
REPORT_SECONDS = 2
# Validation comes at each tenth of a run, but within these bounds on the time between.
VALIDATE_SECONDS = (10, 600)
# Training goes on for at least so many times as long as the last validation took.
_TRAINING_PER_VALIDATION = 10


class Keeper:
    def __init__(
        self, trainer: Trainer, should_stop: Callable[[], bool], should_pause: Callable[[], bool]
    ) -> None:
        self._trainer, self._run, self._state = trainer, trainer.run, trainer.state
        self._asks_to_stop, self._should_pause = should_stop, should_pause
        self._is_stopping = False
        self._recent: list[Step] = []
        self._warned: set[str] = set()
        self._saved_at = self._validated_at = self._state.seconds
        self._tenth, self._validation_took = int(10 * trainer.done), 0.0
        self._least_error = np.inf
        with suppress(SkeletailError, KeyError, TypeError):
            card = describe(self._run.folder / layout.BEST).card
            self._least_error = error_of(card["scores"]["validation"])

    def events(self, workers: int | None) -> Generator[Event]:
        trainer, state = self._trainer, self._state
        size = sum(weight.numel() for weight in trainer.learner.network.parameters())
        yield Started(trainer.settings.architecture, size, str(trainer.team.device), state.step)
        yield from (Noted(note, warning=False) for note in trainer.corpus.notes)
        yield from self._warn(trainer.corpus.take_warnings())
        yield self._save()
        if state.earlier and state.validated < 0:  # the scores to improve on
            yield from self._validate(self._should_stop)
        with closing(trainer.steps(self._should_stop, workers)) as steps:
            for step in steps:
                yield from self._after(step)
        yield from self._report()
        if trainer.done >= 1 and state.validated < state.step:
            yield from self._validate(lambda: False)
        yield self._save()
        yield Ended(
            state.step, state.seconds, trainer.done >= 1, _share(state.waited, state.seconds)
        )

    def _should_stop(self) -> bool:
        self._is_stopping = self._is_stopping or self._asks_to_stop()
        return self._is_stopping

    def _after(self, step: Step) -> Iterator[Event]:
        yield from self._warn(step.warnings)
        self._recent.append(step)
        trainer, state = self._trainer, self._state
        coming = trainer.learner.recipe.phase(trainer.settings.config, trainer.done)
        if coming != step.phase or sum(each.seconds for each in self._recent) >= REPORT_SECONDS:
            yield from self._report()
        if trainer.done >= 1 or self._is_stopping:
            return
        if self._is_validation_due():
            yield self._save()  # validation may be long, and is not to delay a checkpoint
            yield from self._validate(self._should_stop)
        elif state.seconds - self._saved_at >= SAVE_SECONDS:
            yield self._save()
        if self._should_pause():
            yield from self._pause()

    def _pause(self) -> Iterator[Event]:
        yield from self._report()
        yield self._save()
        yield Paused(self._state.step)
        while self._should_pause() and not self._should_stop():
            time.sleep(0.05)
        yield Continued(self._state.step)

    def _warn(self, warnings: list[str]) -> Iterator[Noted]:
        for warning in warnings:
            if warning not in self._warned:
                self._warned.add(warning)
                yield Noted(warning, warning=True)

    def _report(self) -> Iterator[Progress]:
        trainer, state, steps, self._recent = self._trainer, self._state, self._recent, []
        if not steps:
            return
        terms = defaultdict(list)
        for step in steps:
            for name, value in step.losses.items():
                terms[name].append(value)
        seconds, hyper = sum(step.seconds for step in steps), trainer.settings.hyper
        yield Progress(
            state.step,
            state.seconds,
            trainer.done,
            learning_rate(hyper, state.step, trainer.done),
            _share(len(steps) * hyper.batch, seconds),
            {name: float(np.mean(values)) for name, values in terms.items()},
            steps[-1].phase,
            _share(sum(step.waited for step in steps), seconds),
            state.seconds * (1 - trainer.done) / (trainer.done or 1),
        )

    def _is_validation_due(self) -> bool:
        since, (soonest, latest) = self._state.seconds - self._validated_at, VALIDATE_SECONDS
        if since < max(soonest, _TRAINING_PER_VALIDATION * self._validation_took):
            return False
        return since >= latest or int(10 * self._trainer.done) > self._tenth

    @cached_property
    def _held_out(self) -> list[Batch]:
        most = self._trainer.settings.hyper.validation_scans
        return validation_batches(self._trainer.corpus.validation(most))

    def _validate(self, cancelled: Callable[[], bool]) -> Iterator[Validated]:
        state, batches, start = self._state, self._held_out, time.perf_counter()
        scores = validate(self._trainer.learner, batches, cancelled)
        self._validation_took = time.perf_counter() - start
        self._validated_at, self._tenth = state.seconds, int(10 * self._trainer.done)
        if not scores:
            return
        if not np.isfinite(list(scores.values())).all():
            raise self._trainer.not_finite()
        state.validation, state.validated = scores, state.step
        if is_best := error_of(scores) < self._least_error:
            self._least_error = error_of(scores)
            self._write_weights(layout.BEST)
        yield Validated(state.step, scores, bool(is_best))

    def _save(self) -> Saved:
        learner, state = self._trainer.learner, self._state
        if not learner.is_finite():
            raise self._trainer.not_finite()
        self._run.write_checkpoint(learner.parts(), state)
        self._saved_at = state.seconds
        if state.step or state.earlier:  # an untrained network is no model
            self._write_weights(layout.LATEST)
            if self._held_out and (clouds := preview(learner, self._held_out[0])):
                self._run.write_preview(clouds, state.step)
        return Saved(state.step)

    def _write_weights(self, name: str) -> None:
        trainer, learner = self._trainer, self._trainer.learner
        card = make_card(trainer.settings, self._state, trainer.corpus.credit, trainer.team)
        with self._run.writing():
            save_weights(learner.network, card, self._run.folder / name, learner.placer)


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
