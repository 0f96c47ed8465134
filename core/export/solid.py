"""The solid that a completion encloses, which gives its closed surface and its outward normals.

A ball too large to pass between neighbouring points is rolled over them from outside, and what
it cannot reach is solid. Unlike Poisson reconstruction, this needs no normals to start from,
ignores inner surfaces, and gives sheets and rods a body.
"""

from collections.abc import Callable

import numpy as np
from scipy import ndimage

from skeletail.core.completion import Completion
from skeletail.core.ops.search import nearest

# Lengths are in voxels.
_VOXELS_ACROSS = 200  # the object's diagonal
_BALL_RADII = (2.5, 12.0)
_HALF_THICKNESS = 0.8  # the least that a sheet or rod is given
_HAZE = 2.0  # times the usual spacing
_SPECK = 30  # a loose piece shorter than this is noise


class Solid:
    """A completion's points on a grid that follows the object's own axes."""

    def __init__(self, completion: Completion) -> None:
        self._frame, self._floor = completion.frame, completion.floor
        result = self._frame.to_model(completion.points)
        low, high = result.min(0), result.max(0)
        self._voxel = float(np.linalg.norm(high - low)) / _VOXELS_ACROSS or 1.0

        # Where a network is unsure it leaves a haze of points, which would web legs together.
        result = _thinned(result / self._voxel)
        reach = _reach(result)
        result = result[reach <= _HAZE * np.median(reach)]
        self._radius = float(np.clip(np.quantile(_reach(result), 0.95), *_BALL_RADII))

        # The scan adds detail, but its stray points stay out.
        scan = completion.scan.points
        scan = self._frame.to_model(scan[:: len(scan) // 200_000 + 1]) / self._voxel
        points = _thinned(np.concatenate([result, scan[nearest(scan, result)[0] < self._radius]]))

        margin = self._radius + 3
        self._corner = points.min(0) - margin
        self._points = points - self._corner
        self._depth = self._depth_field(np.ceil(self._points.max(0) + margin).astype(int) + 1)

    def _depth_field(self, shape: np.ndarray) -> np.ndarray:
        """Each voxel's distance from the nearest place that the ball's centre can reach."""
        empty = np.ones(shape, bool)
        empty[*np.rint(self._points).astype(int).T] = False
        clearance = ndimage.distance_transform_edt(empty).astype(np.float32)
        # Near the ball's radius, distances between voxels are too coarse.
        shell = np.nonzero(abs(clearance - self._radius) < 2)
        clearance[shell] = nearest(np.stack(shell, axis=1).astype(np.float32), self._points)[0]
        regions, _ = ndimage.label(clearance > self._radius)
        distance, closest = ndimage.distance_transform_edt(
            regions != regions[0, 0, 0], return_indices=True
        )
        depth = distance.astype(np.float32) - (clearance[*closest] - self._radius)
        return ndimage.gaussian_filter(depth, 0.8)

    def surface(self) -> tuple[np.ndarray, np.ndarray]:
        """[V, 3] vertices in the scan's coordinates, and [F, 3] triangles that face outwards."""
        from skimage.measure import marching_cubes

        # The surface lies one radius deep, or just short of the ridge where a part is too thin.
        ridge = ndimage.maximum_filter(self._depth, 5)
        level = np.clip(ridge - _HALF_THICKNESS, self._radius / 4, self._radius)
        # Beside a thick part, a thin one's ridge shows only as a place that bends without sloping.
        smooth = ndimage.gaussian_filter(self._depth, 1.5)
        slope = np.linalg.norm(np.gradient(smooth), axis=0)
        lift = np.clip(4 * (self._depth - smooth) - 0.6, 0, 1.8) * np.clip(2.8 - 4 * slope, 0, 1)
        inside = self._depth - np.minimum(level, self._radius - lift)
        inside = ndimage.gaussian_filter(inside, 0.5)
        if self._floor is not None:
            inside = np.minimum(inside, self._heights(self._floor.height))

        pieces, _ = ndimage.label(inside > 0)
        lengths = [max(s.stop - s.start for s in box) for box in ndimage.find_objects(pieces)]
        is_kept = np.array([0, *lengths]) >= min(_SPECK, max(lengths, default=1))
        air, _ = ndimage.label(~is_kept[pieces])
        # Values near zero would put several vertices in one place.
        inside = abs(inside).clip(0.02) * np.where(air == air[0, 0, 0], -1, 1)
        vertices, faces, _, _ = marching_cubes(inside, 0.0, gradient_direction="ascent")
        return self._to_scan(vertices), faces.astype(np.int64)

    def _to_scan(self, cells: np.ndarray) -> np.ndarray:
        return self._frame.to_scan((cells.astype(np.float64) + self._corner) * self._voxel)

    def _heights(self, height: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """Each voxel's height above the floor, in voxels."""
        base, *steps = height(self._to_scan(np.eye(4, 3, -1))) / (self._voxel * self._frame.size)
        return base + np.tensordot(np.array(steps) - base, np.indices(self._depth.shape), 1)

    def normals(self, points: np.ndarray) -> np.ndarray:
        """[n, 3] float32 outward unit normals at [n, 3] points, both in the scan's coordinates."""
        own = self._points
        patches = own[_neighbours(own, 24)[1]]
        patches -= patches.mean(1, keepdims=True)
        normals = np.linalg.eigh(patches.transpose(0, 2, 1) @ patches)[1][..., 0]

        behind, ahead = (
            ndimage.map_coordinates(self._depth, (own + step * normals).T, order=1, mode="nearest")
            for step in (-self._radius, self._radius)
        )
        # Both sides of a sheet are outside; there, the side away from the centre wins.
        away = own - own.mean(0)
        outward = (normals * away).sum(1) / np.linalg.norm(away, axis=1).clip(1)
        normals[behind - ahead + np.tanh(4 * outward) < 0] *= -1

        # Clipped, since the square of a far stray's distance would overflow.
        cells = (self._frame.to_model(points) / self._voxel - self._corner).clip(-1e6, 1e6)
        return (normals @ self._frame.axes).astype(np.float32)[nearest(cells, own)[1]]


def _thinned(points: np.ndarray) -> np.ndarray:
    """One of the [n, 3] points in each voxel, so that clumps do not pass for close spacing."""
    return points[np.unique(np.floor(points).astype(int), axis=0, return_index=True)[1]]


def _neighbours(points: np.ndarray, count: int) -> list[np.ndarray]:
    """[n, k] distances to, and indices of, each point's nearest, itself included."""
    found = nearest(points, points, min(count, len(points)))
    return [part.reshape(len(points), -1) for part in found]


def _reach(points: np.ndarray) -> np.ndarray:
    """[n] how far ten neighbours reach. Among points strewn at random, so does the widest hole."""
    return _neighbours(points, 11)[0][:, -1]
