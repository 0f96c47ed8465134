"""Small objects on a table, whose own legs and apron are often most of what is not flat."""

import numpy as np
from scipy.ndimage import label

from skeletail.core.scene.clusters import rows_by_label
from skeletail.core.scene.outline import Outline
from skeletail.core.scene.piece import LEAST_TELLING
from skeletail.core.scene.surfaces import Surface
from skeletail.core.scene.thinning import principal_axes

_LEAST_SHARE = 0.25
# As shares of the top's width.
_LEAST_RISE, _MOST_RISE, _LEAST_DROP, _MOST_WARP = 0.05, 0.6, 0.15, 0.006
_LEAST_MARGIN, _PEDESTAL_MARGIN, _MOST_OVERHANG = 0.02, 0.15, 0.25
# How much of the top the objects may cover, which is less than a cabin does of a deck.
_MOST_COVERED, _MOST_SPAN = 0.15, 0.6
_CELLS_ACROSS, _LEAST_FILLED = 12, 0.85


def is_tabletop(surface: Surface, points: np.ndarray) -> bool:
    """Whether small things stand well inside the surface's front, and a support is behind it."""
    height, tolerance = surface.measure(points)
    on, plan = np.abs(height) <= tolerance, surface.plan(points)
    above, below = height > 2 * tolerance, height < -2 * tolerance
    if on.mean() < _LEAST_SHARE or above.sum() < 2 * LEAST_TELLING or below.sum() < LEAST_TELLING:
        return False
    top = Outline(plan[on])
    if not top.area or not _is_board(points[on], plan[on], top):
        return False

    rise, drop = np.quantile(height[above], 0.95), -height[below].min()
    things, support = (
        np.quantile(top.margins(plan[side]), 0.1) / top.width for side in (above, below)
    )
    # A board's own thickness is no support, and a floor beyond the table is the ground instead.
    is_supported = drop > _LEAST_DROP * top.width and support > -_MOST_OVERHANG
    # Of two sides that both lie inside, the one that reaches farther is the pedestal.
    is_upturned = support > _PEDESTAL_MARGIN and rise > drop
    return bool(
        is_supported
        and not is_upturned
        and things > _LEAST_MARGIN
        and _LEAST_RISE < rise / top.width < _MOST_RISE
        and _are_small(plan[above], top)
    )


def _is_board(points: np.ndarray, plan: np.ndarray, top: Outline) -> bool:
    """Whether a surface is plane and fills its outline, unlike a pair of wings."""
    warp = (points @ principal_axes(points)[2]).std()
    filled = _grid(plan, top)[0].sum() / _CELLS_ACROSS**2
    return bool(warp < _MOST_WARP * top.width and filled > _LEAST_FILLED)


def _are_small(plan: np.ndarray, top: Outline) -> bool:
    filled, cells = _grid(plan, top)
    patches = rows_by_label(label(filled)[0][*cells.T] - 1)
    prints = [Outline(plan[rows]) for rows in patches if len(rows) >= LEAST_TELLING]
    return (
        0 < sum(one.area for one in prints) < _MOST_COVERED * top.area
        and max(one.breadth for one in prints) < _MOST_SPAN * top.breadth
    )


def _grid(plan: np.ndarray, top: Outline) -> tuple[np.ndarray, np.ndarray]:
    """Which cells of a grid hold any of [n, 2] points, and the [n, 2] cell of each."""
    # Clipped, so that a far stray cannot make the grid huge.
    offsets = ((plan - np.median(plan, 0)) / top.width).clip(-4, 4)
    cells = ((offsets + 4) * _CELLS_ACROSS).astype(np.int64)
    filled = np.zeros(cells.max(0) + 1, bool)
    filled[*cells.T] = True
    return filled, cells
