"""Closes the result into a surface while the window is set to show one."""

import numpy as np

from skeletail.viewer.jobs.runner import Progress, Runner
from skeletail.viewer.state.activity import Lane
from skeletail.viewer.state.result import Result
from skeletail.viewer.state.workspace import Workspace


class Surfacer:
    def __init__(self, workspace: Workspace, runner: Runner) -> None:
        self._workspace, self._runner = workspace, runner
        self._running: Result | None = None
        workspace.changed.connect(self._follow)

    def _follow(self) -> None:
        workspace, result = self._workspace, self._workspace.result
        if not (workspace.look.surface and result and result.surface is None):
            self._running = None
            self._runner.cancel(Lane.SURFACE)
            return
        if result is self._running:
            return

        def done(surface: tuple[np.ndarray, np.ndarray]) -> None:
            result.surface = surface
            workspace.changed.emit()

        def failed(message: str) -> None:
            workspace.restyle(surface=False)
            workspace.fail(message)

        self._running = result
        title = "Closing the surface"
        self._runner.start(Lane.SURFACE, title, lambda step: _close(result, step), done, failed)


def _close(result: Result, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    from skeletail.core.export import surface

    vertices, faces, count = [], [], 0
    for number, completion in enumerate(result.completions, 1):
        progress("" if result.only else f"object {number} of {len(result.completions)}")
        corners, triangles = surface(completion)
        vertices.append(corners)
        faces.append(triangles + count)
        count += len(corners)
    return np.concatenate(vertices), np.concatenate(faces)
