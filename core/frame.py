"""The similarity between a scan's coordinates and the model frame, and the floor under it."""

from dataclasses import dataclass, field, replace

import numpy as np


@dataclass(frozen=True, eq=False)
class Frame:
    """Where the complete object stands in a scan. The default is the model frame itself.

    In the model frame +y is up, +x is the front, z = 0 is the mirror plane, and the complete
    object's box is centred on the origin with diagonal 1.

    Attributes:
        axes: [3, 3] rotation whose rows are front, up and side, in scan coordinates.
        origin: [3] centre of the complete object's box, in scan coordinates.
        size: that box's diagonal, in scan units.
    """

    axes: np.ndarray = field(default_factory=lambda: np.eye(3))
    origin: np.ndarray = field(default_factory=lambda: np.zeros(3))
    size: float = 1.0

    @property
    def up(self) -> np.ndarray:
        return self.axes[1]

    def to_model(self, points: np.ndarray) -> np.ndarray:
        """[N, 3] float32. The origin goes first, in float64, so survey coordinates stay exact."""
        return ((points - self.origin) @ (self.axes.T / self.size)).astype(np.float32)

    def to_scan(self, points: np.ndarray) -> np.ndarray:
        """[N, 3] float64."""
        return points.astype(np.float64) @ (self.axes * self.size) + self.origin

    def turned(self, axis: int, degrees: float) -> "Frame":
        """This frame turned about its own front (0), up (1) or side (2) axis."""
        from scipy.spatial.transform import Rotation

        turn = Rotation.from_rotvec(degrees * self.axes[axis], degrees=True)
        return replace(self, axes=turn.apply(self.axes))

    def resized(self, factor: float) -> "Frame":
        return replace(self, size=self.size * factor)


@dataclass(frozen=True, eq=False)
class Floor:
    """The plane that an object stands on: a [3] point of it and its [3] upward unit normal."""

    point: np.ndarray
    up: np.ndarray

    def height(self, points: np.ndarray) -> np.ndarray:
        """[N] signed distance above the plane."""
        return (points - self.point) @ self.up
