"""Layers over the edges from each point to its neighbours in feature space."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from skeletail.core.layers.basic import JoinedLinear, pool
from skeletail.core.layers.dense import in_pieces
from skeletail.core.ops.batched import neighbours, take


class EdgeConvolution(nn.Module):
    """DGCNN's layer. The maximum over edges is taken before the point's own part is added."""

    def __init__(self, width: int, out_width: int, k: int) -> None:
        super().__init__()
        self.k = k
        self.edge = JoinedLinear((width, width), out_width)  # own, neighbour minus own

    def forward(self, features: Tensor) -> Tensor:
        apart = self.edge.part(1, features)
        around = pool(take(apart, neighbours(features, features, self.k)), 2)
        return (self.edge.part(0, features) - apart + around).relu_()


class DenseEdgeBlock(nn.Module):
    """Three densely connected edge layers: [B, N, C] to [B, N, C + 3 * growth]."""

    def __init__(self, width: int, growth: int, k: int) -> None:
        super().__init__()
        self.k = k
        self.first = JoinedLinear((width, width), growth)  # own, neighbour minus own
        self.second = JoinedLinear((width, growth), growth)
        self.third = JoinedLinear((width, growth, growth), growth)

    def forward(self, features: Tensor) -> Tensor:
        near = neighbours(features, features, min(self.k, features.shape[1]))
        apart = self.first.part(1, features)
        own = self.first.part(0, features) - apart
        first = take(apart, near).add(own[:, :, None]).relu_()  # [B, N, k, growth]
        second = (self.second.part(0, features)[:, :, None] + self.second.part(1, first)).relu_()
        third = self.third.part(1, first) + self.third.part(2, second)
        third = pool(third, 2) + self.third.part(0, features)
        return torch.cat([features, pool(first, 2), pool(second, 2), third], -1).relu_()


class EdgeExpansion(nn.Module):
    """Edge-aware feature expansion: each point becomes up to `ratio` children."""

    def __init__(self, width: int, child_width: int, ratio: int, k: int) -> None:
        super().__init__()
        self.k, self.ratio = k, ratio
        self.edge = JoinedLinear((width, width), child_width)  # own, neighbour
        self.split = JoinedLinear((width, width, child_width), ratio * child_width)
        self.mix = nn.Linear(child_width, child_width)

    def forward(self, features: Tensor, slots: Tensor) -> Tensor:
        """[B, N, len(slots), child width] for [B, N, C] features and the children wanted."""
        near = neighbours(features, features, self.k)
        weight = self.split.weight.unflatten(0, (self.ratio, -1))[slots].flatten(0, 1)
        bias = self.split.bias.unflatten(0, (self.ratio, -1))[slots].flatten()
        for_own, for_neighbour, for_edge = weight.split_with_sizes(self.split.widths, 1)
        active = features.relu()
        edge_ends, child_ends = self.edge.part(1, features), F.linear(active, for_neighbour)

        def expand(features: Tensor, active: Tensor, near: Tensor) -> Tensor:
            edge = take(edge_ends, near).add(self.edge.part(0, features)[:, :, None]).relu_()
            children = F.linear(edge, for_edge)  # [B, n, k, slots * child width]
            children += take(child_ends, near)
            children += F.linear(active, for_own, bias)[:, :, None]
            return pool(self.mix(children.relu_().unflatten(-1, (len(slots), -1))), 2)

        return in_pieces(self, expand, self.k * len(bias), features, active, near)
