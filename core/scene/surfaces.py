"""The large, nearly flat surfaces of a scan."""

from dataclasses import dataclass, replace

import numpy as np

from skeletail.core.ops.search import nearest
from skeletail.core.scene.plate import NODES, Blend
from skeletail.core.scene.thinning import extent, principal_axes, sample

_MOST_SURFACES = 6
_LEAST_SHARE = 0.03
_LEAST_POINTS = 30
_TRIALS = 160

# As shares of the scan's extent: how far from a plane to look for its points, and the least and
# greatest distance from a surface at which a point still lies on it.
_BAND = 0.005
_TIGHTEST, _LOOSEST = 0.0003, 0.02
# Times the mean distance of its points from a surface: about four standard deviations.
_NOISE_MARGIN = 5.0
# The cost of bending a fitted grid, against that of missing the points of one cell.
_RELIEF_STIFFNESS, _NOISE_STIFFNESS = 0.2, 20.0


@dataclass(frozen=True, eq=False)
class Surface:
    """A plane with a gentle relief.

    Attributes:
        origin: [3] a corner of the rectangle that the grids cover.
        axes: [3, 3] rows: the rectangle's two sides, then the normal.
        cell: the distance between the grids' nodes.
        relief: [nodes * nodes] the surface's height over the plane.
        tolerance: [nodes * nodes] how far noise takes its points from it.
    """

    origin: np.ndarray
    axes: np.ndarray
    cell: float
    relief: np.ndarray
    tolerance: np.ndarray

    @property
    def normal(self) -> np.ndarray:
        return self.axes[2]

    def flipped(self) -> "Surface":
        return replace(self, axes=self.axes * [[1], [1], [-1]], relief=-self.relief)

    def plan(self, points: np.ndarray) -> np.ndarray:
        """[N, 2] positions as seen along the normal."""
        return (points - self.origin) @ self.axes[:2].T

    def measure(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """[N] heights over the surface, and the [N] tolerance where each point is."""
        local = (points - self.origin) @ self.axes.T
        blend = Blend(local[:, :2] / self.cell)
        return local[:, 2] - blend.of(self.relief), blend.of(self.tolerance)

    def side(self, points: np.ndarray) -> np.ndarray:
        """[N] 1 in front of the surface, 0 on it and -1 behind it."""
        height, tolerance = self.measure(points)
        return (height > tolerance).astype(np.int8) - (height < -tolerance)


def find_surfaces(points: np.ndarray) -> list[Surface]:
    """The surfaces that hold the most of [M, 3] evenly spread points; each faces either way."""
    surfaces: dict[Surface, np.ndarray] = {}
    least, size = max(_LEAST_POINTS, _LEAST_SHARE * len(points)), extent(points)
    rng = np.random.default_rng(0)
    for _ in range(_MOST_SURFACES):
        if not size or len(points) < least:
            break
        near_plane = _fullest_plane(points, _BAND * size, rng)
        if near_plane.sum() < least:
            break
        surface = _fit(points, near_plane, size)
        held = surface.side(points) == 0
        is_new = all(np.mean(surface.side(earlier) == 0) < 0.3 for earlier in surfaces.values())
        if is_new and held.sum() >= least and not _is_layer(surface, points[held], size):
            surfaces[surface] = sample(points[held], 500)
            near_plane |= held
        points = points[~near_plane]
    return list(surfaces)


def _is_layer(surface: Surface, held: np.ndarray, size: float) -> bool:
    """Whether it is a layer of low objects, such as parked cars, rather than a noisy surface.

    Noise differs as much between neighbours as across the whole; shape does not.
    """
    height, tolerance = surface.measure(held)
    if np.median(tolerance) < _BAND * size:
        return False
    neighbour = nearest(held, held, 2)[1][:, 1]
    return bool(np.median(np.abs(height - height[neighbour])) < 0.3 * np.median(np.abs(height)))


def _fullest_plane(points: np.ndarray, band: float, rng: np.random.Generator) -> np.ndarray:
    """[M] mask of the points within `band` of the plane that has the most."""
    centred = points - points.mean(0)
    voters = sample(centred, 1500)
    # Triples from a sparse copy are close enough to share a surface, yet span a lidar's rings.
    anchors = sample(centred, 400)
    first = anchors[rng.integers(len(anchors), size=_TRIALS)]
    around = nearest(first, anchors, min(24, len(anchors)))[1]
    picks = rng.integers(1, around.shape[1], (_TRIALS, 2))
    edges = anchors[np.take_along_axis(around, picks, 1)] - first[:, None]
    normals = np.cross(edges[:, 0], edges[:, 1])
    lengths = np.linalg.norm(normals, axis=1)
    if not (spans := lengths > band**2).any():
        return np.zeros(len(points), bool)
    normals, first = normals[spans] / lengths[spans, None], first[spans]
    votes = (np.abs(voters @ normals.T - (first * normals).sum(1)) < band).sum(0)
    near = np.abs((centred - first[votes.argmax()]) @ normals[votes.argmax()]) < band
    for _ in range(3):
        near = np.abs((centred - centred[near].mean(0)) @ principal_axes(centred[near])[2]) < band
    return near


def _fit(points: np.ndarray, near_plane: np.ndarray, size: float) -> Surface:
    """Bend the plane to follow its points outwards, then tighten it to their noise."""
    centre, axes = points[near_plane].mean(0), principal_axes(points[near_plane])
    local = (points - centre) @ axes.T
    low, high = np.quantile(local[:, :2], [0.002, 0.998], axis=0)
    cell = max(min((high - low).max(), 2 * size), _BAND * size) / (NODES - 1)
    corner = (low + high - cell * (NODES - 1)) / 2
    blend, height = Blend((local[:, :2] - corner) / cell), local[:, 2]

    held = near_plane
    for _ in range(12):
        relief = blend.fit(height, held, _RELIEF_STIFFNESS)
        before, held = held.sum(), np.abs(height - blend.of(relief)) < _BAND * size
        if held.sum() < 1.005 * before:
            break
    for _ in range(4):
        miss = np.abs(height - blend.of(relief))
        # Clipped, so that the foot of an object does not pass for noise.
        noise = blend.fit(miss.clip(0, 4 * np.median(miss[held])), held, _NOISE_STIFFNESS)
        tolerance = (_NOISE_MARGIN * noise).clip(_TIGHTEST * size, _LOOSEST * size)
        held = miss < blend.of(tolerance)
        relief = blend.fit(height, held, _RELIEF_STIFFNESS)
    return Surface(centre + corner @ axes[:2], axes, cell, relief, tolerance)
