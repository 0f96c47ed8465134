"""The networks that the SDT paper tries in place of its U-Net (Table 9).

Their widths are unpublished, so they borrow the U-Net's. Each maps [B, N, C] features at
[B, N, 3] points to [B, N, up_widths[-1]].
"""

from itertools import pairwise

import torch
from torch import Tensor, nn

from skeletail.core.layers.basic import pool
from skeletail.core.layers.dense import PLAIN, Stack, Style
from skeletail.core.layers.edges import EdgeConvolution
from skeletail.core.layers.pointnet import BallFeatures
from skeletail.core.ops.batched import farthest, take


class GlobalContext(nn.Module):
    """PointNet's segmentation head: each point's features, joined to a code pooled from all."""

    def __init__(self, width: int, code_width: int, up_widths: tuple[int, ...]) -> None:
        super().__init__()
        self.gather = Stack(width, (up_widths[-1], code_width), Style())
        self.spread = Stack((code_width, width), up_widths, Style(), PLAIN)

    def forward(self, features: Tensor, points: Tensor) -> Tensor:
        return self.spread(pool(self.gather(features))[:, None], features)


class DGCNN(nn.Module):
    """Three edge convolutions in feature space, whose joined outputs go through that head."""

    def __init__(self, width: int, code_width: int, up_widths: tuple[int, ...], k: int) -> None:
        super().__init__()
        widths = (width, *[max(1, up_widths[-1] // 2)] * 3)
        self.edges = nn.ModuleList(EdgeConvolution(a, b, k) for a, b in pairwise(widths))
        self.head = GlobalContext(sum(widths[1:]), code_width, up_widths)

    def forward(self, features: Tensor, points: Tensor) -> Tensor:
        layers = [features]
        for edge in self.edges:
            layers.append(edge(layers[-1]))
        return self.head(torch.cat(layers[1:], -1), points)


class SetAbstraction(nn.Module):
    """PointNet++'s way down a U-Net: `count` centres, each with a PointNet on its ball."""

    def __init__(self, width: int, count: int, out_width: int, k: int) -> None:
        super().__init__()
        self.count, self.out_width = count, out_width
        # About three times the spacing of the centres on a surface in the model frame.
        self.balls = BallFeatures(width, (out_width, out_width), Style(), k, 3 / count**0.5)

    def forward(self, features: Tensor, points: Tensor) -> tuple[Tensor, Tensor]:
        centres = take(points, farthest(points, self.count))
        return self.balls(centres, points, features), centres
