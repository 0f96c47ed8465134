"""Working on scans of any size: a voxel-thinned copy, and answers for every point by chunks."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

_CHUNK = 1 << 16
_SAMPLE = 200_000
_KEY_BITS = 20
# As a share of the scan's extent: points this close are one point, however few there are.
_FINEST_CELL = 2e-4
# In extents. A stray beyond this, such as the origin in a survey, would pull the grid off the scan.
_FARTHEST = 50


@dataclass(frozen=True, eq=False)
class Thinned:
    """One point of a scan for each occupied voxel.

    Attributes:
        points: [M, 3], in the scan's coordinates and order.
        counts: [M] how many points of the scan each stands for.
        owner: [N] the row that stands for each point of the scan.
    """

    points: np.ndarray
    counts: np.ndarray
    owner: np.ndarray


def by_chunks(answer: Callable[[np.ndarray], np.ndarray], points: np.ndarray) -> np.ndarray:
    """`answer(points)`, with temporary arrays that stay small."""
    starts = range(0, max(len(points), 1), _CHUNK)
    return np.concatenate([answer(points[start : start + _CHUNK]) for start in starts])


def sample(points: np.ndarray, count: int = _SAMPLE) -> np.ndarray:
    """At most `count` of the points, always the same rows."""
    if len(points) <= count:
        return points
    return points[np.sort(np.random.default_rng(0).choice(len(points), count, replace=False))]


def extent(points: np.ndarray) -> float:
    """The width of the ball that holds nearly all of the points, so that strays do not count."""
    return 2 * float(np.quantile(_radii(points), 0.95))


def _radii(points: np.ndarray) -> np.ndarray:
    """[N] distances from the mean of all but the outermost points."""
    radii = np.linalg.norm(points - points.mean(0), axis=1)
    return np.linalg.norm(points - points[radii <= np.quantile(radii, 0.9)].mean(0), axis=1)


def principal_axes(points: np.ndarray) -> np.ndarray:
    """[3, 3] rows, from the longest spread to the shortest, each towards its longer tail."""
    centred = points - points.mean(0)
    axes = np.linalg.eigh(centred.T @ centred)[1].T[::-1]
    along = centred @ axes.T
    return axes * np.where((along * along * along).sum(0) < 0, -1, 1)[:, None]


def thin(points: np.ndarray, budget: int) -> Thinned:
    """About `budget` points or fewer. The voxels follow the scan's own axes, not the file's."""
    probe = sample(points)
    size = extent(probe)
    near = probe[_radii(probe) <= _FARTHEST * size]
    centre, axes, cell = near.mean(0), principal_axes(near), _FINEST_CELL * size or 1.0

    def keys(chunk: np.ndarray) -> np.ndarray:
        reach = 2 ** (_KEY_BITS - 1)
        cells = ((chunk - centre) @ (axes.T / cell) + reach + 0.5).clip(0, 2 * reach - 1)
        x, y, z = cells.astype(np.int64).T
        return (x << 2 * _KEY_BITS) | (y << _KEY_BITS) | z

    while (occupied := len(_distinct(keys(probe)))) > budget:
        cell *= max(np.sqrt(occupied / budget), 1.25)
    every_key = by_chunks(keys, points)
    voxel = _distinct(every_key).searchsorted(every_key)
    counts = np.bincount(voxel)
    rows = np.empty(len(counts), np.int64)
    rows[voxel] = np.arange(len(points))
    order = rows.argsort()
    return Thinned(points[rows[order]], counts[order], order.argsort()[voxel])


def _distinct(keys: np.ndarray) -> np.ndarray:
    """Sorted. Several times faster than `np.unique`, which hashes."""
    keys = np.sort(keys)
    return keys[np.r_[True, keys[1:] != keys[:-1]]]
