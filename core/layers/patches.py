"""A surface as small flat patches, which can be sampled at any density."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor

from skeletail.core.ops.batched import neighbours, take

_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
# Patches are drawn this much wider than predicted, so that no seams show between them.
_OVERLAP = 1.3
_PUSH = 0.35


@dataclass(frozen=True)
class Patches:
    """
    Attributes:
        centres: [B, P, 3].
        spreads: [B, P, 3, 3] symmetric; each maps the unit ball onto its patch. Unlike a pair of
            axes, this has no sign or order for a network to choose.
        share: [B, P] logits of the part of the true surface that is nearest to each patch.
        log_error: [B, P] the distance from each patch to the true surface that is expected.
    """

    centres: Tensor
    spreads: Tensor
    share: Tensor
    log_error: Tensor

    def portions(self, caution: float = 0.6) -> Tensor:
        """[B, P] the part of the result's points that each patch gets: more if large and sure."""
        return (0.7 * self.share - caution * self.log_error).nan_to_num().softmax(1)


def unfold(patches: Patches, count: int) -> Tensor:
    """[B, count, 3] points: a sunflower spiral on each flattened patch, then evened out."""
    # On validation shapes, results score best with more caution than training uses.
    portions = patches.portions(caution=1.3).double()
    ends = (portions.cumsum(1) / portions.sum(1, keepdim=True) * count).round().long()
    sizes = ends.diff(dim=1, prepend=torch.zeros_like(ends[:, :1]))
    index = torch.arange(count, device=ends.device).repeat(len(ends), 1)
    owner = torch.searchsorted(ends, index, right=True)
    size, rank = sizes.gather(1, owner), index - (ends - sizes).gather(1, owner)
    reach = _OVERLAP * ((rank + 0.5) / size).sqrt() * (size > 1)
    angle = rank * _GOLDEN_ANGLE + owner

    signed, directions = torch.linalg.eigh(patches.spreads.nan_to_num())
    lengths, order = signed.abs().sort()
    directions = directions.take_along_dim(order[:, :, None], -1).mT  # normal, minor, major
    normal = take(directions[:, :, 0], owner)
    minor, major = (take(directions[:, :, n] * lengths[..., n, None], owner) for n in (1, 2))
    offsets = reach[..., None] * (angle.sin()[..., None] * minor + angle.cos()[..., None] * major)
    return _spread_apart(take(patches.centres, owner) + offsets, normal)


def _spread_apart(points: Tensor, normals: Tensor) -> Tensor:
    """Move [B, n, 3] points away from close neighbours, along the surface."""
    away = points[:, :, None] - take(points, neighbours(points, points, 6)[..., 1:])
    distance = away.norm(dim=-1, keepdim=True)
    push = (away * (distance[:, :, -1:] / (distance + 1e-6) - 1)).sum(2)
    return points + _PUSH * (push - (push * normals).sum(-1, keepdim=True) * normals)
