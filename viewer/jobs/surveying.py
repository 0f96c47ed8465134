"""Grades every listed scan under each model in use, one scan at a time, and keeps only grades."""

from functools import partial
from itertools import chain

from skeletail.core.errors import SkeletailError
from skeletail.viewer.jobs.fulfilling import fulfil
from skeletail.viewer.jobs.opening import Loaded
from skeletail.viewer.jobs.runner import Progress, Runner
from skeletail.viewer.state.activity import Lane
from skeletail.viewer.state.document import Draft, Options, Request, Stopped
from skeletail.viewer.state.measurement import Grade, Measurement, Yardstick
from skeletail.viewer.state.pose import CANONICAL
from skeletail.viewer.state.result import Shape
from skeletail.viewer.state.sources import Source
from skeletail.viewer.state.workspace import Workspace


class Surveyor:
    def __init__(self, workspace: Workspace, runner: Runner) -> None:
        self._workspace, self._runner = workspace, runner
        self._reached = 0
        workspace.changed.connect(self._follow)

    def toggle(self) -> None:
        """Start, with another try at those that failed; or stop."""
        workspace = self._workspace
        with workspace.changed.held():
            if not workspace.is_surveying:
                workspace.grades.forget_if(lambda _, grade: isinstance(grade, Stopped))
                self._reached = 0
            workspace.is_surveying = not workspace.is_surveying

    def _follow(self) -> None:
        workspace = self._workspace
        if not workspace.is_surveying:
            self._runner.cancel(Lane.SURVEY)
            return
        if workspace.activities.keys() & {Lane.SURVEY, Lane.COMPLETE}:  # the scan on show first
            return
        contest, sources = workspace.contest, workspace.scans.sources
        # Onwards; then from the top, for those that were sorted past or have a new model.
        for place in chain(range(self._reached, len(sources)), range(len(sources))):
            known = workspace.grades.of(sources[place])
            if lacking := [each for each in contest if each not in known]:
                self._reached = place
                self._start(
                    f"Scoring scan {place + 1:,} of {len(sources):,}", sources[place], lacking
                )
                return
        workspace.is_surveying = False

    def _start(self, title: str, source: Source, contest: list[Options]) -> None:
        workspace = self._workspace
        basis = workspace.grades.basis(source)
        document, bookmark = workspace.scans.loaded(source), workspace.scans.bookmarks.get(source)
        draft, reference = document.draft if document else None, basis[0]

        def work(progress: Progress) -> list[Grade | Stopped]:
            present = draft
            if present is None:
                loaded = Loaded.of(source, source.read(), bookmark)
                present = loaded.draft or loaded.original
            truth = Shape(reference.read().points) if reference else None
            return _grades(present, truth, contest, partial(_quietly, progress))

        def done(grades: list[Grade | Stopped]) -> None:
            workspace.grades.record(source, basis, dict(zip(contest, grades, strict=True)))

        self._runner.start(
            Lane.SURVEY, title, work, done, lambda reason: done([Stopped(reason)] * len(contest))
        )


def _quietly(progress: Progress, step: str) -> None:
    """Lets the job be cancelled, without a flicker of steps in the status bar."""
    progress("")


def _grades(
    draft: Draft, reference: Shape | None, contest: list[Options], progress: Progress
) -> list[Grade | Stopped]:
    if draft.is_undecided:
        raise SkeletailError(f"It holds {draft.scan.inspection.reason}: open it to isolate one.")
    yardstick = Yardstick(draft.scan, reference, draft.up == CANONICAL)
    grades: list[Grade | Stopped] = []
    placed = None
    for options in contest:
        try:
            result = fulfil(Request(draft, options), placed, progress)
        except SkeletailError as error:
            grades.append(Stopped(str(error)))
        else:
            placed = result.only
            grades.append(Measurement(result, yardstick).grade)
    return grades
