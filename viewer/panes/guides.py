"""The lines that show a frame: the object's box, its arrows and the ground under it."""

from itertools import combinations, product

import numpy as np

from skeletail.core.frame import Frame
from skeletail.viewer.panes.picture import Arrow

GROUND_CELL = 0.1  # in the model frame, where the object's diagonal is 1

# Corners of a box count in binary, so an edge joins two that differ in one bit.
_EDGES = np.array([(a, b) for a, b in combinations(range(8), 2) if (a ^ b).bit_count() == 1])


def box_edges(frame: Frame, box: np.ndarray) -> np.ndarray:
    """[12, 2, 3] segments of a [2, 3] box of the model frame."""
    return frame.to_scan(np.array(list(product(*box.T))))[_EDGES]


def ground(frame: Frame, box: np.ndarray) -> np.ndarray:
    """[n, 2, 3] segments of a grid just larger than the box's underside."""
    cells_x, cells_z = np.ceil(np.abs(box).max(0)[[0, 2]] / GROUND_CELL).astype(int) + 1
    y = box[0, 1] / GROUND_CELL
    lines = [((x, y, -cells_z), (x, y, cells_z)) for x in range(-cells_x, cells_x + 1)]
    lines += [((-cells_x, y, z), (cells_x, y, z)) for z in range(-cells_z, cells_z + 1)]
    return frame.to_scan(np.array(lines) * GROUND_CELL)


def arrows(frame: Frame, box: np.ndarray) -> tuple[Arrow, ...]:
    """Along two edges of the box, from one of its lower back corners."""
    (back, bottom, side), (front, top, _) = box
    corner, up, forward = frame.to_scan(
        np.array([(back, bottom, side), (back, top, side), (front, bottom, side)])
    )
    return Arrow(corner, up, "up"), Arrow(corner, forward, "front")
