"""The copy of a cloud that goes on screen: thinned, with what shading needs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from skeletail.core.ops.search import nearest
from skeletail.core.scene.thinning import sample

MAX_DRAWN = 100_000
SPARSE_POINTS = 5000
NEIGHBOURS = 12
# Dot diameters: for each radius of a point's neighbourhood, and at most, for each box diagonal.
DOT_PER_RADIUS = 0.85
DOT_PER_DIAGONAL = 1 / 65
SPARSE_DOT_PER_DIAGONAL = 1 / 45
# Makes one number of a point, which other points all but never share.
_MIXER = np.array([1, np.e, np.pi])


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

    @cached_property
    def sparse(self) -> "DisplayCloud":
        return self.select(thinned_rows(len(self), SPARSE_POINTS))

    def closest(self, position: ArrayLike) -> tuple[int, float]:
        """The point that is nearest to a [3] position, and how far from it."""
        gaps = np.linalg.norm(self.points - position, axis=1)
        return int(gaps.argmin()), float(gaps.min())

    def select(self, rows: np.ndarray) -> "DisplayCloud":
        """The points that a mask or an index picks."""
        return DisplayCloud(self.points[rows], self.normals[rows], self.dot_size, self.rows[rows])


def diagonal(points: np.ndarray) -> float:
    """Of the box around [N, 3] points."""
    return float(np.linalg.norm(np.ptp(points, axis=0)))


def thinned_rows(count: int, limit: int = MAX_DRAWN) -> np.ndarray:
    """At most `limit` of `count` rows, in order."""
    return sample(np.arange(count), limit)


def shaded(points: np.ndarray, limit: int = MAX_DRAWN) -> DisplayCloud:
    """The display copy of [N, 3] points that lie on surfaces. Slow enough to need a worker."""
    rows = thinned_rows(len(points), limit)
    points = points[rows]
    size = diagonal(points) or 1.0
    local = ((points - points[0]) / size).astype(np.float32)
    # Copies of a point would hide its surface, and a k-d tree takes minutes over very many.
    _, distinct, originals = np.unique(local @ _MIXER, return_index=True, return_inverse=True)
    local = local[distinct]
    found = nearest(local, local, min(NEIGHBOURS, len(local)))
    distances, neighbours = (each.reshape(len(local), -1) for each in found)
    patches = local[neighbours] - local[neighbours].mean(1, keepdims=True)
    normals = np.linalg.eigh(patches.mT @ patches).eigenvectors[:, :, 0]
    dot_size = size * min(DOT_PER_RADIUS * np.median(distances[:, -1]), DOT_PER_DIAGONAL)
    return DisplayCloud(points, normals[originals], float(dot_size), rows)


def shaded_like(original: DisplayCloud, points: np.ndarray) -> DisplayCloud:
    """The display copy of [N, 3] points too few or too noisy to show the surface of `original`."""
    rows = thinned_rows(len(points))
    normals = original.normals[nearest(points[rows], original.points)[1]]
    largest = SPARSE_DOT_PER_DIAGONAL * diagonal(original.points)
    dot_size = min(original.dot_size * np.sqrt(len(original) / len(rows)), largest)
    return DisplayCloud(points[rows], normals, float(dot_size), rows)


def beads(points: np.ndarray, dot_size: float) -> DisplayCloud:
    """The display copy of [N, 3] points too sparse to have normals."""
    return DisplayCloud(
        points, np.zeros(points.shape, np.float32), dot_size, np.arange(len(points))
    )


def rounded(length: float) -> str:
    """To three figures; 1,234 millimetres are 1230, and not 1.23e+03."""
    return f"{float(f'{length:.3g}'):g}"


def decimals_for(size: float) -> int:
    """As many decimals as resolve a thousandth of `size`, whatever the scan's units."""
    return max(0, 3 - int(np.floor(np.log10(size))))
