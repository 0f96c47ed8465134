"""Keeps the previews' clouds in step with the draft's data and with the selected run."""

from functools import partial

from skeletail.core.data.corpus import Corpus
from skeletail.core.data.simulate import ScanMix
from skeletail.core.training.events import Noted
from skeletail.viewer.jobs.runner import Runner
from skeletail.viewer.state.activity import Lane
from skeletail.viewer.training.samples import Sample, open_corpus, training_pair, validation_sample
from skeletail.viewer.training.state import TrainingState


class Sampler:
    def __init__(self, state: TrainingState, runner: Runner) -> None:
        self._state, self._runner = state, runner
        self._corpus: Corpus | None = None
        self._data: object = None
        self._moment: tuple[object, int | None] | None = None
        self._number = 0
        state.changed.connect(self._follow_data)
        state.changed.connect(self._follow_run)

    def another_pair(self) -> None:
        if corpus := self._corpus:
            draft, number = self._state.draft, self._number
            mix, self._number = ScanMix() if draft.problem else draft.settings.mix, number + 1
            show = partial(setattr, self._state, "pair")
            self._runner.start(
                Lane.OPEN, "Scanning", lambda _: training_pair(corpus, mix, number), show, show
            )

    def _follow_data(self) -> None:
        state, draft = self._state, self._state.draft
        data = draft.dataset, draft.values.get("up", "auto")
        if data != self._data:
            self._data, self._corpus, self._number = data, None, 0
            state.pair, state.findings = "Reading the shapes…", ()
            work = partial(open_corpus, *data)
            self._runner.start(Lane.OPEN, "Reading the shapes", work, self._opened, self._refused)

    def _opened(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._state.findings = (
            *(Noted(note, warning=False) for note in corpus.notes),
            *(Noted(warning, warning=True) for warning in corpus.warnings),
        )
        self.another_pair()

    def _refused(self, message: str) -> None:
        with self._state.changed.held():
            self._state.pair, self._state.findings = message, (Noted(message, warning=True),)

    def _follow_run(self) -> None:
        state, history = self._state, self._state.history
        moment = state.selected, history.saved if history else None
        if moment == self._moment:
            return
        before, self._moment = self._moment, moment
        if history is None or before is None or before[0] != state.selected:
            state.validation = "A held-out scan shows here as the model learns to complete it."
        self._runner.cancel(Lane.MEASURE)
        if history and history.has_weights:
            self._runner.start(
                Lane.MEASURE,
                "",
                lambda _: validation_sample(history.folder),
                self._show,
                self._show,
            )

    def _show(self, sample: Sample | str) -> None:
        self._state.validation = sample
