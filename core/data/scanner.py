"""A virtual depth camera: a regular grid of rays, each stopping at the first surface."""

from dataclasses import dataclass

import numpy as np

from skeletail.core.data.shape import Shape

# Surface points stand for discs about this wide, in a shape of diagonal 1.
_SPLAT = 0.012


@dataclass(frozen=True, eq=False)
class Camera:
    """A pinhole that looks at the origin from outside the shape.

    Attributes:
        position: [3].
        pitch: the distance between columns and between rows of rays, measured at the origin.
        roll: radians about the line of sight; at 0 the rows are level.
    """

    position: np.ndarray
    pitch: tuple[float, float] = (0.01, 0.01)
    roll: float = 0.0

    def axes(self) -> np.ndarray:
        """[3, 3] rows: across the image, up the image, and ahead."""
        x, y, z = -self.position / np.linalg.norm(self.position)
        heading, level = np.arctan2(z, x), np.hypot(x, z)
        across = np.array([-np.sin(heading), 0, np.cos(heading)])
        up = np.array([-y * np.cos(heading), level, -y * np.sin(heading)])
        cos, sin = np.cos(self.roll), np.sin(self.roll)
        return np.array([cos * across + sin * up, cos * up - sin * across, [x, y, z]])


def photograph(shape: Shape, camera: Camera) -> np.ndarray:
    """[n, 3] float32 points of the shape that the camera sees."""
    axes = camera.axes()
    step = np.array(camera.pitch)[:, None] / np.linalg.norm(camera.position)
    view = (axes @ (shape.vertices - camera.position).T).astype(np.float32)  # [3, V]
    if not len(shape.faces):
        cell = np.maximum(step, _SPLAT / np.linalg.norm(camera.position))
        return shape.vertices[_unhidden(view[:2] / view[2] / cell, view[2])]
    pixels, depth = _rasterise((view[:2] / view[2] / step).astype(np.float32), view[2], shape.faces)
    seen = np.concatenate([pixels * step * depth, depth[None]])
    return (seen.T @ axes + camera.position).astype(np.float32)


def _rasterise(
    image: np.ndarray, depth: np.ndarray, faces: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The [2, n] whole pixels that triangles cover, and the [n] least depth at each.

    `image` is [2, V], in pixels. Interpolating inverse depth gives exactly what casting each
    pixel's ray would, and needs no library that a GPU host may lack.
    """
    corners = image.take(faces.T, axis=1)  # [2, 3, F]
    low = np.ceil(corners.min(1))
    size = (np.floor(corners.max(1)) - low + 1).astype(np.int32)
    (x1, x2), (y1, y2) = corners[:, 1:] - corners[:, :1]
    area = x1 * y2 - x2 * y1
    live = np.flatnonzero((size[0] * size[1] > 0) & (np.abs(area) > 1e-6))
    if not len(live):
        return np.empty((2, 0)), np.empty(0)

    # One candidate for each pixel of each triangle's box.
    counts = size[0, live] * size[1, live]
    rank = np.arange(counts.sum(), dtype=np.int32) - np.repeat(
        np.cumsum(counts, dtype=np.int32) - counts, counts
    )
    row, column = np.divmod(rank, np.repeat(size[0, live], counts))
    start = (low - corners[:, 0])[:, live]
    slopes = np.stack([y2, -x2, -y1, x1])[:, live] / area[live]
    dx, dy, *slope = np.repeat(np.concatenate([start, slopes]), counts, axis=1)
    dx, dy = dx + column.astype(np.float32), dy + row.astype(np.float32)
    u, v = dx * slope[0] + dy * slope[1], dx * slope[2] + dy * slope[3]
    hit = np.flatnonzero((u >= -1e-5) & (v >= -1e-5) & (u + v <= 1 + 1e-5))

    face = np.repeat(live, counts)[hit]
    a, b, c = (1 / depth).take(faces.T).take(face, axis=1)
    origin = low.min(1, keepdims=True)
    x, y = (low - origin).astype(np.int64).take(face, axis=1)
    width, height = (image.max(1) - origin[:, 0]).astype(np.int64) + 1
    nearness = np.zeros(width * height, np.float32)
    pixel = (x + column[hit]) * height + y + row[hit]
    np.maximum.at(nearness, pixel, a + u[hit] * (b - a) + v[hit] * (c - a))
    covered = np.flatnonzero(nearness)
    return np.stack(np.divmod(covered, height)) + origin, 1 / nearness[covered]


def _unhidden(image: np.ndarray, depth: np.ndarray) -> np.ndarray:
    """[V] mask of surface points in front, for [2, V] positions in cells of a depth buffer."""
    from scipy.ndimage import minimum_filter

    cells = (image - image.min(1, keepdims=True)).astype(np.int64)
    front = np.full(cells.max(1) + 1, np.inf, np.float32)
    flat = cells[0] * front.shape[1] + cells[1]
    np.minimum.at(front.reshape(-1), flat, depth)
    # A cell that no front point fell in must not show the back through it.
    limit = np.minimum(front + 0.004, minimum_filter(front, 3) + 0.045)
    return depth < limit.take(flat)
