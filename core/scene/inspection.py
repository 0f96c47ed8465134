"""Whether a scan is one object or a scene.

Seen from one side, an object often has a large flat face and falls into pieces. The bounds in
`flooring` and `counting` lie between such scans and true scenes; docs/scenes.md says how often they
err each way.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from skeletail.core.frame import Floor
from skeletail.core.scene.clusters import group, rows_by_label
from skeletail.core.scene.counting import count_apart, count_standing
from skeletail.core.scene.flooring import is_floor
from skeletail.core.scene.ground import Ground, evenly_spread, ground_of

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
        """What the scan holds, in words that follow "it holds": "a floor and 3 objects"."""
        things = f"{self.objects} objects" if self.objects > 1 else "one object"
        if self.ground is None:
            return things
        if self.ground.is_table:
            return f"a table top and {things}"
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
        things = _clusters(points[ground.clear(points)], ground.floor)
        if things and (ground.is_table or is_floor(ground, points, things)):
            return Inspection(ground, count_standing(things))
    things = _clusters(points, floor)
    return Inspection(None, count_apart(things) if floor is None else count_standing(things))


def _clusters(points: np.ndarray, floor: Floor | None) -> list[np.ndarray]:
    """The [n, 3] points of each cluster, the fullest first."""
    clusters = (points[rows] for rows in rows_by_label(group(points, floor)))
    return sorted(clusters, key=len, reverse=True)
