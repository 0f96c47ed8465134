"""Neighbour search and farthest point sampling on numpy arrays, without importing torch.

Compiled libraries do the work. GPU hosts often lack them, so each has a stand-in on scipy or numpy.
"""

import numpy as np

try:
    from pykdtree.kdtree import KDTree
except ImportError:
    from scipy.spatial import KDTree  # type: ignore[no-redef]
try:
    import fpsample
except ImportError:
    fpsample = None

# In box sizes: too far for the starting spot to sway any pick but the first.
CORNER_DISTANCE = 2.0
# Projecting on this tells points apart with one sort, ten times faster than comparing rows.
_SKEW = np.array([1.0, np.pi, np.e**3])
# Each 5-bit number with two zeros after each bit: three of them interleave into a Z-order code.
_SPREAD_BITS = np.array([int("00".join(f"{n:05b}"), 2) for n in range(32)], np.uint16)


class Tree:
    """[N, 3] float32 or float64 `points`, ready for many searches in that precision."""

    def __init__(self, points: np.ndarray) -> None:
        self.points = np.ascontiguousarray(points)
        self._tree = KDTree(self.points)

    def nearest(self, queries: np.ndarray, k: int = 1) -> tuple[np.ndarray, np.ndarray]:
        dtype = self.points.dtype
        distances, index = self._tree.query(np.ascontiguousarray(queries, dtype), k=k)
        return distances.astype(dtype, copy=False), index.astype(np.int64)


def nearest(queries: np.ndarray, points: np.ndarray, k: int = 1) -> tuple[np.ndarray, np.ndarray]:
    """Unsquared distances to, and indices of, each query's `k` nearest points, nearest first.

    Both are [M] for one neighbour, else [M, k]; `k` is at most the number of points.
    """
    dtype = np.result_type(queries, points, np.float32)
    return Tree(points.astype(dtype, copy=False)).nearest(queries, k)


def nearest_of_many(
    queries: np.ndarray, points: np.ndarray, piece: int = 2**20
) -> tuple[np.ndarray, np.ndarray]:
    """`nearest` for a few queries among millions of points, in time that grows only as they do.

    One tree over them all would outgrow the processor's cache.
    """
    count, run = -(-len(points) // piece), max(piece // 256, 1)
    found = []
    for first in range(0, count * run, run):
        # Short runs from all over the file, so that each piece is near every query.
        rows = np.add.outer(np.arange(first, len(points), count * run), np.arange(run)).ravel()
        rows = rows[rows < len(points)]
        distances, index = nearest(queries, points.take(rows, axis=0))
        found.append((distances, rows[index]))
    distances, index = map(np.array, zip(*found, strict=True))
    best = distances.argmin(0), np.arange(len(queries))
    return distances[best], index[best]


def distinct_rows(points: np.ndarray) -> np.ndarray:
    """An index for each distinct row of [N, 3] points, in an order set by the points alone."""
    return np.unique(points @ _SKEW, return_index=True)[1]


def farthest(points: np.ndarray, count: int) -> np.ndarray:
    """[count] indices of [N, 3] points near the origin, each the farthest from those before it.

    The first is the point farthest from a spot well outside the box's lowest corner, so the order
    of the input does not matter. Once every distinct point is taken, the indices repeat.
    """
    distinct = distinct_rows(points)
    columns = np.ascontiguousarray(points[distinct].T, np.float32)
    corner = columns.min(1) - CORNER_DISTANCE * np.ptp(columns, axis=1).max()
    taken = min(count, len(distinct))
    if fpsample is not None and len(distinct) >= 64:
        # Its start index counts in tree order, where only the lowest corner is sure to come first.
        rows = np.concatenate([corner[None], columns.T])
        levels = int(np.log2(len(distinct)))
        height = min(levels - 5, (levels - 1) // 2, 9)  # about √N buckets is fastest
        order = fpsample.bucket_fps_kdline_sampling(rows, taken + 1, max(height, 1), start_idx=0)
        return np.resize(distinct[order[1:].astype(np.int64) - 1], count)
    order, latest = np.empty(taken, np.int64), corner
    gaps = np.full(len(distinct), np.inf, np.float32)
    for step in range(taken):
        np.minimum(gaps, np.square(columns - latest[:, None]).sum(0), out=gaps)
        order[step] = gaps.argmax()
        latest = columns[:, order[step]]
    return np.resize(distinct[order], count)


def in_space_order(points: np.ndarray) -> np.ndarray:
    """[N, 3] points with near ones together, in which order a tree finds them much sooner."""
    columns = np.ascontiguousarray(points.T)
    low = columns.min(1, keepdims=True)
    size = (columns.max(1, keepdims=True) - low).max()
    cells = np.nan_to_num((columns - low) * (31 / (size or 1)), copy=False).astype(np.intp)
    x, y, z = _SPREAD_BITS.take(cells, mode="clip")
    return points[np.argsort(x | y << 1 | z << 2, kind="stable")]
