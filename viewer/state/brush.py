"""Turns the path of the pointer into balls on the scan's surface."""

import numpy as np

from skeletail.core.experiment import Cut
from skeletail.core.limits import MIN_POINTS
from skeletail.viewer.state.camera import Camera, Size
from skeletail.viewer.state.picking import frontmost

MAX_CUTS = 2000
# Radii of the brush: between one ball and the next, and around the pointer to find the surface in.
SPACING = 0.4
REACH = 0.3


class Stroke:
    """It follows the [N, 3] points that were there when it began, so it never digs deeper."""

    def __init__(self, points: np.ndarray, camera: Camera, size: Size, radius: float) -> None:
        self._points, self._radius = points, radius
        self._screen, self._depth = camera.project(points, size)
        self._pixels = max(radius * camera.pixels_per_unit(size), 1.0)
        self._left = np.ones(len(points), bool)
        self._last: np.ndarray | None = None

    def move_to(self, position: tuple[float, float]) -> list[Cut]:
        """The cuts since the last position. None leaves fewer points than a network needs."""
        path = np.array([position])
        if self._last is not None:
            steps = int(np.linalg.norm(position - self._last) / (SPACING * self._pixels))
            path = np.linspace(self._last, position, steps + 1)[1:]
        cuts = []
        for place in path:
            self._last = place
            gaps = np.linalg.norm(self._screen - place, axis=1)
            if (row := frontmost(gaps, self._depth, REACH * self._pixels, self._pixels)) is None:
                continue
            centre = self._points[row]
            left = self._left & (np.linalg.norm(self._points - centre, axis=1) > self._radius)
            if MIN_POINTS <= left.sum() < self._left.sum():
                self._left = left
                cuts.append(Cut(tuple(centre.tolist()), self._radius))
        return cuts
