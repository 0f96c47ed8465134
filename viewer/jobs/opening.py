"""The one loader of scans behind the menu, drops, samples and the command line."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from skeletail.assets import sample_scans
from skeletail.core.cloud import PointCloud
from skeletail.core.frame import Frame
from skeletail.core.placement.axes import direction
from skeletail.viewer.jobs.questions import Ask, Question, read_or_ask
from skeletail.viewer.jobs.runner import Progress, Runner
from skeletail.viewer.state.activity import Lane
from skeletail.viewer.state.bookmark import Bookmark
from skeletail.viewer.state.camera import Camera
from skeletail.viewer.state.document import Document, Draft
from skeletail.viewer.state.modes import Tab
from skeletail.viewer.state.notice import Notice
from skeletail.viewer.state.pose import CANONICAL
from skeletail.viewer.state.scan import Scan
from skeletail.viewer.state.sources import (
    Companions,
    Source,
    known_up,
    reference_beside,
    sources_of,
)
from skeletail.viewer.state.workspace import Workspace

OVER_A_SCENE = (10, 30)  # azimuth and elevation
FEW_FILES = 50  # the references of more are looked for in a worker


@dataclass(frozen=True)
class Loaded:
    """A scan as its file has it, and with its bookmark's edits, or None if they no longer fit."""

    source: Source
    original: Draft
    draft: Draft | None
    bookmark: Bookmark
    is_new: bool

    @classmethod
    def of(cls, source: Source, cloud: PointCloud, bookmark: Bookmark | None) -> "Loaded":
        """Slow enough to need a worker."""
        scan, up = Scan(cloud), known_up(source)
        original = Draft(scan, up, is_one_object=bool(up or reference_beside(source.path)))
        mark = bookmark or Bookmark(_first_view(source, original).framing(scan.display.points))
        draft = mark.edits.applied_to(scan) if mark.edits else original
        return cls(source, original, draft, mark, bookmark is None)

    def show_in(self, workspace: Workspace) -> None:
        document = Document(self.source, self.original, self.bookmark.camera, workspace.changed)
        document.first_view = document.camera if self.is_new else None
        if self.draft is None:
            said = f"{self.source.name} has changed since it was edited, so its edits are left out."
            workspace.notice = Notice(said, "warning")
        else:
            document.edit("Saved Edits", self.draft)
            document.saved, document.selection = self.draft, self.bookmark.selection
        workspace.show(document)


class Opener:
    """Lists files, and reads each when it is first shown."""

    def __init__(self, workspace: Workspace, runner: Runner, ask: Ask) -> None:
        self._workspace, self._runner, self._ask = workspace, runner, ask
        self._reading: Source | None = None

    @property
    def wanted(self) -> Source | None:
        """The scan that is on show, or about to be."""
        workspace = self._workspace
        if Lane.OPEN in workspace.activities and self._reading in workspace.scans:
            return self._reading
        return workspace.document.source if workspace.document else None

    def open(self, paths: Sequence[Path]) -> None:
        """Add files, and the scans of folders, to the list. Show the first that can be read."""
        paths = [path.absolute() for path in paths]
        if len(paths) <= FEW_FILES and not any(map(os.path.isdir, paths)):
            self.open_sources([Source(path) for path in paths])
            return

        def search(progress: Progress) -> dict[Source, Companions]:
            return {source: Companions.beside(source) for source in sources_of(paths)}

        def done(found: dict[Source, Companions]) -> None:
            self._workspace.remember(paths[0])
            self._workspace.tab = Tab.SCANS
            self._list(found, remember=False)

        self._runner.start(Lane.OPEN, "Looking for scans", search, done)

    def open_sources(self, sources: Sequence[Source]) -> None:
        self._list({source: Companions.beside(source) for source in sources}, remember=True)

    def show(self, source: Source) -> None:
        with self._workspace.changed.held():
            self._workspace.notice = None
            self._show_first([source])

    def step(self, by: int) -> None:
        """To the next or previous scan of the list."""
        scans, wanted = self._workspace.scans, self.wanted
        if scans.sources:
            place = scans.place_of(wanted) + by if wanted else 0
            self.show(scans.sources[place % len(scans.sources)])

    def close(self) -> None:
        """Take the scan on show off the list, and show its neighbour."""
        workspace = self._workspace
        if workspace.document is None:
            return
        with workspace.changed.held():
            if self._reading == workspace.document.source:  # or it would come back, unlisted
                self._runner.cancel(Lane.OPEN)
            place = workspace.scans.place_of(workspace.document.source)
            workspace.remove(workspace.document.source)
            workspace.notice = None
            sources = workspace.scans.sources
            self._show_first([*sources[place:], *reversed(sources[:place])])

    def close_all(self) -> None:
        workspace = self._workspace
        with workspace.changed.held():
            self._runner.cancel(Lane.OPEN)
            workspace.remove(*workspace.scans.sources)
            workspace.notice = workspace.file = None

    def _list(self, found: dict[Source, Companions], *, remember: bool) -> None:
        workspace = self._workspace
        with workspace.changed.held():
            workspace.notice = None
            workspace.add(found)
            self._show_first(list(found), afresh=True, remember=remember)

    def _show_first(
        self, sources: Sequence[Source], *, afresh: bool = False, remember: bool = False
    ) -> None:
        """The first that can be read. `afresh` reads one in memory again, unless it has edits."""
        if not sources:
            return
        workspace, source = self._workspace, sources[0]
        known, bookmark = workspace.scans.loaded(source), workspace.scans.bookmarks.get(source)
        if known and not (afresh and known.history.is_empty):
            self._runner.cancel(Lane.OPEN)
            workspace.show(known)
            return

        def load(progress: Progress) -> Loaded | Question:
            progress("reading")
            cloud = read_or_ask(source)
            progress("preparing the view")
            return cloud if isinstance(cloud, Question) else Loaded.of(source, cloud, bookmark)

        def done(answer: Loaded | Question) -> None:
            if isinstance(answer, Question):
                self._unlist(source)
                self._ask(answer, lambda told: self.open_sources([told]))
                return
            answer.show_in(workspace)
            if remember and source.path not in sample_scans():
                workspace.remember(source.path)

        def failed(message: str) -> None:
            self._unlist(source)
            workspace.fail(message)
            self._show_first(sources[1:], afresh=afresh, remember=remember)

        self._reading = source
        self._runner.start(Lane.OPEN, f"Opening {source.name}", load, done, failed)

    def _unlist(self, source: Source) -> None:
        """A scan with a bookmark stays, since that may hold edits."""
        if not (self._workspace.scans.loaded(source) or source in self._workspace.scans.bookmarks):
            self._workspace.remove(source)


def _first_view(source: Source, draft: Draft) -> Camera:
    """Standing on the floor, on the open side of any walls; else as a depth camera, or z up."""
    if draft.up == CANONICAL:
        return Camera().standing_in(Frame())
    if draft.up:
        return Camera().upright(direction(draft.up), None)
    if ground := draft.scan.inspection.ground:
        up = ground.floor.up
        walls = [wall.normal for wall in ground.walls if abs(wall.normal @ up) < 0.5]
        # Opposite walls cancel, and then any side will do.
        opening = np.sum(walls, axis=0)
        front = opening if np.linalg.norm(opening) > 0.5 else None
        return Camera().upright(up, front).seen_from(*OVER_A_SCENE)
    if source.intrinsics:
        return Camera().upright(direction("-y"), direction("-z"))
    return Camera()
