"""PointNet over a whole cloud, and PointNet++'s layer over neighbourhoods."""

import torch
from torch import Tensor, nn

from skeletail.core.layers.basic import pool
from skeletail.core.layers.dense import Stack, Style, in_pieces
from skeletail.core.ops.batched import neighbours, take


class StackedPointNet(nn.Module):
    """Two PointNets, of which the second also reads the first's pooled vector."""

    def __init__(
        self,
        width: int,
        low_widths: tuple[int, ...],
        high_widths: tuple[int, ...],
        style: Style,
        last: Style,
    ) -> None:
        super().__init__()
        self.low = Stack(width, low_widths, style, last)
        self.high = Stack((low_widths[-1], low_widths[-1]), high_widths, style, last)

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """The [B, low] and [B, high] pooled vectors of [B, N, width] features."""
        features = self.low(features)
        low = pool(features)
        return low, pool(self.high(low[:, None], features))


class BallFeatures(nn.Module):
    """A PointNet on each centre's ball: up to `k` points within `radius`."""

    def __init__(
        self, width: int, widths: tuple[int, ...], style: Style, k: int, radius: float
    ) -> None:
        super().__init__()
        self.k, self.radius, self.out_width = k, radius, widths[-1]
        self.layers = Stack(3 + width, widths, style)

    def forward(self, centres: Tensor, points: Tensor, features: Tensor) -> Tensor:
        """[B, M, out] at [B, M, 3] centres, from [B, N, 3] points and their [B, N, C] features."""

        def describe(centres: Tensor, near: Tensor) -> Tensor:
            offsets = (take(points, near) - centres[:, :, None]) / self.radius
            edges = torch.cat([offsets, take(features, near)], -1)
            # The nearest point stands in for those outside the ball, which leaves the maximum be.
            outside = offsets.detach().square().sum(-1, keepdim=True) > 1
            return pool(self.layers(torch.where(outside, edges[:, :, :1], edges)), 2)

        near = neighbours(centres, points, min(self.k, points.shape[1]))
        return in_pieces(self, describe, self.k * self.out_width, centres, near)
