"""The floor or table that a scene stands on, and the walls round it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from skeletail.core.frame import Floor
from skeletail.core.ops.search import nearest
from skeletail.core.scene.strays import on_surfaces, without_strays
from skeletail.core.scene.surfaces import Surface, find_surfaces
from skeletail.core.scene.tabletop import is_tabletop
from skeletail.core.scene.thinning import by_chunks, extent, sample, thin

_BUDGET = 20_000
_LEAST_POINTS, _LEAST_ON_TOP = 60, 16
# A surface is a backdrop if at most this share of the scan is behind it, and it is this wide.
_MOST_BEHIND, _LEAST_WIDTH = 0.04, 0.4
# In tolerances: how high a bump in a surface may be.
_BUMP = 2.2
# Cosines: the steepest floor under a given "up", and how far a wall may lean.
_LEVEL, _UPRIGHT = np.cos(np.radians(40)), np.cos(np.radians(78))


@dataclass(frozen=True, eq=False)
class Ground:
    """What a scene's objects stand on and in front of. Every surface faces the objects.

    Attributes:
        surface: the floor itself, which may slope and be gently uneven.
        walls: the walls, and the ceiling of a room.
        floor: the floor as one plane; `under` is closer where it is uneven.
        is_table: whether it is clearly a table top with small things on it.
    """

    surface: Surface
    walls: tuple[Surface, ...]
    floor: Floor
    is_table: bool = False

    def clear(self, points: np.ndarray) -> np.ndarray:
        """[N] mask of the points above the floor and in front of the walls.

        Strays go too, since the noisiest points of a floor stay behind as specks.
        """
        keep = np.ones(len(points), bool)
        for surface in (self.surface, *self.walls):
            keep[keep] = _in_front(surface, points if keep.all() else points[keep])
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
    surfaces = find_surfaces(points)
    for top in (side for one in surfaces[:2] for side in (one, one.flipped())):
        if (up is None or top.normal @ up > _LEVEL) and is_tabletop(top, points):
            return Ground(top, (), _plane_under(top, points[top.side(points) == 0]), is_table=True)
    found = [_Candidate(_facing_objects(one, points, up), points) for one in surfaces]
    least_width = _LEAST_WIDTH * extent(points)
    backdrops = [one for one in found if one.behind <= _MOST_BEHIND and one.width >= least_width]
    level = [one for one in found if up is None or one.surface.normal @ up > _LEVEL]
    # The largest surface may be a table, whose legs are behind it.
    floors = [one for one in level if one in backdrops or one is level[0]]
    floors = [one for one in floors if _holds_anything(one.side > 0)]
    floors = [one for one in floors if not any(rival.outdoes(one) for rival in floors)]
    if not floors:
        return None

    loose = points[np.all([one.side > 0 for one in backdrops + floors[:1]], 0)]
    floor = min(floors, key=lambda one: one.unlikeliness(loose))
    walls = tuple(wall.surface for wall in _walls(floor, backdrops))
    return Ground(floor.surface, walls, _plane_under(floor.surface, points[floor.side == 0]))


class _Candidate:
    """A surface, and how the points of its scan lie about it."""

    def __init__(self, surface: Surface, points: np.ndarray) -> None:
        self.surface, self.side = surface, surface.side(points)
        self.share, self.behind = np.mean(self.side == 0), np.mean(self.side < 0)
        self.width = extent(points[self.side == 0])

    def cosine(self, other: "_Candidate") -> float:
        return float(self.surface.normal @ other.surface.normal)

    def outdoes(self, other: "_Candidate") -> bool:
        """Whether it is too much the larger for the other to be the floor."""
        if self.cosine(other) < -_LEVEL:  # as a floor faces the underside of a table
            return self.width > 1.25 * other.width
        return bool(self.share > (2 if self.cosine(other) > _LEVEL else 6) * other.share)

    def unlikeliness(self, loose: np.ndarray) -> float:
        """Low for a large surface that the [n, 3] loose points reach and are balanced over."""
        cost = 3 * self.behind - 0.1 * np.log(self.share)
        if len(loose) < _LEAST_ON_TOP or not (size := extent(loose)):
            return cost
        height, plan = self.surface.measure(loose)[0], self.surface.plan(loose)
        lowest = np.quantile(height, 0.01)
        feet = plan[height <= lowest + 0.06 * size]
        lean = np.linalg.norm(feet.mean(0) - plan.mean(0))
        return cost + (3 * abs(lowest) + 0.5 * lean) / size


def _in_front(surface: Surface, points: np.ndarray) -> np.ndarray:
    """[N] mask. A point that barely clears the surface is a bump, unless something rises there."""
    clearance = by_chunks(lambda chunk: np.divide(*surface.measure(chunk)), points)
    keep = clearance > _BUMP
    low, shins = (clearance > 1) & ~keep, points[keep & (clearance < 3 * _BUMP)]
    if low.any() and len(shins):
        reach = 2 * _BUMP * surface.measure(points[low])[1]
        keep[low] = nearest(points[low], shins)[0] < reach
    return keep


def _holds_anything(mask: np.ndarray) -> bool:
    return bool(mask.sum() >= max(_LEAST_ON_TOP, 0.002 * len(mask)))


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


def _walls(floor: _Candidate, backdrops: list[_Candidate]) -> list[_Candidate]:
    # A table's apron is upright too, but lies under it.
    walls = [
        one
        for one in backdrops
        if abs(one.cosine(floor)) < _UPRIGHT and np.mean(floor.side[one.side == 0] > 0) > 0.5
    ]
    if len(walls) > 1:  # a room may have a ceiling
        walls += [
            one for one in backdrops if one.cosine(floor) < -_LEVEL and one.share > floor.share / 2
        ]
    # If nothing else is left, the "walls" were the faces of the object.
    return walls if _holds_anything(np.all([one.side > 0 for one in (floor, *walls)], 0)) else []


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
