"""Folders of meshes as people have them."""

import numpy as np

from skeletail.core.data.procedural import generate
from skeletail.core.io import write_mesh

# Rows of model axes to those of a CAD program: z up, and the front towards -y.
CAD_AXES = np.array([[0, -1, 0], [0, 0, 1], [-1, 0, 0]])


def save_meshes(folder, category="chair", count=6, suffix=".stl", axes=CAD_AXES, size=900):
    """Returns the shapes in the model frame, by file name. The files lie far from their origin."""
    shapes = {f"{category} {seed}{suffix}": generate(category, seed) for seed in range(count)}
    for name, shape in shapes.items():
        write_mesh(folder / name, size * (shape.vertices @ axes + [3, 5, 7]), shape.faces)
    return shapes
