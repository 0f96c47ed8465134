"""Boxes that crop a scan: along the axes, or given by eight corners as in KITTI."""

from dataclasses import dataclass, replace
from itertools import combinations, product
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from skeletail.core.errors import SkeletailError
from skeletail.core.frame import Frame
from skeletail.core.io import read
from skeletail.core.scene.thinning import by_chunks

# In diagonals: how far rounding in a file may have moved a corner.
_CORNER_ERROR = 0.02
# The corners that KITTI joins to corner 0 by the box's width, length and height.
_KITTI_EDGES = (1, 3, 4)


@dataclass(frozen=True, eq=False)
class Box:
    """A box in a scan's coordinates.

    Attributes:
        origin: [3] one corner.
        axes: [3, 3] the unit directions of the edges that leave it, as rows.
        lengths: [3] of those edges.
        posed: whether the edges are known to be an object's width, length and height.
    """

    origin: np.ndarray
    axes: np.ndarray
    lengths: np.ndarray
    posed: bool = False

    @classmethod
    def between(cls, corner: ArrayLike, opposite: ArrayLike) -> "Box":
        """The box along the coordinate axes with these two [3] corners, in either order."""
        low, high = np.sort(np.array([corner, opposite], float), axis=0)
        if not np.isfinite([low, high]).all():
            raise SkeletailError("the corners of a box must be finite numbers")
        return cls(low, np.eye(3), high - low)

    @classmethod
    def from_corners(cls, corners: np.ndarray) -> "Box":
        """The box with these [8, 3] corners. In KITTI's order they also give its `frame`."""
        offsets = corners - corners[0]
        allowed = _CORNER_ERROR * np.linalg.norm(offsets, axis=1).max()
        for ends in combinations(range(1, 8), 3):
            edges = offsets[list(ends)]
            left, _, right = np.linalg.svd(edges)
            axes = left @ right  # the nearest edges that are at right angles
            lengths = (edges * axes).sum(1)
            expected = np.array(list(product((0, 1), repeat=3))) * lengths @ axes
            errors = np.linalg.norm(expected[:, None] - offsets, axis=2)
            if len(set(errors.argmin(1))) == 8 and errors.min(1).max() <= allowed:
                return cls(corners[0], axes, lengths, posed=ends == _KITTI_EDGES)
        raise SkeletailError("the eight points are not the corners of a box")

    @property
    def frame(self) -> Frame | None:
        """Where an object that fills the box stands, if the box says which way is up."""
        if not self.posed:
            return None
        _, front, up = self.axes
        centre = self.origin + self.lengths @ self.axes / 2
        axes = np.array([front, up, np.cross(front, up)])
        return Frame(axes, centre, float(np.linalg.norm(self.lengths)))

    def grown(self, margin: float) -> "Box":
        """With every face moved out by `margin`."""
        origin = self.origin - margin * self.axes.sum(0)
        return replace(self, origin=origin, lengths=self.lengths + 2 * margin)

    def contains(self, points: np.ndarray) -> np.ndarray:
        """[N] mask of the points inside, or on a face."""

        def inside(chunk: np.ndarray) -> np.ndarray:
            along = self.axes @ (chunk - self.origin).T
            return ((along >= 0) & (along <= self.lengths[:, None])).all(0)

        return by_chunks(inside, points)


def read_boxes(path: Path) -> list[Box]:
    """The boxes of a file that has one corner on each row, and eight rows for each box."""
    corners = read(path).points
    if len(corners) % 8:
        raise SkeletailError(
            f"{path}: has {len(corners)} corners, but a box has 8, one on each row"
        )
    boxes = []
    for start in range(0, len(corners), 8):
        try:
            boxes.append(Box.from_corners(corners[start : start + 8]))
        except SkeletailError as error:
            raise SkeletailError(f"{path}: corners {start + 1} to {start + 8}: {error}") from error
    return boxes
