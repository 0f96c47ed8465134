"""Neighbour search and farthest point sampling in plain torch, for any device."""

from collections.abc import Callable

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


def _walk(points: Tensor, latest: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """[B, count] picks from [B, 1, 3] `latest` on, and each one's squared gap to those before."""
    gaps = torch.full_like(points[..., 0], torch.inf)
    picks, widths = [], []
    for _ in range(count):
        gaps = gaps.minimum((points - latest).square().sum(-1))
        width, pick = gaps.max(1, keepdim=True)
        latest = points.take_along_dim(pick[..., None], 1)
        picks.append(pick)
        widths.append(width)
    return torch.cat(picks, 1), torch.cat(widths, 1)


def farthest(
    points: Tensor, count: int, walk: Callable[[Tensor, Tensor, int], tuple[Tensor, Tensor]] = _walk
) -> Tensor:
    """[B, count] indices into [B, N, 3], the same as `search.farthest` picks."""
    low, high = points.aminmax(dim=1, keepdim=True)
    corner = low - CORNER_DISTANCE * (high - low).amax(2, keepdim=True)
    picks, widths = walk(points, corner, min(count, points.shape[1]))
    distinct = (widths > 0).sum(1, keepdim=True).clamp(min=1)
    return picks.gather(1, torch.arange(count, device=points.device) % distinct)
