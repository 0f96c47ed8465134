"""A complete training shape."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np


@dataclass(frozen=True, eq=False)
class Shape:
    """A whole object, +y up and +x front.

    Attributes:
        vertices: [V, 3] float32.
        faces: [F, 3] triangles of any winding; none at all for a shape given as surface points.
        scan: [n, 3] a partial scan that came with the shape, to use in place of a simulated one.
    """

    name: str
    category: str
    vertices: np.ndarray
    faces: np.ndarray
    scan: np.ndarray | None = None

    def load(self, rng: np.random.Generator) -> "Shape":
        """As an entry of a data set, it is in memory already."""
        return self

    def mapped(self, move: Callable[[np.ndarray], np.ndarray]) -> "Shape":
        """With a function of [n, 3] points applied to the shape and to its scan."""
        scan = None if self.scan is None else move(self.scan).astype(np.float32)
        return replace(self, vertices=move(self.vertices).astype(np.float32), scan=scan)

    def normalised(self) -> "Shape":
        """In the model frame: the box centred on the origin, with diagonal 1."""
        columns = self.vertices.T.copy()  # reducing along rows of three is ten times slower
        low, high = columns.min(1), columns.max(1)
        return self.mapped(lambda points: (points - (low + high) / 2) / np.linalg.norm(high - low))

    def sample(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """[count, 3] points drawn evenly by area, in random order."""
        if not len(self.faces):
            return self.vertices[np.resize(rng.permutation(len(self.vertices)), count)]
        a, b, c = self.vertices.take(self.faces.T, axis=0)
        normal = np.cross(b - a, c - a)
        area = np.sqrt(np.einsum("ij,ij->i", normal, normal), dtype=np.float64)
        face = np.repeat(np.arange(len(area)), rng.multinomial(count, area / area.sum()))
        rng.shuffle(face)
        a, b, c = (corner.T.take(face, axis=1) for corner in (a, b, c))
        along, across = rng.random((2, count), np.float32)
        return (a + np.sqrt(along) * (b + across * (c - b) - a)).T.astype(np.float32, order="C")
