"""Points that belong to no surface."""

import numpy as np

from skeletail.core.ops.search import nearest
from skeletail.core.scene.thinning import Thinned, extent, thin

_BUDGET = 100_000
_NEIGHBOURS = 12
# A clump needs more points than this to be a surface of its own.
_CLUMP = 5
_SPARSER_THAN_NEIGHBOURS = 3.0
_SPARSER_THAN_SCAN = 3.0
# As a share of the scan's extent: points closer than this are a far object rather than haze.
_LEAST_HAZE_GAP = 0.012
# The least variance of a neighbourhood over its greatest, above which it is no surface or line.
_SCATTERED = 0.04


def without_strays(points: np.ndarray) -> np.ndarray:
    """[N] mask that leaves out lone points and thin haze, but not sparse, far surfaces."""
    if len(points) <= _NEIGHBOURS:
        return np.ones(len(points), bool)
    thinned = thin(points, _BUDGET)
    return on_surfaces(thinned)[thinned.owner]


def on_surfaces(thinned: Thinned) -> np.ndarray:
    """[M] mask of the thinned points that are not strays."""
    points, counts = thinned.points, thinned.counts
    if len(points) <= 2 * _NEIGHBOURS:
        return np.ones(len(points), bool)
    distances, index = nearest(points, points, _NEIGHBOURS + 1)
    reach = distances[:, _CLUMP]
    lone = reach > _SPARSER_THAN_NEIGHBOURS * np.quantile(reach[index[:, 1:]], 0.35, axis=1)

    # In a haze the neighbours are strays too. It is sparse like far ground, but fills a volume.
    spacing = reach / np.sqrt(counts[index[:, : _CLUMP + 1]].mean(1))
    usual = np.quantile(spacing, 0.5, weights=counts, method="inverted_cdf")
    haze = (spacing > _SPARSER_THAN_SCAN * usual) & (reach > _LEAST_HAZE_GAP * extent(points))
    around = points[index[haze]]
    around -= around.mean(1, keepdims=True)
    variances = np.linalg.eigvalsh(around.transpose(0, 2, 1) @ around)
    scattered = np.zeros(len(points), bool)
    scattered[haze] = variances[:, 0] > _SCATTERED * variances[:, 2]
    haze &= scattered[index].mean(1) > 0.6
    return ~(lone | haze)
