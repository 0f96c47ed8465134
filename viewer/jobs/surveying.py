"""Grades every listed scan under each model in use, one scan at a time, and keeps only grades."""

from functools import partial

from skeletail.core.errors import SkeletailError
from skeletail.viewer.jobs.completing import fulfil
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
        workspace.changed.connect(self._follow)

    def toggle(self) -> None:
        """Start, with another try at those that failed; or stop."""
        workspace = self._workspace
        with workspace.changed.held():
            if not workspace.is_surveying:
                workspace.forget_grades(lambda key: isinstance(workspace.grades[key], Stopped))
            workspace.is_surveying = not workspace.is_surveying

    def _follow(self) -> None:
        workspace = self._workspace
        if not workspace.is_surveying:
            self._runner.cancel(Lane.SURVEY)
            return
        if workspace.activities.keys() & {Lane.SURVEY, Lane.COMPLETE}:  # the scan on show first
            return
        contest = workspace.contest
        for number, source in enumerate(workspace.sources, 1):
            if lacking := [each for each in contest if not workspace.grade(source, each)]:
                self._start(f"Scoring scan {number} of {len(workspace.sources)}", source, lacking)
                return
        workspace.is_surveying = False

    def _start(self, title: str, source: Source, contest: list[Options]) -> None:
        workspace = self._workspace
        keys = [workspace.grade_key(source, options) for options in contest]
        document, bookmark = workspace.loaded(source), workspace.bookmarks.get(source)
        draft, reference = document.draft if document else None, keys[0][1]

        def work(progress: Progress) -> list[Grade | Stopped]:
            present = draft
            if present is None:
                loaded = Loaded.of(source, source.read(), bookmark)
                present = loaded.draft or loaded.original
            truth = Shape(reference.read().points) if reference else None
            return _grades(present, truth, contest, partial(_quietly, progress))

        def done(grades: list[Grade | Stopped]) -> None:
            workspace.grades = workspace.grades | dict(zip(keys, grades, strict=True))

        self._runner.start(
            Lane.SURVEY, title, work, done, lambda reason: done([Stopped(reason)] * len(keys))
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
