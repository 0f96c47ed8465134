"""A surface as small flat patches, which can be sampled at any density."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor

from skeletail.core.ops.batched import neighbours, take

_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
# Patches are drawn this much wider than predicted, so that no seams show between them.
_OVERLAP = 1.3
# A patch that expects more error than this gets fewer points, so it is drawn wider still.
_SURE = 0.006
_PUSH = 0.4
_EVENED = 16384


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

    def pooled(self, flip: Tensor) -> "Patches":
        """The first half of the batch joined with the second, which the [3] signs mirror back."""

        def join(values: Tensor, signs: Tensor | int = 1) -> Tensor:
            own, mirrored = values.chunk(2)
            return torch.cat([own, mirrored * signs], 1)

        return Patches(
            join(self.centres, flip),
            join(self.spreads, flip.outer(flip)),
            join(self.share.log_softmax(1)),
            join(self.log_error),
        )


def unfold(patches: Patches, count: int) -> Tensor:
    """[B, count, 3] points: a spiral on each flattened patch, then evened out."""
    signed, directions = torch.linalg.eigh(patches.spreads.nan_to_num())
    lengths, order = signed.abs().sort()
    axes = directions.take_along_dim(order[:, :, None], -1).mT  # normal, minor, major
    doubt = (patches.log_error.nan_to_num().exp() / _SURE).pow(0.2).clamp(0.9, 1.5)
    tangents = _OVERLAP * doubt[..., None, None] * axes[:, :, 1:] * lengths[..., 1:, None]
    # On validation shapes, results score best with more caution than training uses.
    portions = patches.portions(caution=1.0)
    points, owner = _spirals(patches.centres, tangents, portions, min(count, _EVENED))
    axes = take(axes.flatten(2), owner).unflatten(-1, (3, 3))
    points, spacing = _spread_apart(points, axes[:, :, 0])
    if count <= _EVENED:
        return points
    # Denser spirals would show the patches, so each evened point becomes a small disc instead.
    discs = axes[:, :, 1:] * spacing[..., None, None]
    return _spirals(points, discs, torch.ones_like(spacing), count)[0]


def _spirals(
    centres: Tensor, tangents: Tensor, portions: Tensor, count: int
) -> tuple[Tensor, Tensor]:
    """[B, count, 3] points on ellipses with [B, P, 2, 3] half axes, and the ellipse of each."""
    totals = portions.cumsum(1)
    ends = (totals / totals[:, -1:] * count).round().long()
    sizes = ends.diff(dim=1, prepend=torch.zeros_like(ends[:, :1]))
    index = torch.arange(count, device=ends.device).repeat(len(ends), 1)
    owner = torch.searchsorted(ends, index, right=True)
    size, rank = sizes.gather(1, owner), index - (ends - sizes).gather(1, owner)
    reach = ((rank + 0.5) / size).sqrt() * (size > 1)
    angle = rank * _GOLDEN_ANGLE + owner
    minor, major = (take(half, owner) for half in tangents.unbind(2))
    offsets = (reach * angle.sin())[..., None] * minor + (reach * angle.cos())[..., None] * major
    return take(centres, owner) + offsets, owner


def _spread_apart(points: Tensor, normals: Tensor) -> tuple[Tensor, Tensor]:
    """[B, n, 3] points pushed apart along the surface, and the [B, n] room round each."""
    away = points[:, :, None] - take(points, neighbours(points, points, 5)[..., 1:])
    distance = away.norm(dim=-1, keepdim=True)
    push = (away * (distance[:, :, -1:] / (distance + 1e-6) - 1)).sum(2)
    push = push - (push * normals).sum(-1, keepdim=True) * normals
    return points + _PUSH * push, 0.7 * distance[:, :, -1, 0]
