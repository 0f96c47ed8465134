"""A complete training shape."""

from dataclasses import dataclass, replace

import numpy as np


@dataclass(frozen=True, eq=False)
class Shape:
    """A whole object, +y up and +x front.

    Attributes:
        vertices: [V, 3] float32.
        faces: [F, 3] triangles of any winding; none at all for a shape given as surface points.
    """

    name: str
    category: str
    vertices: np.ndarray
    faces: np.ndarray

    def normalised(self) -> "Shape":
        """In the model frame: the box centred on the origin, with diagonal 1."""
        low, high = self.vertices.min(0), self.vertices.max(0)
        vertices = (self.vertices - (low + high) / 2) / np.linalg.norm(high - low)
        return replace(self, vertices=vertices.astype(np.float32))

    def sample(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """[count, 3] points drawn evenly by area, in random order."""
        if not len(self.faces):
            return self.vertices[np.resize(rng.permutation(len(self.vertices)), count)]
        a, b, c = self.vertices[self.faces].transpose(1, 0, 2)
        area = np.linalg.norm(np.cross(b - a, c - a), axis=1).astype(np.float64)
        face = rng.choice(len(area), count, p=area / area.sum())
        root, across = np.sqrt(rng.random((count, 1))), rng.random((count, 1))
        edge = b[face] + across * (c[face] - b[face])
        return (a[face] + root * (edge - a[face])).astype(np.float32)
