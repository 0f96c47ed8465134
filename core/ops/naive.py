"""Slow, plain twins of the operations, which every back end is checked against."""

import numpy as np
from torch import Tensor


def distances(a: Tensor, b: Tensor) -> Tensor:
    """[..., M, N] unsquared and in float64, between [..., M, C] and [..., N, C] points."""
    return (a.double()[..., :, None, :] - b.double()[..., None, :, :]).norm(dim=-1)


def farthest(points: Tensor, count: int) -> list[int]:
    """Of one cloud of [N, 3] distinct points."""
    low, high = points.min(0).values, points.max(0).values
    picked = [int((points - (low - 2 * (high - low).max())).norm(dim=1).argmax())]
    between = distances(points, points)
    while len(picked) < min(count, len(points)):
        picked.append(int(between[picked].min(0).values.argmax()))
    return np.resize(picked, count).tolist()


def chamfer(points: Tensor, truth: Tensor) -> Tensor:
    between = distances(points, truth)
    return (between.amin(2).mean() + between.amin(1).mean()) / 2
