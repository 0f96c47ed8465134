"""A triangle mesh that can be moved, copied and added to another."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

X, Y, Z = 0, 1, 2


@dataclass(frozen=True, eq=False)
class Mesh:
    """[V, 3] vertices and [F, 3] faces. `Mesh()` is empty, and `+` joins two."""

    vertices: np.ndarray = field(default_factory=lambda: np.zeros((0, 3)))
    faces: np.ndarray = field(default_factory=lambda: np.zeros((0, 3), np.int64))

    def __add__(self, other: "Mesh") -> "Mesh":
        return Mesh(
            np.concatenate([self.vertices, other.vertices]),
            np.concatenate([self.faces, other.faces + len(self.vertices)]),
        )

    def moved(self, x: float = 0, y: float = 0, z: float = 0) -> "Mesh":
        return Mesh(self.vertices + np.array([x, y, z]), self.faces)

    def scaled(self, x: float = 1, y: float = 1, z: float = 1) -> "Mesh":
        return Mesh(self.vertices * (x, y, z), self.faces)

    def turned(self, axis: int, degrees: float) -> "Mesh":
        """Turned anticlockwise about an axis through the origin."""
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        first, second = (axis + 1) % 3, (axis + 2) % 3
        turn = np.eye(3)
        turn[[first, first, second, second], [first, second, first, second]] = cos, sin, -sin, cos
        return Mesh(self.vertices @ turn, self.faces)

    def paired(self) -> "Mesh":
        """With its twin on the other side of z = 0."""
        return self + self.scaled(z=-1)

    def cornered(self) -> "Mesh":
        """With its three twins across x = 0 and z = 0."""
        return (self + self.scaled(x=-1)).paired()

    def around(self, count: int) -> "Mesh":
        """Copies spaced evenly about the y axis."""
        return join(self.turned(Y, 360 * step / count) for step in range(count))

    def without_slivers(self) -> "Mesh":
        """Without the faces of no area that tips and poles leave, nor their vertices."""
        a, b, c = self.vertices[self.faces].transpose(1, 0, 2)
        area = np.linalg.norm(np.cross(b - a, c - a), axis=1)
        used, faces = np.unique(self.faces[area > 1e-9 * area.max()], return_inverse=True)
        return Mesh(self.vertices[used], faces.reshape(-1, 3))


def join(meshes: Iterable[Mesh]) -> Mesh:
    return sum(meshes, Mesh())
