"""The one loader behind the menu, drops, samples and the command line."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PyQt6.QtCore import QObject, pyqtSignal

from skeletail.assets import sample_scans
from skeletail.core.io import CameraNeededError, read
from skeletail.core.placement.axes import direction
from skeletail.viewer.jobs.runner import Progress, Runner
from skeletail.viewer.state.camera import Camera
from skeletail.viewer.state.document import Document
from skeletail.viewer.state.scan import Scan, Source
from skeletail.viewer.state.workspace import Lane, Workspace

OVER_A_SCENE = (10, 30)  # azimuth and elevation


class Opener(QObject):
    """Lists files, and reads each when it is first shown."""

    camera_needed = pyqtSignal(Source)

    def __init__(self, workspace: Workspace, runner: Runner) -> None:
        super().__init__()
        self._workspace, self._runner = workspace, runner

    def open(self, paths: Sequence[Path]) -> None:
        self.open_sources([Source(path.absolute()) for path in paths])

    def open_sources(self, sources: Sequence[Source]) -> None:
        """Add files to the list, and show the first that can be read."""
        workspace = self._workspace
        with workspace.changed.held():
            workspace.notice = None
            workspace.inputs.update(source.path for source in sources)
            workspace.sources = tuple(dict.fromkeys([*workspace.sources, *sources]))
            self._read_first(sources)

    def show(self, source: Source) -> None:
        with self._workspace.changed.held():
            self._workspace.notice = None
            self._switch_to(source)

    def step(self, by: int) -> None:
        """To the next or previous scan of the list."""
        sources, document = self._workspace.sources, self._workspace.document
        if document:
            self.show(sources[(sources.index(document.source) + by) % len(sources)])

    def close(self) -> None:
        """Take the scan on show off the list, and show its neighbour."""
        workspace = self._workspace
        if workspace.document is None:
            return
        with workspace.changed.held():
            place = workspace.sources.index(workspace.document.source)
            workspace.remove(workspace.document.source)
            workspace.show(None)
            workspace.notice = None
            if workspace.sources:
                self._switch_to(workspace.sources[min(place, len(workspace.sources) - 1)])

    def _switch_to(self, source: Source) -> None:
        if document := self._workspace.loaded(source):
            self._runner.cancel(Lane.OPEN)
            self._workspace.show(document)
        else:
            self._read_first([source])

    def _read_first(self, sources: Sequence[Source]) -> None:
        if not sources:
            return
        workspace, (source, *others) = self._workspace, sources
        known = workspace.loaded(source)
        if known and not known.history.is_empty:  # reading it again would lose its edits
            self._switch_to(source)
            return

        def done(answer: tuple[Scan, Camera] | None) -> None:
            if answer is None:
                self._unlist(source)
                self.camera_needed.emit(source)
                return
            workspace.show(Document(source, *answer, workspace.changed))
            if source.path not in sample_scans():
                workspace.remember(source.path)

        def failed(message: str) -> None:
            self._unlist(source)
            workspace.fail(message)
            self._read_first(others)

        title = f"Opening {source.path.name}"
        self._runner.start(Lane.OPEN, title, lambda step: _load(source, step), done, failed)

    def _unlist(self, source: Source) -> None:
        if self._workspace.loaded(source) is None:
            self._workspace.remove(source)


def _load(source: Source, progress: Progress) -> tuple[Scan, Camera] | None:
    """None for a depth image whose camera is not known yet."""
    progress("reading")
    try:
        cloud = read(source.path, intrinsics=source.intrinsics, depth_scale=source.depth_scale)
    except CameraNeededError:
        return None
    progress("preparing the view")
    scan = Scan(cloud)
    return scan, _first_view(source, scan).framing(scan.display.points)


def _first_view(source: Source, scan: Scan) -> Camera:
    """Standing on the floor, on the open side of any walls; else as a depth camera, or z up."""
    if ground := scan.inspection.ground:
        up = ground.floor.up
        walls = [wall.normal for wall in ground.walls if abs(wall.normal @ up) < 0.5]
        # Opposite walls cancel, and then any side will do.
        opening = np.sum(walls, axis=0)
        front = opening if np.linalg.norm(opening) > 0.5 else None
        return Camera().upright(up, front).seen_from(*OVER_A_SCENE)
    if source.intrinsics:
        return Camera().upright(direction("-y"), direction("-z"))
    return Camera()
