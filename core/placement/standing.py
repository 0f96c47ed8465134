"""Which way up, and which way round, a set of complete shapes was saved.

Shapes are given as [N, 3] surface points in random order, centred and with a diagonal of 1.
"""

from collections.abc import Sequence

import numpy as np
import torch
from scipy.spatial import ConvexHull, QhullError

from skeletail.core.limits import NETWORK_POINTS
from skeletail.core.ops.search import nearest
from skeletail.core.placement.axes import direction
from skeletail.core.placement.search import CUBE, QUARTER_TURNS, shipped_placer

# Below this, `evidence_for_z` is a guess.
CLEAR_EVIDENCE = 0.5
_TOUCHING = 0.01
# A mirror image this much nearer to the shape than another is its plane of symmetry.
_MORE_SYMMETRIC = 0.8
# How far the placer's score must favour another heading for the shapes to be turned to it.
_WORTH_TURNING = 1.0


def upright(up: str) -> np.ndarray:
    """[3, 3] the least turn that takes an axis such as "z" or "-y" to +y."""
    return next(turn for turn in CUBE if turn[1] @ direction(up) > 0.5)


def evidence_for_z(points: np.ndarray, origin: np.ndarray) -> float:
    """Above 0 if the shape seems to have z up, and below if y; `origin` is its file's own.

    Things are modelled standing on the origin, differ more from top to bottom than from side to
    side, and have a base to stand on. The placer adds what it knows of everyday objects.
    """
    y, z = (points @ upright(up).T for up in "yz")
    rests = np.abs(points.min(0) - origin) < _TOUCHING
    lopsided = np.log2(_asymmetry(points, 2) / _asymmetry(points, 1))
    liked = _heading_scores(z).max() - _heading_scores(y).max()
    return float(
        3 * (int(rests[2]) - int(rests[1]))
        + 2 * np.clip(lopsided, -1, 1) * _is_mirrored(points)
        + 1.5 * (_footing(z) - _footing(y))
        + np.tanh(liked / 3)
    )


def heading(shapes: Sequence[np.ndarray]) -> np.ndarray:
    """[3, 3] quarter turn of upright shapes: any mirror plane to z = 0, a known front to +x."""
    scores = np.mean([_heading_scores(points) for points in shapes], 0)
    along, across = (np.mean([_asymmetry(points, axis) for points in shapes]) for axis in (0, 2))
    allowed = [0, 1, 2, 3]
    if min(along, across) < _MORE_SYMMETRIC * max(along, across):
        allowed = [0, 2] if across < along else [1, 3]
    scores[allowed[0]] += _WORTH_TURNING
    return QUARTER_TURNS[max(allowed, key=lambda turn: scores[turn])].round()


def _asymmetry(points: np.ndarray, axis: int) -> float:
    """How far the mirror image lies from the shape; never 0, since both are samples."""
    return _gap(points, np.where(np.arange(3) == axis, -1, 1))


def _gap(points: np.ndarray, signs: np.ndarray) -> float:
    """The mean distance to the rest from a few of the points, with [3] signs applied."""
    few = len(points) // 16 + 1
    return float(nearest(points[:few] * signs, points[few:])[0].mean()) + 1e-4


def _is_mirrored(points: np.ndarray) -> bool:
    """Whether y or z is the normal of a mirror plane, and not merely less lopsided."""
    spacing = _gap(points, np.ones(3))
    return min(_asymmetry(points, 1), _asymmetry(points, 2)) < 1.6 * spacing


def _footing(points: np.ndarray) -> float:
    """The share of an upright shape's outline that its points on the floor enclose."""
    plan, heights = points[:, [0, 2]], points[:, 1]
    try:
        feet = ConvexHull(plan[heights < heights.min() + _TOUCHING])
        return float(feet.volume / ConvexHull(plan).volume)
    except QhullError:  # it stands on a point or an edge
        return 0.0


@torch.no_grad()
def _heading_scores(points: np.ndarray) -> np.ndarray:
    """[4] how well the placer likes each quarter turn of an upright shape."""
    placer = shipped_placer()
    scans = torch.tensor(points[None, :NETWORK_POINTS], dtype=torch.float32)
    verdict = placer(placer.describe(scans), scans.new_tensor(QUARTER_TURNS[None]))
    return verdict.score[0].numpy()
