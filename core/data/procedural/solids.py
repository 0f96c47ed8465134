"""The solids that every procedural shape is put together from."""

from functools import cache
from math import comb

import numpy as np
from numpy.typing import ArrayLike

from skeletail.core.data.procedural.mesh import Mesh

Span = tuple[float, float]

SQUARE = np.array([[1.0, 1], [-1, 1], [-1, -1], [1, -1]])


def outline(sides: int = 16, squareness: float = 2) -> np.ndarray:
    """[sides, 2] superellipse of radius 1: a circle at 2, ever more square above."""
    angle = np.arange(sides) * 2 * np.pi / sides
    circle = np.stack([np.cos(angle), np.sin(angle)], 1).round(12)
    return np.sign(circle) * np.abs(circle) ** (2 / squareness)


ROUND, ROD = outline(), outline(6)


def stack(x: ArrayLike, y: ArrayLike, z: ArrayLike) -> np.ndarray:
    """[..., 3] points from coordinates that broadcast."""
    return np.stack(np.broadcast_arrays(x, y, z), -1).astype(float)


@cache
def _grid_faces(rows: int, columns: int, wrapped: bool) -> np.ndarray:
    index = np.arange(rows * columns).reshape(rows, columns)
    if wrapped:
        index = np.c_[index, index[:, 0]]
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    return np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)


def sheet(grid: ArrayLike, wrapped: bool = False) -> Mesh:
    """The surface through a [rows, columns, 3] grid; `wrapped` joins each row's ends."""
    grid = np.asarray(grid, float)
    return Mesh(grid.reshape(-1, 3), _grid_faces(grid.shape[0], grid.shape[1], wrapped))


def loft(rings: ArrayLike, capped: bool = True) -> Mesh:
    """The skin over [rings, sides, 3] closed curves."""
    rings = np.asarray(rings, float)
    if capped:
        ends = np.repeat(rings[[0, -1]].mean(1, keepdims=True), rings.shape[1], 1)
        rings = np.concatenate([ends[:1], rings, ends[1:]])
    return sheet(rings, wrapped=True)


def lathe(radii: ArrayLike, heights: ArrayLike, plan: np.ndarray = ROUND) -> Mesh:
    """A profile swept about the y axis along a [sides, 2] plan. A radius of 0 closes an end."""
    radius = np.asarray(radii, float)[:, None]
    height = np.asarray(heights, float)[:, None]
    return loft(stack(radius * plan[:, 0], height, radius * plan[:, 1]), capped=False)


def drum(radius: float, y: Span, plan: np.ndarray = ROUND, taper: float = 1) -> Mesh:
    """A closed cylinder on the y axis; `taper` is the top's radius over the bottom's."""
    return lathe([0, radius, radius * taper, 0], [y[0], y[0], y[1], y[1]], plan)


def ball(radius: float, sides: int = 12) -> Mesh:
    angle = np.linspace(0, np.pi, sides // 2 + 1)
    return lathe(radius * np.sin(angle), -radius * np.cos(angle), outline(sides))


_CUBE_CORNERS = np.array([[x, y, z] for x in (0, 1) for y in (0, 1) for z in (0, 1)])
_CUBE_SIDES = np.array(
    [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]]
)
_CUBE_FACES = _CUBE_SIDES[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def across(half: float) -> Span:
    return -half, half


def box(x: Span, y: Span, z: Span) -> Mesh:
    low, high = np.array([x, y, z], float).T
    return Mesh(low + _CUBE_CORNERS * (high - low), _CUBE_FACES)


def cushion(x: Span, y: Span, z: Span, rounding: float = 0.5) -> Mesh:
    """A box with round edges; at a `rounding` of 1 its thinnest way is all curve."""
    if rounding < 0.1:
        return box(x, y, z)
    spans = np.array([x, y, z], float)
    half = np.abs(spans[:, 1] - spans[:, 0]) / 2
    radius = rounding * half.min()
    core = half - radius
    latitude = np.radians([-90, -45, 0, 0, 45, 90])[:, None]
    longitude = np.radians([0, 45, 90, 90, 135, 180, 180, 225, 270, 270, 315, 360])
    quadrant = np.repeat(SQUARE, 3, 0)
    rings = stack(
        core[0] * quadrant[:, 0] + radius * np.cos(latitude) * np.cos(longitude),
        core[1] * np.repeat([-1, 1], 3)[:, None] + radius * np.sin(latitude),
        core[2] * quadrant[:, 1] + radius * np.cos(latitude) * np.sin(longitude),
    )
    return loft(rings + spans.mean(1))


def slab(polygon: ArrayLike, z: Span) -> Mesh:
    """A [n, 2] polygon in x and y, all of it in view of its centre, given a thickness."""
    x, y = np.asarray(polygon, float).T
    return loft(stack(x, y, np.array(z)[:, None]))


def tube(path: ArrayLike, radius: ArrayLike, plan: np.ndarray = ROD) -> Mesh:
    """A rod along a [n, 3] path, with one radius or one for each point."""
    path = np.asarray(path, float)
    steps = _unit(np.diff(path, axis=0))
    tangents = _unit(np.concatenate([steps[:1], steps[1:] + steps[:-1], steps[-1:]]))
    # The axis least along the path keeps the rings from twisting, and square bars upright.
    steady = np.eye(3)[np.abs(tangents).max(0).argmin()]
    first = _unit(steady - (tangents @ steady)[:, None] * tangents)
    second = np.cross(tangents, first)
    rings = plan[:, :1] * first[:, None] + plan[:, 1:] * second[:, None]
    return loft(path[:, None] + np.reshape(radius, (-1, 1, 1)) * rings)


def hoop(radius: float, thickness: float, sides: int = 16) -> Mesh:
    """A torus about the y axis."""
    section = thickness * np.r_[ROD, ROD[:1]]
    return lathe(radius + section[:, 0], section[:, 1], outline(sides))


def curve(*controls: ArrayLike, count: int = 8) -> np.ndarray:
    """[count, d] points of the Bezier curve with these control points."""
    t, degree = np.linspace(0, 1, count)[:, None], len(controls) - 1
    order = np.arange(degree + 1)
    weights = [comb(degree, k) for k in order] * t**order * (1 - t) ** (degree - order)
    return weights @ np.array(controls, float)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
