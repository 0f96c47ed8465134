"""The camera that all panes share.

It is a plain value in the scan's coordinates, so that picking and the lasso can project points
on any thread. Screen positions are logical pixels from the top left, as Qt counts them.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from skeletail.core.frame import Frame

Size = tuple[float, float]

FIELD_OF_VIEW = 28.0  # degrees, across the shorter side of a pane
HALF_VIEW = np.tan(np.radians(FIELD_OF_VIEW / 2))
# Leaves room around a partial scan for the part that completion adds.
MARGIN = 1.33
# So much more of it suits the panes of a comparison and the cells of a figure, which are square.
SQUARE_ROOM = 1.1

# Degrees around the up axis from the front, and above the horizon.
VIEWS = {
    "Front": (0, 0),
    "Back": (180, 0),
    "Left": (-90, 0),
    "Right": (90, 0),
    "Top": (0, 90),
    "Bottom": (0, -90),
}
THREE_QUARTERS = (35, 22)


@dataclass(frozen=True, eq=False)
class Camera:
    """A turntable camera: it circles `target` about `up` and never rolls.

    Attributes:
        target: [3] the pivot, in the middle of the pane.
        distance: from the eye to the pivot.
        up: [3] unit axis of the turntable.
        front: [3] unit direction across `up`, from which the azimuth counts.
        azimuth, elevation: where the eye is, in degrees.
    """

    target: np.ndarray = field(default_factory=lambda: np.zeros(3))
    distance: float = 1.0
    up: np.ndarray = field(default_factory=lambda: np.array([0.0, 0.0, 1.0]))
    front: np.ndarray = field(default_factory=lambda: np.array([0.0, -1.0, 0.0]))
    azimuth: float = THREE_QUARTERS[0]
    elevation: float = THREE_QUARTERS[1]

    @cached_property
    def axes(self) -> np.ndarray:
        """[3, 3] rows: right on screen, up on screen, towards the eye."""
        azimuth, elevation = np.radians([self.azimuth, self.elevation])
        level = np.cos(azimuth) * self.front + np.sin(azimuth) * np.cross(self.up, self.front)
        back = np.cos(elevation) * level + np.sin(elevation) * self.up
        right = np.cross(self.up, level)
        return np.stack([right, np.cross(back, right), back])

    @property
    def eye(self) -> np.ndarray:
        return self.target + self.distance * self.axes[2]

    @property
    def reach(self) -> float:
        """From the pivot to the nearer edge of the pane, in scan units."""
        return self.distance * HALF_VIEW

    def pixels_per_unit(self, size: Size) -> float:
        """The scale at the pivot's depth."""
        return min(size) / 2 / self.reach

    def projection(self, size: Size) -> np.ndarray:
        """[4, 4] from a column (x, y, z, 1) to (u, v, depth, depth); it shows at (u, v) / depth."""
        focal = self.pixels_per_unit(size) * self.distance
        lens = np.array(
            [[focal, 0, -size[0] / 2], [0, -focal, -size[1] / 2], [0, 0, -1], [0, 0, -1]]
        )
        return lens @ np.column_stack([self.axes, -self.axes @ self.eye])

    def project(self, points: np.ndarray, size: Size) -> tuple[np.ndarray, np.ndarray]:
        """[N, 2] screen positions, NaN behind the eye, and [N] depths of [N, 3] points."""
        matrix = self.projection(size)
        projected = points @ matrix[:3, :3].T + matrix[:3, 3]
        depth = projected[:, 2]
        return projected[:, :2] / np.where(depth > 0, depth, np.nan)[:, None], depth

    def framing(self, points: np.ndarray, room: float = 1.0) -> "Camera":
        """Looking from the same side at [N, 3] points, whatever few of them stray far away."""
        low, high = np.percentile(points, [0.5, 99.5], axis=0)
        centre = (low + high) / 2
        offsets = np.abs((points - centre) @ self.axes.T)
        # Panes are wider than tall, so a long, low scan may come closer than its bounding ball.
        needed = np.maximum(offsets[:, 1], 0.78 * np.linalg.norm(offsets, axis=1))
        radius = np.percentile(needed, 99.5)
        return replace(self, target=centre, distance=room * MARGIN * (radius or 1.0) / HALF_VIEW)

    def upright(self, up: np.ndarray, front: np.ndarray | None = None) -> "Camera":
        """With another up axis. Without a `front`, the present one stays as far as it can."""
        if front is None:
            front = self.front if abs(self.front @ up) < 0.9 else -(self.front @ up) * self.up
        front = front - (front @ up) * up
        return replace(self, up=up, front=front / np.linalg.norm(front))

    def standing_in(self, frame: Frame) -> "Camera":
        return self.upright(frame.up, frame.axes[0])

    def seen_from(self, azimuth: float, elevation: float) -> "Camera":
        return replace(self, azimuth=azimuth, elevation=float(np.clip(elevation, -90, 90)))

    def orbited(self, right: float, down: float) -> "Camera":
        """After the scan was dragged by so many degrees."""
        return self.seen_from(self.azimuth - right, self.elevation + down)

    def panned(self, right: float, down: float, size: Size) -> "Camera":
        """After the scan was dragged by so many pixels."""
        shift = (down * self.axes[1] - right * self.axes[0]) / self.pixels_per_unit(size)
        return replace(self, target=self.target + shift)

    def pivoted(self, point: np.ndarray) -> "Camera":
        """Centred on a visible [3] point, which keeps its size on screen."""
        return replace(self, target=point, distance=float((self.eye - point) @ self.axes[2]))
