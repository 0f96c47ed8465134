"""The points inside an outline drawn over a view."""

import numpy as np
from numpy.typing import ArrayLike

from skeletail.core.scene.thinning import by_chunks


def in_lasso(points: np.ndarray, polygon: ArrayLike, projection: np.ndarray) -> np.ndarray:
    """[N] mask of the points that appear inside a [K, 2] polygon, by the even-odd rule.

    The [4, 4] `projection` takes a column (x, y, z, 1) to (u, v, depth, w). The point appears at
    (u / w, v / w), in the polygon's units. Points behind the camera, where w <= 0, are outside.
    """
    corners = np.asarray(polygon, float).reshape(-1, 2)
    if len(corners) < 3:
        return np.zeros(len(points), bool)
    (left, bottom), (right, top) = corners.min(0), corners.max(0)
    rows = projection[[0, 1, 3]]

    def inside(chunk: np.ndarray) -> np.ndarray:
        u, v, w = rows[:, :3] @ chunk.T + rows[:, 3:]
        near = (w > 0) & (u >= left * w) & (u <= right * w) & (v >= bottom * w) & (v <= top * w)
        near[near] = _crossings_are_odd(u[near] / w[near], v[near] / w[near], corners)
        return near

    return by_chunks(inside, points)


def _crossings_are_odd(x: np.ndarray, y: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """Sorted by height, each edge meets only one run of the points, so long outlines stay cheap."""
    order = y.argsort()
    x, y = x[order], y[order]
    odd = np.zeros(len(x), bool)
    places = y.searchsorted(corners[:, 1])
    for end in np.flatnonzero(places != np.roll(places, 1)):
        (x0, y0), (x1, y1) = corners[end - 1], corners[end]
        run = slice(*sorted((places[end - 1], places[end])))
        odd[order[run]] ^= x[run] < x0 + (y[run] - y0) * ((x1 - x0) / (y1 - y0))
    return odd
