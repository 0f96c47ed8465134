"""Transformer layers whose heads favour near points, or near mirror images."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from skeletail.core.layers.attention import Recorder, attend
from skeletail.core.layers.basic import mlp

# Brings the way from a query to what it attended to, about 0.1, near the size of a feature.
_WAY_SCALE = 6.0


@dataclass(frozen=True)
class Mirror:
    """The plane n·p = d of each scan: [B, 1, 3] unit normals and [B, 1, 1] offsets."""

    normal: Tensor
    offset: Tensor

    def points(self, points: Tensor) -> Tensor:
        """[B, N, 3] reflected."""
        return points - 2 * (points @ self.normal.mT - self.offset) * self.normal

    def tensors(self, matrices: Tensor) -> Tensor:
        """[B, N, 3, 3] reflected."""
        flip = torch.eye(3, device=matrices.device) - 2 * self.normal.mT @ self.normal
        both = torch.einsum("bia,bjc->bacij", flip, flip).reshape(-1, 9, 9)
        return (matrices.flatten(2) @ both).view_as(matrices)


class SpatialAttention(nn.Module):
    """Multi-head attention with -s·|p - q|² added to the logits, and a learned s for each head.

    The term stays fused: s·(2p, -1) joins the query and (q, |q|²) the key, and the |p|² that is
    left out cancels in softmax. Every second head sees the keys' mirror images. Each head also
    returns the way from the query to the weighted centre of its keys.
    """

    def __init__(self, name: str, width: int, heads: int) -> None:
        super().__init__()
        self.name, self.heads = name, heads
        self.content = width // heads - 4
        self.norm = nn.LayerNorm(width)
        self.query = nn.Linear(width, heads * self.content)
        self.key_value = nn.Linear(width, 2 * heads * self.content)
        self.out = nn.Linear(width, width)
        # Weights load on the meta device, where tensor arithmetic would cost a 1.5 s import.
        starts = [(4 if head % 4 < 2 else 2) / 3 for head in range(heads)]
        self.sharpness = nn.Parameter(torch.tensor(starts))

    def forward(
        self,
        tokens: Tensor,
        points: Tensor,
        mirror: Mirror,
        recorder: Recorder | None,
        context: tuple[Tensor, Tensor] | None = None,
    ) -> Tensor:
        """Update [B, M, C] tokens at [B, M, 3] points from normalised `context`, or themselves."""
        normed = self.norm(tokens)
        sources, key_points = context or (normed, points)
        seen = torch.stack([key_points, mirror.points(key_points)], 1).repeat(
            1, self.heads // 2, 1, 1
        )
        where = torch.cat([seen, seen.square().sum(-1, keepdim=True)], -1)  # [B, heads, N, 4]
        sharpness = (3 * self.sharpness).exp()[:, None, None]
        reach = sharpness * F.pad(2 * points, (0, 1), value=-1.0)[:, None]

        queries = torch.cat([self._split(self.query(normed)) * self.content**-0.5, reach], -1)
        keys, values = (self._split(part) for part in self.key_value(sources).chunk(2, -1))
        keys, values = torch.cat([keys, where], -1), torch.cat([values, _WAY_SCALE * where], -1)
        if recorder is not None:
            recorder.add(self.name, queries, keys, (points, key_points))
        origin = F.pad(_WAY_SCALE * points, (self.content, 1))[:, :, None]
        attended = attend(queries, keys, values).transpose(1, 2) - origin
        return tokens + self.out(attended.flatten(2))

    def _split(self, features: Tensor) -> Tensor:
        return features.unflatten(-1, (self.heads, -1)).transpose(1, 2)


class SpatialBlock(nn.Module):
    """Cross-attention if it has a name, then self-attention and a feed-forward layer."""

    def __init__(self, width: int, heads: int, name: str, cross_name: str | None = None) -> None:
        super().__init__()
        self.cross = SpatialAttention(cross_name, width, heads) if cross_name else None
        self.mix = SpatialAttention(name, width, heads)
        self.feed = nn.Sequential(nn.LayerNorm(width), mlp(width, 2 * width, width))

    def forward(
        self,
        tokens: Tensor,
        points: Tensor,
        mirror: Mirror,
        recorder: Recorder | None,
        context: tuple[Tensor, Tensor] | None = None,
    ) -> Tensor:
        if self.cross is not None:
            tokens = self.cross(tokens, points, mirror, recorder, context)
        tokens = self.mix(tokens, points, mirror, recorder)
        return tokens + self.feed(tokens)
