"""A thin plate over a square grid of nodes: reading it at points, and fitting it to them."""

from functools import cache, cached_property

import numpy as np
from scipy.linalg import solveh_banded

NODES = 28

# From a cell's first node to each of its four, in the flattened grid.
_CORNERS = np.array([0, 1, NODES, NODES + 1])
# Bending joins nodes two rows apart, so a system of equations has this many diagonals.
_BANDS = (2 * NODES + 1, NODES**2)


class Blend:
    """The bilinear weights of the grid's nodes at [N, 2] positions, which count in cells."""

    def __init__(self, positions: np.ndarray) -> None:
        positions = positions.T.clip(0, NODES - 1 - 1e-9)
        cells = positions.astype(np.intp)
        u, v = positions - cells
        self._weights = np.stack([(1 - u) * (1 - v), (1 - u) * v, u * (1 - v), u * v])
        self._nodes = cells[0] * NODES + cells[1] + _CORNERS[:, None]

    def of(self, plate: np.ndarray) -> np.ndarray:
        """[N] at the positions, for [nodes * nodes] values."""
        return np.einsum("cn,cn->n", self._weights, plate.take(self._nodes))

    def fit(self, values: np.ndarray, held: np.ndarray, stiffness: float) -> np.ndarray:
        """[nodes * nodes] through those of [N] values that are `held`, and across their gaps."""
        rows = np.flatnonzero(held)
        places, products = (each.take(rows, 0).ravel() for each in self._pairs)
        system = stiffness * max(len(rows) / NODES**2, 1) * _bending()
        system += np.bincount(places, products, system.size).reshape(_BANDS, order="F")
        pulls = self._weights.take(rows, 1) * values[rows]
        load = np.bincount(self._nodes.take(rows, 1).ravel(), pulls.ravel(), NODES**2)
        return solveh_banded(system, load, overwrite_ab=True, lower=True, check_finite=False)

    @cached_property
    def _pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """[N, 10] for each pair of a position's nodes: its place in the bands, and its weight."""
        later, earlier = np.tril_indices(4)
        places = self._nodes[earlier].T * _BANDS[0] + (_CORNERS[later] - _CORNERS[earlier])
        products = (self._weights[later] * self._weights[earlier]).T
        return np.ascontiguousarray(places), np.ascontiguousarray(products)


@cache
def _bending() -> np.ndarray:
    """The cost of bending, as the lower diagonals that `solveh_banded` takes."""
    same = np.eye(NODES)
    slope, curvature = np.diff(same, axis=0), np.diff(same, 2, axis=0)
    terms = [(curvature, same, 1.0), (same, curvature, 1.0), (slope, slope, 2.0)]
    # A little tension and weight keep the plate level far from any point.
    terms += [(slope, same, 0.01), (same, slope, 0.01), (same, same, 1e-7)]
    band, column = np.indices(_BANDS)
    inside = band + column < NODES**2
    (i, j), (k, m) = np.divmod((band + column) * inside, NODES), np.divmod(column, NODES)
    bands = sum(weight * (a.T @ a)[i, k] * (b.T @ b)[j, m] for a, b, weight in terms)
    return np.asfortranarray(bands * inside)
