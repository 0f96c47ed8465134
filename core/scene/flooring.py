"""Whether a scan's likeliest floor is a floor, or just a face of the one object that it shows."""

import numpy as np

from skeletail.core.scene.ground import Ground
from skeletail.core.scene.outline import Outline
from skeletail.core.scene.piece import LEAST_TELLING, Piece

_LEAST_SHARE = 0.12
_ROUGHEST = 0.015  # its tolerance over its width
_MOST_BENEATH = 0.02  # of its own points; more, and it can only be a table


def is_floor(ground: Ground, points: np.ndarray, things: list[np.ndarray]) -> bool:
    """`things` are the clusters, fullest first, of those `points` that are clear of the ground."""
    height, tolerance = ground.surface.measure(points)
    on_floor = np.abs(height) <= tolerance
    outline, total = Outline(ground.surface.plan(points[on_floor])), sum(map(len, things))
    if total < LEAST_TELLING or on_floor.mean() < _LEAST_SHARE:
        return False
    if np.median(tolerance[on_floor]) >= _ROUGHEST * outline.width:
        return False
    if (height < -tolerance).sum() > _MOST_BENEATH * on_floor.sum():
        on_table = sum(_dwarfed(things, ground, outline, 3.5))
        return on_table > max(0.8 * total, 2 * LEAST_TELLING)
    spans_all = outline.width > 0.75 * Piece.of(np.concatenate(things)).size
    return (
        _surrounds(ground, outline, points, things)
        or (spans_all and sum(_dwarfed(things, ground, outline, 1.9)) > 0.6 * total)
        or len(_dwarfed(things, ground, outline, 5)) >= 4
    )


def _surrounds(
    ground: Ground, outline: Outline, points: np.ndarray, things: list[np.ndarray]
) -> bool:
    """Whether the floor reaches well beyond all that is on it, where a table ends at its legs."""
    everything = np.concatenate(things)
    whole, plan = Piece.of(everything, ground.under(everything)), ground.surface.plan(everything)
    width, breadth = outline.width / whole.size, outline.breadth / whole.size
    if ground.walls and (whole.is_thin or len(everything) > 0.33 * len(points)):
        return False  # the inside of a desk or a cabinet, not a room
    is_wide = width > 1.05 and breadth > 0.7
    if not is_wide and len(ground.walls) > 1:  # a corner shows little floor
        walls = sum(Outline(one.plan(points[one.side(points) == 0])).area for one in ground.walls)
        is_wide = np.sqrt(outline.area + walls) > 1.5 * whole.size and breadth > 0.5
    are_legs = len(things[0]) < 0.7 * len(everything) and not Piece.of(things[0]).is_bulky
    return bool(
        is_wide
        and not are_legs
        and outline.area > 4 * Outline(plan).area
        and outline.margin(plan.mean(0)) > 0.12 * whole.size
        and (_stands(whole) or (_rises(whole) and breadth > 2))
    )


def _dwarfed(things: list[np.ndarray], ground: Ground, outline: Outline, times: float) -> list[int]:
    """The point counts of the bulky things that stand on a floor `times` their size."""
    room = min(outline.width, 1.2 * outline.breadth)
    return [
        len(thing)
        for thing in things
        if len(thing) >= LEAST_TELLING
        and (piece := Piece.of(thing, ground.under(thing))).is_bulky
        and _stands(piece)
        and room > times * piece.size
        and outline.margin(ground.surface.plan(thing).mean(0)) > 0.2 * piece.size
    ]


def _rises(piece: Piece) -> bool:
    """Unlike a handle on a door."""
    return piece.top > 0.12 * piece.size


def _stands(piece: Piece) -> bool:
    """Unlike one shelf over another."""
    return _rises(piece) and not piece.hovers
