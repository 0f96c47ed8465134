"""Reads a scan's companions: its reference, and other tools' results."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from skeletail.core.limits import check_scan
from skeletail.viewer.jobs.questions import Ask, Question, read_or_ask
from skeletail.viewer.jobs.runner import Runner
from skeletail.viewer.state.activity import Lane
from skeletail.viewer.state.camera import SQUARE_ROOM
from skeletail.viewer.state.comparison import MAX_IMPORTS, Show
from skeletail.viewer.state.document import Document
from skeletail.viewer.state.modes import Tab
from skeletail.viewer.state.result import Shape
from skeletail.viewer.state.sources import Source
from skeletail.viewer.state.workspace import Workspace


class Attacher:
    """A file becomes a companion only once it has been read, so a bad one displaces nothing."""

    def __init__(self, workspace: Workspace, runner: Runner, ask: Ask) -> None:
        self._workspace, self._runner, self._ask = workspace, runner, ask
        workspace.changed.connect(self._follow)

    def set_reference(self, reference: Source) -> None:
        workspace = self._workspace

        def attach(document: Document, source: Source) -> None:
            workspace.scans.accompany(document.source, reference=source)
            workspace.show_in_panes(Show.ERROR)
            workspace.tab = Tab.MODELS

        self._attach(reference, attach)

    def add_results(self, results: Sequence[Source]) -> None:
        workspace = self._workspace
        if not (results and workspace.document):
            return
        if len(workspace.companions.imports) >= MAX_IMPORTS:
            workspace.fail(f"A scan takes up to {MAX_IMPORTS} results of other tools.")
            return

        def attach(document: Document, source: Source) -> None:
            imports = workspace.scans.companions_of(document.source).imports
            workspace.scans.accompany(
                document.source, imports=tuple(dict.fromkeys([*imports, source]))
            )
            workspace.use(workspace.options.model, [each.model for each in workspace.contest])
            workspace.tab = Tab.MODELS
            if workspace.document is document:
                self.add_results(results[1:])

        self._attach(results[0], attach)

    def detach(self, companion: Source) -> None:
        if document := self._workspace.document:
            self._detach(document, companion)

    def _detach(self, document: Document, companion: Source) -> None:
        now = self._workspace.scans.attached_to(document.source)
        document.shapes.pop(companion, None)
        self._workspace.scans.accompany(
            document.source,
            reference=None if now.reference == companion else now.reference,
            imports=tuple(other for other in now.imports if other != companion),
        )

    def _attach(self, source: Source, attach: Callable[[Document, Source], None]) -> None:
        workspace, document = self._workspace, self._workspace.document
        if document is None:
            return

        def done(answer: Shape | Question) -> None:
            if isinstance(answer, Question):
                self._ask(answer, partial(self._attach, attach=attach))
            elif document.source in workspace.scans:
                document.shapes[source] = answer
                workspace.grades.forget(document.source)  # the file may have changed
                attach(document, source)

        workspace.notice = None
        workspace.inputs.add(source.path)
        self._runner.start(Lane.ATTACH, f"Reading {source.name}", lambda _: _shape(source), done)

    def _follow(self) -> None:
        """Read those that were found beside the scan, or named by a workspace file."""
        workspace, document = self._workspace, self._workspace.document
        if document is None or Lane.ATTACH in workspace.activities:
            return
        files = workspace.scans.companions_of(document.source).files
        source = next((each for each in files if each not in document.shapes), None)
        if source is None:
            return

        def done(answer: Shape | Question) -> None:
            if isinstance(answer, Question):
                failed(f"{source.path}: {answer.reason}")
            else:
                document.shapes[source] = answer
                if source == workspace.scans.companions_of(document.source).reference:
                    self._take_in(document, answer)

        def failed(message: str) -> None:
            self._detach(document, source)
            if (view := document.draft.viewpoint) and view.shape == source:
                document.edit("Restore the Original", document.original)
            workspace.fail(message)

        title = f"Reading {source.name}"
        self._runner.start(Lane.ATTACH, title, lambda _: _shape(source), done, failed)

    def _take_in(self, document: Document, reference: Shape) -> None:
        """Fit the whole true shape into a view that nobody has moved yet."""
        workspace, is_shown = self._workspace, self._workspace.document is document
        camera = workspace.camera if is_shown else document.camera
        if camera is document.first_view:
            both = np.concatenate([document.draft.scan.display.points, reference.dense.points])
            document.camera = camera.framing(both, SQUARE_ROOM)
            if is_shown:
                workspace.camera = document.camera


def _shape(source: Source) -> Shape | Question:
    cloud = read_or_ask(source)
    if isinstance(cloud, Question):
        return cloud
    check_scan(cloud)
    return Shape(cloud.points)
