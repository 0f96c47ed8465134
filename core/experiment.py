"""What-if changes to a scan. Whatever they move or make up is flagged as not measured."""

from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from skeletail.core.cloud import INVENTED, PointCloud
from skeletail.core.data.scanner import Camera, photograph
from skeletail.core.data.shape import Shape
from skeletail.core.errors import SkeletailError
from skeletail.core.limits import MIN_POINTS
from skeletail.core.ops.search import nearest

# The attribute that exports pair with INVENTED: how far a point is from a measured one.
DISTANCE = "scan_distance"
# In diagonals of the shape: the gap between a virtual camera's rays, and its least distance.
_PITCH = 0.008
_NEAREST_EYE = 0.8
_MOST_SURFACE_POINTS = 500_000


class Cut(NamedTuple):
    """A ball to take out of a scan, in the scan's coordinates."""

    centre: tuple[float, float, float]
    radius: float


@dataclass(frozen=True)
class Experiment:
    """Cuts, then thinning, then noise. The default changes nothing, and is false.

    Attributes:
        points: the most that are kept, drawn at random. Fewer are always among more.
        noise: the standard deviation along each axis, as a part of the scan's diagonal.
    """

    points: int | None = None
    noise: float = 0.0
    cuts: tuple[Cut, ...] = ()
    seed: int = 0

    def __post_init__(self) -> None:
        if self.points is not None and self.points < MIN_POINTS:
            raise SkeletailError(f"an experiment must keep {MIN_POINTS} points or more")
        if not 0 <= self.noise <= 1:
            raise SkeletailError("noise is a part of the scan's diagonal, from 0 to 1")

    def __bool__(self) -> bool:
        return bool(self.points or self.noise or self.cuts)

    def uncut(self, points: np.ndarray) -> np.ndarray:
        """[N] whether each of [N, 3] points lies outside every cut."""
        outside = np.ones(len(points), bool)
        for radius, cuts in groupby(self.cuts, lambda cut: cut.radius):
            outside &= nearest(points, np.array([cut.centre for cut in cuts]))[0] > radius
        return outside

    def apply(self, scan: PointCloud) -> PointCloud:
        """The changed scan, with the points that are left in their order."""
        thinning, shaking = np.random.default_rng(self.seed).spawn(2)
        kept = self.uncut(scan.points)
        if (left := int(kept.sum())) < MIN_POINTS:
            raise SkeletailError(f"the cuts leave {left} points; {MIN_POINTS} are needed")
        if self.points and self.points < left:
            order = thinning.permutation(len(scan))
            kept[order[kept[order]][self.points :]] = False
        changed = scan.select(kept)
        if not self.noise:
            return changed
        spread = self.noise * np.linalg.norm(np.ptp(scan.points, axis=0))
        shifts = spread * shaking.standard_normal(scan.points.shape, np.float32)[kept]
        moved = replace(changed, points=changed.points + shifts)
        return _flagged(moved, np.linalg.norm(shifts, axis=1))


def virtual_scan(
    vertices: np.ndarray, eye: np.ndarray, faces: np.ndarray | None = None
) -> PointCloud:
    """What a depth camera at a [3] `eye` sees of a mesh, or of [V, 3] points on a whole surface."""
    low, high = vertices.min(0), vertices.max(0)
    centre, size = (low + high) / 2, np.linalg.norm(high - low)
    position = np.asarray(eye) - centre
    if not (size and position.any()):
        raise SkeletailError("a virtual scan needs a shape with some size, and an eye outside it")
    position = position / min(size, np.linalg.norm(position) / _NEAREST_EYE)
    pitch = _PITCH
    if faces is None or not len(faces):
        vertices = vertices[:: len(vertices) // _MOST_SURFACE_POINTS + 1]
        faces = np.empty((0, 3), np.int64)
        # Rays closer together than the points would pass between them, and see the far side.
        gaps = nearest(vertices[:: len(vertices) // 1000 + 1], vertices, min(5, len(vertices)))[0]
        pitch = max(pitch, np.median(gaps[:, -1]) / size)
    shape = Shape("", "", ((vertices - centre) / size).astype(np.float32), faces)
    seen = photograph(shape, Camera(position, (pitch, pitch))).astype(np.float64)
    if len(seen) < MIN_POINTS:
        raise SkeletailError(f"a scan from there has {len(seen)} points; {MIN_POINTS} are needed")
    return _flagged(PointCloud(seen * size + centre), np.zeros(len(seen)))


def _flagged(cloud: PointCloud, distances: np.ndarray) -> PointCloud:
    """With every point marked as exports mark invented ones, which they then pass on."""
    own = dict(cloud.attributes)
    if INVENTED in own and DISTANCE in own:
        distances = distances + own[DISTANCE]
    else:
        own = {f"source_{k}" if k in (INVENTED, DISTANCE) else k: v for k, v in own.items()}
    own[INVENTED], own[DISTANCE] = np.ones(len(cloud), np.uint8), distances.astype(np.float32)
    return replace(cloud, attributes=own)
