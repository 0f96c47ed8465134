"""Neighbour search and farthest point sampling on numpy arrays, without importing torch.

Compiled libraries do the work. GPU hosts often lack them, so each has a stand-in on scipy or numpy.
"""

import numpy as np

try:
    from pykdtree.kdtree import KDTree
except ImportError:
    from scipy.spatial import KDTree
try:
    import fpsample
except ImportError:
    fpsample = None


def nearest(queries: np.ndarray, points: np.ndarray, k: int = 1) -> tuple[np.ndarray, np.ndarray]:
    """Unsquared distances to, and indices of, each query's `k` nearest points, nearest first.

    Both are [M] for one neighbour, else [M, k]; `k` is at most the number of points.
    """
    dtype = np.result_type(queries, points, np.float32)
    tree = KDTree(np.ascontiguousarray(points, dtype))
    distances, index = tree.query(np.ascontiguousarray(queries, dtype), k=k)
    return distances.astype(dtype, copy=False), index.astype(np.int64)


def farthest(points: np.ndarray, count: int) -> np.ndarray:
    """[count] indices of [N, 3] points near the origin, each the farthest from those before it.

    The first is the point farthest from the mean, so the order of the input does not matter.
    Past N, the indices repeat.
    """
    points = np.ascontiguousarray(points, np.float32)
    taken = min(count, len(points))
    start = int(np.square(points - points.mean(0, dtype=np.float64)).sum(1).argmax())
    if fpsample is not None:
        order = fpsample.fps_sampling(points, taken, start_idx=start).astype(np.int64)
    else:
        order, columns = np.full(taken, start), points.T.copy()
        gaps = np.full(len(points), np.inf, np.float32)
        for step in range(1, taken):
            np.minimum(gaps, np.square(columns - points[order[step - 1], :, None]).sum(0), out=gaps)
            order[step] = gaps.argmax()
    return np.resize(order, count)
