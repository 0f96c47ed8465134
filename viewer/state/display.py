"""The copy of a cloud that goes on screen: thinned, with what shading needs."""

from dataclasses import dataclass

import numpy as np

from skeletail.core.ops.search import nearest
from skeletail.core.scene.thinning import sample

MAX_POINTS = 100_000
NEIGHBOURS = 12
# Dot diameters: for each radius of a point's neighbourhood, and at most, for each box diagonal.
DOT_PER_RADIUS = 0.85
DOT_PER_DIAGONAL = 1 / 65


@dataclass(frozen=True, eq=False)
class DisplayCloud:
    """Points to draw, in the scan's coordinates.

    Attributes:
        points: [n, 3] float64.
        normals: [n, 3] float32, facing either way; zero where a point is not to be shaded.
        dot_size: the diameter at which dots close into a surface, in scan units.
        rows: [n] where each point is in the cloud that it was taken from.
    """

    points: np.ndarray
    normals: np.ndarray
    dot_size: float
    rows: np.ndarray

    def __len__(self) -> int:
        return len(self.points)


def thinned_rows(count: int, limit: int = MAX_POINTS) -> np.ndarray:
    """At most `limit` of `count` rows, in order."""
    return sample(np.arange(count), limit)


def shaded(points: np.ndarray, limit: int = MAX_POINTS) -> DisplayCloud:
    """The display copy of [N, 3] points that lie on surfaces. Slow enough to need a worker."""
    rows = thinned_rows(len(points), limit)
    points = points[rows]
    diagonal = np.linalg.norm(np.ptp(points, axis=0)) or 1.0
    local = ((points - points[0]) / diagonal).astype(np.float32)
    distances, neighbours = nearest(local, local, min(NEIGHBOURS, len(local)))
    patches = local[neighbours] - local[neighbours].mean(1, keepdims=True)
    normals = np.linalg.eigh(patches.mT @ patches).eigenvectors[:, :, 0]
    dot_size = diagonal * min(DOT_PER_RADIUS * np.median(distances[:, -1]), DOT_PER_DIAGONAL)
    return DisplayCloud(points, np.ascontiguousarray(normals), float(dot_size), rows)


def beads(points: np.ndarray, dot_size: float) -> DisplayCloud:
    """The display copy of [N, 3] points too sparse to have normals."""
    return DisplayCloud(
        points, np.zeros(points.shape, np.float32), dot_size, np.arange(len(points))
    )


def decimals_for(size: float) -> int:
    """As many decimals as resolve a thousandth of `size`, whatever the scan's units."""
    return max(0, 3 - int(np.floor(np.log10(size))))
