"""How many objects a scan's clusters are. Each takes their [n, 3] points, the fullest first."""

import numpy as np

from skeletail.core.ops.search import nearest
from skeletail.core.scene.piece import LEAST_TELLING, Piece
from skeletail.core.scene.thinning import sample

# As shares of the largest cluster's size.
_LEAST_CLEARANCE, _LONGEST_LEG = 0.35, 0.4
# As a share of their distance from the line that joins them.
_MOST_DRIFT = 0.36
# Closer objects are a crowd if there are so many, of so many points, spread over so many sizes.
_CROWDS = ((3, 200, 2.5), (4, 60, 4.0))


def count_standing(things: list[np.ndarray]) -> int:
    """Over a known floor, clusters have gathered their pieces, but for scraps and a far leg."""
    pieces = [Piece.of(thing) for thing in _sizeable(things)]
    return 1 + sum(
        piece.is_bulky or (not piece.is_thin and piece.size > _LONGEST_LEG * pieces[0].size)
        for piece in pieces[1:]
    )


def count_apart(things: list[np.ndarray]) -> int:
    """With no floor to go by, clusters are one object unless they stand well clear."""
    things = _sizeable(things)
    pieces = [Piece.of(thing) for thing in things]
    solid = [
        one
        for one, piece in zip(things, pieces, strict=True)
        if piece.sides[2] > 0.085 * piece.size
    ]
    if len(solid) < 2 or solid[0] is not things[0]:
        return 1
    size = max(piece.size for piece in pieces)
    spread = Piece.of(np.concatenate(solid)).size / size
    is_crowd = any(
        len(solid) >= count and len(solid[count - 1]) >= points and spread > sizes
        for count, points, sizes in _CROWDS
    )
    is_several = is_crowd or any(
        len(other) >= 5 * LEAST_TELLING
        and _clearance(solid[0], other, things) > _LEAST_CLEARANCE * size
        and _drift(solid[0], other) > _MOST_DRIFT
        for other in solid[1:]
    )
    return len(solid) if is_several else 1


def _sizeable(things: list[np.ndarray]) -> list[np.ndarray]:
    return [thing for thing in things if len(thing) >= max(LEAST_TELLING, 0.03 * len(things[0]))]


def _clearance(one: np.ndarray, other: np.ndarray, things: list[np.ndarray]) -> float:
    """The longest stretch between two clusters' centres that none of the things reaches into."""
    start, line = one.mean(0), _line_between(one, other)
    along = ((np.concatenate(things) - start) @ line).clip(0, (other.mean(0) - start) @ line)
    return float(np.diff(np.sort(along)).max())


def _drift(one: np.ndarray, other: np.ndarray) -> float:
    """How far turning both about the line between them moves their surfaces, for their radius.

    It is near 0 for the shade and the foot of a lamp, which are round about one axis.
    """
    points = np.concatenate([sample(one, 700), sample(other, 700)])
    points -= points.mean(0)
    around = points[nearest(points, points, 10)[1]]
    around -= around.mean(1, keepdims=True)
    normals = np.linalg.eigh(around.transpose(0, 2, 1) @ around)[1][:, :, 0]
    line = _line_between(one, other)
    drift = np.cross(points, normals) @ line
    # One-sided views have their centres off the axis, so fit where it lies.
    drift -= normals @ np.linalg.lstsq(normals, drift, rcond=0.03)[0]
    return float(np.linalg.norm(drift) / np.linalg.norm(np.cross(points, line)))


def _line_between(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    line = other.mean(0) - one.mean(0)
    return line / max(np.linalg.norm(line), np.finfo(float).tiny)
