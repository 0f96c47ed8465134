"""The floor or table that a scene stands on, and the walls round it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import ConvexHull, QhullError

from skeletail.core.frame import Floor
from skeletail.core.scene.strays import on_surfaces, without_strays
from skeletail.core.scene.surfaces import Surface, find_surfaces
from skeletail.core.scene.thinning import by_chunks, extent, sample, thin

_BUDGET = 20_000
_LEAST_POINTS = 60
# A surface is a backdrop if at most this share of the scan is behind it, and it is this wide.
_MOST_BEHIND, _LEAST_WIDTH = 0.04, 0.4
# Cosines: the steepest floor under a given "up", and how far a wall may lean.
_LEVEL, _UPRIGHT = np.cos(np.radians(40)), np.cos(np.radians(78))


@dataclass(frozen=True, eq=False)
class Ground:
    """What a scene's objects stand on and in front of. Every surface faces the objects.

    Attributes:
        surface: the floor itself, which may slope and be gently uneven.
        walls: the walls, and the ceiling of a room.
        floor: the floor as one plane; `under` is closer where it is uneven.
    """

    surface: Surface
    walls: tuple[Surface, ...]
    floor: Floor

    def clear(self, points: np.ndarray) -> np.ndarray:
        """[N] mask of the points above the floor and in front of the walls.

        Strays go too, since the noisiest points of a floor stay behind as specks.
        """

        def in_front(chunk: np.ndarray) -> np.ndarray:
            keep = self.surface.side(chunk) > 0
            for wall in self.walls:
                keep[keep] = wall.side(chunk[keep]) > 0
            return keep

        keep = by_chunks(in_front, points)
        keep[keep] = without_strays(points[keep])
        return keep

    def under(self, points: np.ndarray) -> Floor:
        """The plane of the floor beneath an object's [n, 3] points."""
        return _plane_under(self.surface, points)


def find_ground(points: np.ndarray, up: ArrayLike | None = None) -> Ground | None:
    """The likeliest floor of a scan, or None if nothing stands on anything flat.

    This takes for granted that there is a floor; `inspect` says whether there is. A rough [3] `up`
    settles which plane of a corner it is.
    """
    if len(points) < _LEAST_POINTS:
        return None
    return ground_of(evenly_spread(points), up)


def evenly_spread(points: np.ndarray) -> np.ndarray:
    """A small copy without strays, in which the number of points follows the area."""
    thinned = thin(sample(points), min(_BUDGET, max(1000, len(points) // 2)))
    return thinned.points[on_surfaces(thinned)]


def ground_of(points: np.ndarray, up: ArrayLike | None = None) -> Ground | None:
    """`find_ground` for points that are `evenly_spread`."""
    up = None if up is None else np.asarray(up, float) / np.linalg.norm(up)
    surfaces = [_facing_objects(surface, points, up) for surface in find_surfaces(points)]
    sides = {surface: surface.side(points) for surface in surfaces}
    least_width = _LEAST_WIDTH * extent(points)
    backdrops = [
        surface
        for surface, side in sides.items()
        if (side < 0).mean() <= _MOST_BEHIND and _width(points[side == 0]) >= least_width
    ]
    level = [surface for surface in surfaces if up is None or surface.normal @ up > _LEVEL]
    # The largest surface may be a table, whose legs are behind it.
    candidates = [surface for surface in level if surface in backdrops or surface is level[0]]
    candidates = [surface for surface in candidates if (sides[surface] > 0).any()]
    if not candidates:
        return None

    loose = np.all([sides[surface] > 0 for surface in backdrops + candidates[:1]], 0)
    floor = min(candidates, key=lambda one: _unlikeliness(one, sides[one], points, loose))
    walls = _walls(floor, backdrops, sides, points)
    return Ground(floor, walls, _plane_under(floor, points[sides[floor] == 0]))


def hull_area(plan: np.ndarray) -> float:
    """The area of the convex outline of [n, 2] points."""
    try:
        return ConvexHull(plan).volume if len(plan) > 2 else 0.0
    except QhullError:  # they lie on a line
        return 0.0


def _width(points: np.ndarray) -> float:
    return extent(points) if len(points) else 0.0


def _facing_objects(surface: Surface, points: np.ndarray, up: np.ndarray | None) -> Surface:
    """Turned to the side where things stand within its outline; a table's legs are at the rim."""
    if up is not None and abs(surface.normal @ up) > _LEVEL:
        return surface if surface.normal @ up > 0 else surface.flipped()
    side, plan = surface.side(points), surface.plan(points)
    height, tolerance = surface.measure(points)
    lopsided = min((side > 0).mean(), (side < 0).mean()) <= _MOST_BEHIND / 4
    weight = np.ones(len(points))
    if not lopsided and (side == 0).any():
        low, high = np.quantile(plan[side == 0], [0.15, 0.85], axis=0)
        weight += 20 * ((plan > low) & (plan < high)).all(1)
    weight[np.abs(height) < 3 * tolerance] = 0
    return surface if side @ weight >= 0 else surface.flipped()


def _unlikeliness(
    surface: Surface, side: np.ndarray, points: np.ndarray, loose: np.ndarray
) -> float:
    """Low for a large surface that the loose points reach down to and are balanced over."""
    cost = 3 * (side < 0).mean() - 0.1 * np.log(max((side == 0).mean(), 1e-6))
    things = points[loose]
    if len(things) < _LEAST_POINTS // 3 or not (size := extent(things)):
        return cost
    height, plan = surface.measure(things)[0], surface.plan(things)
    lowest = np.quantile(height, 0.01)
    feet = plan[height <= lowest + 0.06 * size]
    lean = np.linalg.norm(feet.mean(0) - plan.mean(0))
    return cost + (3 * lowest + 0.5 * lean) / size


def _walls(
    floor: Surface, backdrops: list[Surface], sides: dict[Surface, np.ndarray], points: np.ndarray
) -> tuple[Surface, ...]:
    walls = [one for one in backdrops if abs(one.normal @ floor.normal) < _UPRIGHT]
    if len(walls) > 1:
        walls += [
            one
            for one in backdrops
            if one.normal @ floor.normal < -_LEVEL
            and (sides[one] == 0).sum() > 0.5 * (sides[floor] == 0).sum()
        ]
    # If nothing else is left, the "walls" were the faces of the object.
    left = np.all([sides[one] > 0 for one in (floor, *walls)], 0)
    return tuple(walls) if left.sum() >= max(_LEAST_POINTS // 3, 0.005 * len(points)) else ()


def _plane_under(surface: Surface, points: np.ndarray) -> Floor:
    points = sample(points, 2000)
    # A square patch, since the points themselves may lie along one line of the floor.
    steps = np.linspace(-0.35, 0.35, 9) * (extent(points) or surface.cell)
    offsets = np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)
    centre = points.mean(0)
    height = surface.measure(centre + offsets @ surface.axes[:2])[0]
    slope = np.linalg.lstsq(offsets, height - height.mean())[0]
    up = surface.normal + slope @ surface.axes[:2]
    return Floor(centre - height.mean() * surface.normal, up / np.linalg.norm(up))
