"""Bounding a shape's size, since the cost of each training sample grows with it."""

from dataclasses import replace

import numpy as np

from skeletail.core.data.shape import Shape

MOST_FACES = 30_000
MOST_POINTS = 32_768
_FINEST_CELL = 1 / 400  # of the diagonal; a simulated scan's points are four times as far apart


def simplified(shape: Shape) -> Shape:
    """For a shape in the model frame. A mesh's vertices merge in the finest grid that will do."""
    if not len(shape.faces) and len(shape.vertices) > MOST_POINTS:
        rows = np.random.default_rng(0).choice(len(shape.vertices), MOST_POINTS, replace=False)
        return replace(shape, vertices=shape.vertices[rows])
    cell = _FINEST_CELL
    while len(shape.faces) > MOST_FACES:
        shape, cell = _merged(shape, cell), 1.25 * cell
    return shape


def _merged(shape: Shape, cell: float) -> Shape:
    cells = ((shape.vertices + 1) / cell).astype(np.int64)
    owner = np.unique(cells @ [1 << 40, 1 << 20, 1], return_inverse=True)[1]
    sums = np.stack([np.bincount(owner, column) for column in shape.vertices.T], 1)
    vertices = (sums / np.bincount(owner)[:, None]).astype(np.float32)
    faces = np.sort(owner[shape.faces], 1)
    faces = np.unique(faces[(np.diff(faces) > 0).all(1)], axis=0)
    used, faces = np.unique(faces, return_inverse=True)
    return replace(shape, vertices=vertices[used], faces=faces.reshape(-1, 3).astype(np.int32))
