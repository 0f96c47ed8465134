"""The size and build of a part of a scan."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from skeletail.core.frame import Floor

# Fewer points than this say nothing about a shape.
LEAST_TELLING = 20


@dataclass(frozen=True, eq=False)
class Piece:
    """The moments of some points, which add up when pieces are joined.

    Attributes:
        moments: [4, 4] sum of the outer products of (x, y, z, 1).
        bottom, top: the least and greatest height over the floor, if there is one.
    """

    moments: np.ndarray
    bottom: float
    top: float

    @classmethod
    def of(
        cls, points: np.ndarray, floor: Floor | None = None, origin: np.ndarray | None = None
    ) -> "Piece":
        """Of [n, 3] points. Pieces that are to be joined need the same [3] `origin`, near them."""
        offsets = points - (points[0] if origin is None else origin)
        rows = np.column_stack([offsets, np.ones(len(points))])
        heights = np.zeros(1) if floor is None else floor.height(points)
        return cls(rows.T @ rows, heights.min(), heights.max())

    def __add__(self, other: "Piece") -> "Piece":
        bottom, top = min(self.bottom, other.bottom), max(self.top, other.top)
        return Piece(self.moments + other.moments, bottom, top)

    @property
    def count(self) -> int:
        return round(self.moments[3, 3])

    @property
    def centre(self) -> np.ndarray:
        return self.moments[:3, 3] / self.count

    @cached_property
    def covariance(self) -> np.ndarray:
        return self.moments[:3, :3] / self.count - np.outer(self.centre, self.centre)

    @cached_property
    def sides(self) -> np.ndarray:
        """[3] the sides of the solid box with the same spread, longest first."""
        return np.sqrt(12 * np.linalg.eigvalsh(self.covariance)[::-1].clip(0))

    @cached_property
    def size(self) -> float:
        return float(np.linalg.norm(self.sides))

    @property
    def is_thin(self) -> bool:
        """Whether it is a mere sheet or rod."""
        return bool(self.sides[2] <= 0.07 * self.size)

    @property
    def is_bulky(self) -> bool:
        """Unlike a leg or a panel."""
        return not self.is_thin and bool(self.sides[1] > 0.25 * self.size)

    @property
    def hovers(self) -> bool:
        """Whether it stays well clear of the floor."""
        return self.bottom > 0.4 * self.top
