"""Which point lies under the pointer, or next in a direction on screen."""

import numpy as np

from skeletail.viewer.state.camera import Camera, Size

NEAR_PIXELS = 12.0
# A step may stray this far from the direction asked for: the cosine of 60 degrees.
LEAST_ALIGNMENT = 0.5


def pick(
    points: np.ndarray,
    camera: Camera,
    size: Size,
    position: tuple[float, float],
    radius: float | np.ndarray,
) -> int | None:
    """The frontmost of [N, 3] dots of `radius` pixels at `position`, else the closest near it."""
    screen, depth = camera.project(points, size)
    return frontmost(np.linalg.norm(screen - position, axis=1), depth, radius, NEAR_PIXELS)


def frontmost(
    gaps: np.ndarray, depth: np.ndarray, radius: float | np.ndarray, reach: float
) -> int | None:
    """Of points at [N] `gaps` from the pointer, the first within `radius`, else within `reach`."""
    if len(under := np.flatnonzero(gaps <= radius)):
        return int(under[depth[under].argmin()])
    if len(near := np.flatnonzero(gaps <= reach)):
        return int(near[gaps[near].argmin()])
    return None


def next_along(points: np.ndarray, start: int, camera: Camera, way: tuple[int, int]) -> int:
    """The neighbour among [N, 3] points that lies `way` (right, up) on screen, or else `start`."""
    steps = (points - points[start]) @ camera.axes.T
    progress = steps[:, :2] @ way
    ahead = np.flatnonzero(progress > LEAST_ALIGNMENT * np.linalg.norm(steps[:, :2], axis=1))
    costs = np.square(steps[ahead]).sum(1) / progress[ahead]
    return int(ahead[costs.argmin()]) if len(ahead) else start
