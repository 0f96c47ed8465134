"""Whether a scan is one object or a scene."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from skeletail.core.frame import Floor
from skeletail.core.scene.clusters import Piece, group, rows_by_label
from skeletail.core.scene.ground import Ground, evenly_spread, ground_of, hull_area

_LEAST_POINTS = 200


@dataclass(frozen=True, eq=False)
class Inspection:
    """What a scan holds.

    Attributes:
        ground: the floor and walls, if the scan clearly has a floor.
        objects: how many objects clearly stand apart; at least 1.
    """

    ground: Ground | None = None
    objects: int = 1

    @property
    def is_scene(self) -> bool:
        return self.ground is not None or self.objects > 1

    @property
    def reason(self) -> str:
        """What the scan holds, as words that follow "it holds": "a floor and 3 objects"."""
        things = f"{self.objects} objects" if self.objects > 1 else "one object"
        if self.ground is None:
            return things
        return f"a floor{', walls' if self.ground.walls else ''} and {things}"


def inspect(
    points: np.ndarray, floor: Floor | None = None, up: ArrayLike | None = None
) -> Inspection:
    """Look for a floor and for separate objects. Pass the `floor` if one was already removed."""
    if len(points) < _LEAST_POINTS:
        return Inspection()
    points = evenly_spread(points)
    ground = ground_of(points, up if floor is None else floor.up)
    if ground is not None:
        things = points[ground.clear(points)]
        if len(things) and hull_area(ground.surface.plan(points)) > 8 * hull_area(
            ground.surface.plan(things)
        ):
            return Inspection(ground, _count_objects(things, ground.floor))
    return Inspection(None, _count_objects(points, floor))


def _count_objects(points: np.ndarray, floor: Floor | None) -> int:
    parts = [points[rows] for rows in rows_by_label(group(points, floor))]
    parts = [part for part in parts if len(part) > 40 and not Piece.of(part - part[0]).is_thin]
    return max(len(parts), 1)
