"""Neighbour search and farthest point sampling in plain torch, for any device."""

import torch
from torch import Tensor

from skeletail.core.ops.search import CORNER_DISTANCE

_PAIRS_AT_ONCE = 2**26


def nearest(queries: Tensor, points: Tensor, k: int) -> Tensor:
    """[B, M, k] indices into [B, N, C] `points` for [B, M, C] `queries`, nearest first."""
    centre = points.mean(1, keepdim=True)
    queries, points = queries - centre, points - centre
    half_norms = points.square().sum(-1)[:, None] / 2
    rows = max(1, _PAIRS_AT_ONCE // half_norms.numel())
    found = []
    for part in queries.split(rows, 1):
        closeness = torch.baddbmm(half_norms, part, points.mT, beta=-1)
        found.append(closeness.argmax(-1, True) if k == 1 else closeness.topk(k).indices)
    return torch.cat(found, 1)


def farthest(points: Tensor, count: int) -> Tensor:
    """[B, count] indices into [B, N, 3], the same as `search.farthest` picks."""
    low, high = points.aminmax(dim=1, keepdim=True)
    latest = low - CORNER_DISTANCE * (high - low).amax(2, keepdim=True)
    gaps = torch.full_like(points[..., 0], torch.inf)
    picks, widths = [], []
    for _ in range(min(count, points.shape[1])):
        gaps = gaps.minimum((points - latest).square().sum(-1))
        width, pick = gaps.max(1, keepdim=True)
        latest = points.take_along_dim(pick[..., None], 1)
        picks.append(pick)
        widths.append(width)
    distinct = (torch.cat(widths, 1) > 0).sum(1, keepdim=True).clamp(min=1)
    return torch.cat(picks, 1).gather(1, torch.arange(count, device=points.device) % distinct)
