"""Which points lie under the pointer, or inside an outline drawn on screen."""

import numpy as np

from skeletail.viewer.state.camera import Camera, Size

NEAR_PIXELS = 12.0


def pick(
    points: np.ndarray, camera: Camera, size: Size, position: tuple[float, float], radius: float
) -> int | None:
    """The frontmost of [N, 3] dots of `radius` pixels at `position`, else the closest near it."""
    screen, depth = camera.project(points, size)
    gaps = np.linalg.norm(screen - position, axis=1)
    if len(under := np.flatnonzero(gaps <= radius)):
        return int(under[depth[under].argmin()])
    if len(near := np.flatnonzero(gaps <= NEAR_PIXELS)):
        return int(near[gaps[near].argmin()])
    return None
