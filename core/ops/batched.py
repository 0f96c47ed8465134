"""Operations on batches of point sets. The device chooses the back end."""

import os
from importlib import import_module
from types import ModuleType

import numpy as np
import torch
from torch import Tensor

from skeletail.core.errors import SkeletailError
from skeletail.core.ops import portable, search

# Set to 1, this puts the Triton kernels to use on CUDA. They are off until a GPU has passed them.
KERNELS_SWITCH = "SKELETAIL_KERNELS"


def _has_fast_path(points: Tensor) -> bool:
    # Trees lose to a matrix product in a feature space of many dimensions.
    return points.device.type == "cpu" and points.shape[-1] == 3


def _back_end(points: Tensor) -> ModuleType:
    """For points that have no fast path on the CPU."""
    if not (points.is_cuda and points.shape[-1] == 3 and os.environ.get(KERNELS_SWITCH) == "1"):
        return portable
    try:
        return import_module("skeletail.core.ops.kernels")
    except ImportError as error:
        raise SkeletailError(f"{KERNELS_SWITCH}=1 needs the {error.name} package") from error


def neighbours(queries: Tensor, points: Tensor, k: int) -> Tensor:
    """[B, M, k] indices into [B, N, C] `points` for [B, M, C] `queries`, nearest first."""
    queries, points = queries.detach(), points.detach()
    if not _has_fast_path(points):
        return _back_end(points).nearest(queries, points, k)
    # A tree answers a query that is not finite with an index out of range.
    pairs = zip(
        queries.nan_to_num(0, 0, 0).numpy(), points.nan_to_num(0, 0, 0).numpy(), strict=True
    )
    index = np.stack([search.nearest(mine, theirs, k)[1] for mine, theirs in pairs])
    return torch.from_numpy(index).view(*queries.shape[:2], k)


def closest(queries: Tensor, points: Tensor) -> Tensor:
    """[B, M] index of each query's nearest point."""
    return neighbours(queries, points, 1)[..., 0]


def farthest(points: Tensor, count: int) -> Tensor:
    """[B, count] indices of well-spread points of [B, N, 3]; see `search.farthest`."""
    points = points.detach()
    if not _has_fast_path(points):
        return _back_end(points).farthest(points, count)
    clouds = points.nan_to_num(0, 0, 0).numpy()
    return torch.from_numpy(np.stack([search.farthest(cloud, count) for cloud in clouds]))


def take(values: Tensor, index: Tensor) -> Tensor:
    """Rows of [B, N, C] `values` at [B, ...] `index`, as [B, ..., C]."""
    batch, rows, width = values.shape
    starts = torch.arange(batch, device=index.device)[:, None] * rows
    flat = (index.flatten(1) + starts).flatten()
    return values.reshape(-1, width).index_select(0, flat).view(*index.shape, width)


def gaps(queries: Tensor, points: Tensor) -> Tensor:
    """[B, M] unsquared distance from each query to its nearest point, with gradients to both."""
    return (queries - take(points, closest(queries, points))).norm(dim=-1)


def chamfer(points: Tensor, truth: Tensor, samples: int | None = None) -> Tensor:
    """CD-L1, averaged over the batch. `truth` must be in random order if `samples` is given.

    With `samples`, that many points of each side are measured against the whole of the other:
    an unbiased estimate at a fraction of the cost.
    """
    picked = points
    if samples is not None and samples < points.shape[1]:
        picked = points[:, torch.randperm(points.shape[1], device=points.device)[:samples]]
    return (gaps(picked, truth).mean() + gaps(truth[:, :samples], points).mean()) / 2
