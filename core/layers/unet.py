"""The SDT paper's reconstruction U-Net (Fig. 6), with edge-preserving pooling."""

from collections.abc import Callable
from itertools import repeat

import torch
from torch import Tensor, nn

from skeletail.core.layers.basic import JoinedLinear, mlp, pool
from skeletail.core.layers.edges import DenseEdgeBlock
from skeletail.core.layers.reconstruction import SetAbstraction
from skeletail.core.ops.batched import farthest, neighbours, take


def interpolate(features: Tensor, points: Tensor, targets: Tensor) -> Tensor:
    """[B, M, C] at [B, M, 3] targets, by inverse distance to the 3 nearest of [B, N, 3] points."""
    near = neighbours(targets, points, 3)
    weights = 1 / (take(points, near) - targets[:, :, None]).detach().norm(dim=-1).clamp(min=1e-8)
    weights = weights / weights.sum(-1, keepdim=True)
    return (take(features, near) * weights[..., None]).sum(2)


class Down(nn.Module):
    """Keeps `count` centres, each with its own features and the maximum over its neighbours."""

    def __init__(self, width: int, count: int, growth: int, k: int) -> None:
        super().__init__()
        self.count, self.k = count, k
        self.narrow = nn.Linear(2 * width, 2 * growth)
        self.dense = DenseEdgeBlock(2 * growth, growth, k)
        self.out_width = 2 * width + 5 * growth

    def forward(self, features: Tensor, points: Tensor) -> tuple[Tensor, Tensor]:
        picked = farthest(points, self.count)
        centres = take(points, picked)
        around = pool(take(features, neighbours(centres, points, self.k)), 2)
        pooled = torch.cat([take(features, picked), around], -1)
        return torch.cat([self.dense(self.narrow(pooled).relu_()), pooled], -1), centres


class UNet(nn.Module):
    """[B, N, width] features at [B, N, 3] points to [B, N, up_widths[-1]].

    `down` builds the layer that enters each level, from the level's index and the width before
    it. `up_widths` are the widths on the way back.
    """

    def __init__(
        self,
        width: int,
        down: Callable[[int, int], Down | SetAbstraction],
        code_width: int,
        up_widths: tuple[int, ...],
        *,
        skips: bool = True,
    ) -> None:
        super().__init__()
        self.skips = skips
        downs, widths = [], [width]
        for level in range(len(up_widths)):
            downs.append(down(level, widths[-1]))
            widths.append(downs[-1].out_width)
        self.downs = nn.ModuleList(downs)
        self.gather = nn.Linear(widths[-1], code_width)
        self.code = mlp(code_width, code_width // 2, code_width)
        self.bottom = JoinedLinear((widths[-1], code_width), code_width)
        # Without skips, a point on the way up knows only where it is.
        steps = zip(
            widths[-2::-1] if skips else repeat(3),
            (code_width, *up_widths),
            up_widths,
            strict=False,
        )
        self.ups = nn.ModuleList(JoinedLinear((skip, below), out) for skip, below, out in steps)

    def forward(self, features: Tensor, points: Tensor) -> Tensor:
        skips = []
        for down in self.downs:
            skips.append((features if self.skips else points, points))
            features, points = down(features, points)
        code = self.code(pool(self.gather(features))).relu()
        features = self.bottom.part(0, features) + self.bottom.part(1, code)[:, None]
        for up, (skip, targets) in zip(self.ups, reversed(skips), strict=True):
            assert isinstance(up, JoinedLinear)
            # Interpolation is linear, so the layer can run first, on the fewer points.
            below = interpolate(up.part(1, features.relu()), points, targets)
            features, points = up.part(0, skip) + below, targets
        return features
