"""Squaring a pose with the scan's own flat faces, which fix it more finely than a network can."""

import numpy as np
from scipy.spatial.transform import Rotation

from skeletail.core.ops.search import nearest

# A normal counts for an axis if it is within about this many degrees; narrower at each round.
_TOLERANCES = (8, 6, 4, 3, 2)
# As a share of the normals: an axis with less support than this hardly moves the pose.
_INERTIA = 0.03


def surface_normals(anchors: np.ndarray) -> np.ndarray:
    """[n, 3] unit normals, of either sign, at those of [A, 3] points where the scan is flat."""
    around = anchors[nearest(anchors, anchors, 10)[1]]
    around -= around.mean(1, keepdims=True)
    variances, directions = np.linalg.eigh(around.transpose(0, 2, 1) @ around)
    return directions[variances[:, 0] < 0.1 * variances[:, 1], :, 0]


def squared(turn: np.ndarray, normals: np.ndarray, free: np.ndarray) -> np.ndarray:
    """The [3, 3] turn, nudged about the `free` axes until faces near an axis lie along it."""
    for degrees in _TOLERANCES:
        turned = normals @ turn.T
        axes = np.eye(3)[np.abs(turned).argmax(1)] * np.sign(turned)
        errors = np.cross(turned, axes)
        weights = np.exp(-np.square(errors).sum(1) / (2 * np.radians(degrees) ** 2))
        support = weights @ (1 - np.abs(axes)) + _INERTIA * len(normals) + 1
        turn = Rotation.from_rotvec(free * (weights @ errors) / support).as_matrix() @ turn
    return turn
