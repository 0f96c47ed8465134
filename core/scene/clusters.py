"""Which points make up one object: connected fragments, joined where they belong together."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from skeletail.core.frame import Floor
from skeletail.core.ops.search import nearest
from skeletail.core.scene.piece import LEAST_TELLING, Piece
from skeletail.core.scene.strays import on_surfaces
from skeletail.core.scene.thinning import thin

NO_CLUSTER = -1

_BUDGET = 60_000
_NEIGHBOURS = 8
_LEAST_POINTS = 8
# Pieces above one another are most likely one object, so height counts for less.
_HEIGHT_WEIGHT = 0.3
# The widest gap that is bridged: between any pieces, as a share of the smaller one's size, and
# to a piece that is no object by itself, as a share of the larger one's.
_TOUCHING, _STRAGGLING = 0.09, 0.25
# What hovers over the floor is held up by anything this near, whatever their sizes.
_PROPPED = 0.14


def find_clusters(points: np.ndarray, floor: Floor | None = None) -> np.ndarray:
    """[N] each point's object, counted from 0 by falling number of points; strays have NO_CLUSTER.

    Take the floor's points out first, or they join everything, and pass its plane as `floor`.
    """
    if not len(points):
        return np.empty(0, np.int32)
    thinned = thin(points, _BUDGET)
    solid = on_surfaces(thinned)
    groups = group(thinned.points[solid], floor)
    counts = np.bincount(groups, thinned.counts[solid])
    rank = np.argsort(-counts, kind="stable").argsort()
    labels = np.full(len(solid), NO_CLUSTER, np.int32)
    labels[solid] = np.where(counts >= _LEAST_POINTS, rank, NO_CLUSTER)[groups]
    return labels[thinned.owner]


def in_cluster_of(points: np.ndarray, spot: np.ndarray, floor: Floor | None = None) -> np.ndarray:
    """[N] mask of the cluster nearest to a [3] spot, such as a clicked point."""
    labels = find_clusters(points, floor)
    offsets = points - spot
    distances = np.where(labels == NO_CLUSTER, np.inf, np.einsum("ij,ij->i", offsets, offsets))
    return labels == labels[distances.argmin()] if len(points) else np.empty(0, bool)


def group(points: np.ndarray, floor: Floor | None) -> np.ndarray:
    """[M] object numbers from 0, for a thinned scan without strays."""
    if len(points) <= _NEIGHBOURS:
        return np.zeros(len(points), np.int64)
    origin = points.mean(0)
    fragments = _fragments(points)
    pieces = {
        number: Piece.of(points[rows], floor, origin)
        for number, rows in enumerate(rows_by_label(fragments))
    }
    points = points - origin
    if floor is not None:
        points = points - (1 - _HEIGHT_WEIGHT) * np.outer(points @ floor.up, floor.up)
    gaps, owner = _gaps(points, fragments), np.arange(len(pieces))
    # A join makes a larger piece, which may reach across a gap that was too wide before.
    count = len(pieces) + 1
    while len(pieces) < count:
        count = len(pieces)
        for gap, first, second in gaps:
            first, second = owner[first], owner[second]
            if first != second and _belong(pieces[first], pieces[second], gap, floor):
                pieces[first] += pieces.pop(second)
                owner[owner == second] = first
    return np.unique(owner, return_inverse=True)[1][fragments]


def rows_by_label(labels: np.ndarray) -> list[np.ndarray]:
    """For each label from 0 to the greatest, the rows that have it."""
    order = labels.argsort(kind="stable")
    starts = labels[order].searchsorted(np.arange(labels.max(initial=NO_CLUSTER) + 1))
    return np.split(order, starts)[1:]


def _belong(one: Piece, other: Piece, gap: float, floor: Floor | None) -> bool:
    small, large = (one, other) if one.size <= other.size else (other, one)
    if gap <= _TOUCHING * small.size:
        return True
    if gap > _STRAGGLING * large.size:
        return False
    if small.count < max(LEAST_TELLING, 0.03 * large.count):
        return True
    if floor is None:
        return small.is_thin or large.is_thin or small.count < 0.25 * large.count
    if small.size < 0.6 * large.size and (small.hovers or small.is_thin):
        return True
    if gap < _PROPPED * large.size and (small.hovers or large.hovers):
        return True
    return _are_stacked(small, large, floor.up)


def _are_stacked(one: Piece, other: Piece, up: np.ndarray) -> bool:
    """Whether they overlap when seen from above."""
    offset = one.centre - other.centre
    offset -= (offset @ up) * up
    # Two boxes of one size that just touch are 2.4 standard deviations apart.
    variance = offset @ (one.covariance + other.covariance) @ offset
    return bool((offset @ offset) ** 2 <= 1.8**2 * variance)


def _fragments(points: np.ndarray) -> np.ndarray:
    """[M] labels of the parts that hang together at the scan's own, local spacing."""
    distances, index = nearest(points, points, _NEIGHBOURS + 1)
    reach = distances[:, _NEIGHBOURS // 2]
    rows, columns = np.nonzero(distances <= 1.5 * np.minimum(reach[:, None], reach[index]))
    links = coo_array((np.ones(len(rows), bool), (rows, index[rows, columns])), (len(points),) * 2)
    return connected_components(links, directed=False)[1].astype(np.int64)


def _gaps(points: np.ndarray, labels: np.ndarray) -> list[tuple[float, int, int]]:
    """The distances between neighbouring fragments, with their labels, shortest first.

    Any two labels differ in some bit, so one search across each bit finds every point's nearest
    other fragment.
    """
    count = int(labels.max()) + 1
    distances, pairs = [np.empty(0)], [np.empty(0, np.int64)]
    for bit in range((count - 1).bit_length()):
        is_set = (labels >> bit & 1).astype(bool)
        for here in (is_set, ~is_set):
            distance, index = nearest(points[here], points[~here])
            own, other = labels[here], labels[~here][index]
            distances.append(distance)
            pairs.append(np.minimum(own, other) * count + np.maximum(own, other))
    distance, pair = np.concatenate(distances), np.concatenate(pairs)
    order = distance.argsort()
    shortest = order[np.sort(np.unique(pair[order], return_index=True)[1])]
    return [(distance[row], *divmod(int(pair[row]), count)) for row in shortest]
