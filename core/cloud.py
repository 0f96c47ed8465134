"""The point cloud that readers return and writers take."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np


@dataclass(frozen=True, eq=False)
class PointCloud:
    """Points in their file's own coordinates and units.

    Attributes:
        points: [N, 3] float64, all finite.
        colors: [N, 3] uint8, if the file has colours.
        attributes: further values for each point, [N] each, by name.
        source: the file that the points were read from.
    """

    points: np.ndarray
    colors: np.ndarray | None = None
    attributes: dict[str, np.ndarray] = field(default_factory=dict)
    source: Path | None = None

    def __len__(self) -> int:
        return len(self.points)

    def select(self, rows: np.ndarray) -> "PointCloud":
        """The points that a mask or an index picks, with all that they carry."""
        return replace(
            self,
            points=self.points[rows],
            colors=None if self.colors is None else self.colors[rows],
            attributes={name: values[rows] for name, values in self.attributes.items()},
        )
