"""A surface as small flat patches, which can be sampled at any density."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor

from skeletail.core.ops.batched import take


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

    def portions(self) -> Tensor:
        """[B, P] the part of the result's points that each patch gets: more if large and sure."""
        return (0.7 * self.share - 0.6 * self.log_error).nan_to_num().softmax(1)


def unfold(
    patches: Patches, count: int, alpha: float = 0.8, beta: float = 0.5, radius: float = 1.0
) -> Tensor:
    """[B, count, 3] points, shared out by area and confidence."""
    device = patches.centres.device
    weights = (alpha * patches.share - beta * patches.log_error).softmax(1).double()
    ends = (weights.cumsum(1) * count).round().long()
    index = torch.arange(count, device=device).repeat(len(ends), 1)
    owner = torch.searchsorted(ends, index, right=True)
    sizes = ends.diff(dim=1, prepend=torch.zeros_like(ends[:, :1]))
    size = sizes.gather(1, owner)
    rank = index - (ends - sizes).gather(1, owner)
    lengths, directions = torch.linalg.eigh(patches.spreads @ patches.spreads)
    axes = (directions * lengths.clamp(min=0).sqrt()[:, :, None])[..., 1:]
    reach = radius * ((rank + 0.5) / size).sqrt() * (size > 1)
    angle = rank * math.pi * (3 - math.sqrt(5))
    where = torch.stack([reach * angle.cos(), reach * angle.sin()], -1)
    offsets = (take(axes.flatten(2), owner).unflatten(-1, (3, 2)) * where[:, :, None]).sum(-1)
    return take(patches.centres, owner) + offsets
