"""The few points of a scan that placer and network read."""

import numpy as np

from skeletail.core.limits import MIN_POINTS, NETWORK_POINTS
from skeletail.core.ops.search import distinct_rows, farthest, nearest

# A large scan is drawn from at random down to this, then thinned evenly, so that a sparse far
# side is not lost beside a dense near one.
_DRAWN = 8 * NETWORK_POINTS
# The network learns to ignore strays near the object; this is for those that would move its box.
_STRAY_GAP = 0.08


def representative(points: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Indices of up to 2,048 distinct, evenly spread rows of [N, 3] points, without far strays."""
    rows = np.arange(len(points))
    if len(points) > _DRAWN:
        rows = rng.choice(len(points), _DRAWN, replace=False)
    rows = rows[distinct_rows(points[rows] - points[rows[0]])]
    local = unit_scaled(points[rows])[0]
    if len(rows) >= 8 * MIN_POINTS:
        gaps = nearest(local, local, 4)[0][:, -1]
        low, high = np.percentile(local, [2, 98], axis=0)
        limit = max(_STRAY_GAP * float(np.linalg.norm(high - low)), 6 * float(np.median(gaps)))
        rows = rows[gaps <= limit]
    if len(rows) > NETWORK_POINTS:
        rows = rows[farthest(unit_scaled(points[rows])[0], NETWORK_POINTS)]
    return rows


def unit_scaled(points: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """[N, 3] float32 points within 1 of the origin, with the centre and scale taken out."""
    centre = np.median(points, axis=0)
    scale = float(np.abs(points - centre).max()) or 1.0
    return ((points - centre) / scale).astype(np.float32), centre, scale
