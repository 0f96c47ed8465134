"""A mesh as read from a file, and the points that stand for it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from skeletail.core.cloud import MeshOrigin, PointCloud, join
from skeletail.core.errors import SkeletailError
from skeletail.core.io.limits import MAX_COORDINATE, spans

SAMPLES = 32_768
# A scanner's mesh has many vertices, and nearly all of its area in triangles with short edges.
_DENSE_VERTICES = 1000
_SHORT_EDGE = 0.05  # of the diagonal
_SHORT_AREA = 0.9


@dataclass(frozen=True, eq=False)
class Mesh:
    """Vertices with what they carry, and [F, 3] triangles."""

    vertices: PointCloud
    faces: np.ndarray

    def __post_init__(self) -> None:
        if len(self.faces) and not 0 <= self.faces.min() <= self.faces.max() < len(self.vertices):
            raise SkeletailError("cut off or damaged: a face uses a vertex that is not there")

    def trimmed(self) -> "Mesh":
        """Without faces that touch a non-finite vertex, and vertices that no face uses."""
        faces = self.faces[np.isfinite(self.vertices.points).all(1)[self.faces].all(1)]
        used = np.zeros(len(self.vertices), bool)
        used[faces] = True
        if (np.abs(self.vertices.points[used]) > MAX_COORDINATE).any():
            raise SkeletailError(f"damaged: a vertex lies beyond {MAX_COORDINATE:g}")
        return Mesh(self.vertices.select(used), (used.cumsum() - 1)[faces])

    def as_cloud(self) -> PointCloud:
        """The vertices of a scanner's mesh, or an even sample of a CAD mesh's surface."""
        points = self.vertices.points
        reach = _SHORT_EDGE * np.linalg.norm(np.ptp(points, axis=0))
        areas, short_area = np.empty(len(self.faces)), 0.0
        for span in spans(len(self.faces)):
            corners = points[self.faces[span]]
            edges = corners - np.roll(corners, 1, axis=1)
            areas[span] = np.linalg.norm(np.cross(edges[:, 0], edges[:, 1]), axis=1)
            short_area += areas[span] @ (np.linalg.norm(edges, axis=2).max(1) <= reach)
        is_dense = len(points) >= _DENSE_VERTICES and short_area >= _SHORT_AREA * areas.sum()
        sampled = bool(areas.any() and not is_dense)
        cloud = self._sample(areas) if sampled else self.vertices
        return replace(cloud, mesh=MeshOrigin(len(points), len(self.faces), sampled))

    def _sample(self, areas: np.ndarray) -> PointCloud:
        points, colors = self.vertices.points, self.vertices.colors
        # With the outermost vertices, the sample has the mesh's own bounds.
        outermost = np.unique([points.argmin(0), points.argmax(0)])
        rng, count = np.random.default_rng(0), SAMPLES - len(outermost)
        corners = self.faces[rng.choice(len(areas), count, p=areas / areas.sum())]
        weights = rng.dirichlet(np.ones(3), count)[..., None]
        inner = PointCloud(
            (points[corners] * weights).sum(1).clip(points.min(0), points.max(0)),
            None if colors is None else (colors[corners] * weights).sum(1).round().astype("u1"),
        )
        return join([inner, replace(self.vertices.select(outermost), attributes={})])


def triangles(polygons: Iterable[np.ndarray]) -> np.ndarray:
    """[F, 3] fans from [n, k] arrays of the corners of polygons."""
    fans = [
        corners[:, [0, last - 1, last]]
        for corners in polygons
        for last in range(2, corners.shape[1])
    ]
    return np.concatenate([np.empty((0, 3), int), *fans]).astype(np.int64, copy=False)
