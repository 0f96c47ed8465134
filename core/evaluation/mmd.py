"""Minimal matching distance: the least Chamfer distance from a result to any reference shape.

Each reference gives a series of rising lower bounds that ends in its true distance. Only the one
with the lowest bound is worked on, so the first to reach its end has won, and most stop early.
"""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.ndimage import binary_dilation, map_coordinates

from skeletail.core.metrics import score
from skeletail.core.ops.search import Tree, distinct_rows, farthest, in_space_order, nearest

# Along the longest side of the lattice that all references share.
_CELLS = 96
# This many of the result's points stand in for it, in turn, before all are measured.
_STAND_INS = (256, 1024, 2048, 4096, 8192)
# Covers float32 rounding, so that no bound exceeds the true distance.
_SLACK = 1 - 1e-4


@dataclass(frozen=True)
class _Level:
    """[n, 3] more stand-ins; for each result point, the nearest of all so far, and how far."""

    points: np.ndarray
    owners: np.ndarray
    offsets: np.ndarray


class References:
    """Shapes to match results against, each [N, 3]. They take about 20 bytes a point."""

    def __init__(self, shapes: Iterable[np.ndarray]) -> None:
        self._shapes = [in_space_order(np.asarray(shape, np.float32)) for shape in shapes]
        self._tree = cache(lambda number: Tree(self._shapes[number]))
        columns = (np.ascontiguousarray(shape.T) for shape in self._shapes)
        boxes = np.array([(each.min(1), each.max(1)) for each in columns])
        self._low, high = boxes[:, 0].min(0), boxes[:, 1].max(0)
        self._step = (high - self._low).max() / _CELLS or np.float32(1)
        has_points = np.zeros(((high - self._low) / self._step).astype(int) + 3, bool)
        for shape in self._shapes:
            has_points[tuple(self._in_cells(shape).astype(int))] = True
        # The corners of each cell that has points.
        self._is_corner = binary_dilation(has_points, np.ones((2, 2, 2), bool), origin=-1)
        self._corners = np.argwhere(self._is_corner) * self._step + self._low

    def mmd(self, result: np.ndarray, *, squared: bool = False) -> float:
        """The least CD-L1 of [M, 3] `result` with any reference, or with `squared` CD-L2."""
        power, share = (2, 1.0) if squared else (1, 0.5)
        tree = Tree(np.asarray(result, np.float32))
        levels, field = _levels(tree.points), np.zeros(self._is_corner.shape, np.float32)
        field[self._is_corner] = np.square(tree.nearest(self._corners)[0])

        def bounds(number: int) -> Iterator[float]:
            backward = np.mean(self._least_squares(self._shapes[number], field) ** (power / 2))
            yield _SLACK * share * backward
            known = np.empty(0, np.float32)
            for level in levels:
                known = np.concatenate([known, self._tree(number).nearest(level.points)[0]])
                # A point is at most its offset nearer to the reference than its stand-in is.
                forward = np.mean(np.maximum(known[level.owners] - level.offsets, 0) ** power)
                yield _SLACK * share * (backward + forward)
            scores = score(result, self._shapes[number])
            yield scores.cd_l2 if squared else scores.cd_l1

        queue = [(0.0, number, bounds(number)) for number in range(len(self._shapes))]
        while True:
            bound, number, series = queue[0]
            if (better := next(series, None)) is None:
                return bound
            heapq.heapreplace(queue, (better, number, series))

    def _in_cells(self, shape: np.ndarray) -> np.ndarray:
        """[3, N] lattice coordinates."""
        return (np.ascontiguousarray(shape.T) - self._low[:, None]) / self._step

    def _least_squares(self, shape: np.ndarray, field: np.ndarray) -> np.ndarray:
        """[N] at most each point's squared distance to the result, given those of the corners.

        The squared distance from x to a cloud, less |x|², is concave. So it is no lower than its
        interpolation, which leaves only the error in interpolating |x|² to take off.
        """
        where = self._in_cells(shape)
        within = where - np.floor(where)
        error = (within * (1 - within)).sum(0) * self._step**2
        return np.maximum(map_coordinates(field, where, order=1) - error, 0)


def _levels(result: np.ndarray) -> list[_Level]:
    distinct = result[distinct_rows(result)]
    counts = [count for count in _STAND_INS if count < len(distinct)]
    spread = distinct[farthest(distinct, len(distinct))]
    parts = [in_space_order(part) for part in np.split(spread, counts)]
    levels = []
    for number, part in enumerate(parts, 1):
        offsets, owners = nearest(result, np.concatenate(parts[:number]))
        levels.append(_Level(part, owners, offsets))
    return levels
