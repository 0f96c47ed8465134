"""External attention: points attend to learned memory slots, never to each other."""

import torch
from torch import Tensor, nn

from skeletail.core.layers.attention import Recorder
from skeletail.core.layers.basic import pool
from skeletail.core.layers.dense import PLAIN, Dense, Stack, Style, in_pieces

HEADS = 4


class ExternalAttention(nn.Module):
    """[B, N, width] to the same, through `width` slots that four heads share."""

    def __init__(self, width: int, *, positions: bool = True) -> None:
        super().__init__()
        # The softmax over points would cancel a bias in either of these.
        self.key = nn.Linear(width + 3 * positions, width, bias=False)
        self.slots = nn.Linear(width // HEADS, width, bias=False)
        self.values = nn.Linear(width, width // HEADS)
        self.out = Dense(width, width, PLAIN)
        # Flat attention would give every point the same output, as there is no residual path.
        for layer, gain in ((self.key, 1), (self.slots, 2), (self.values, width**0.5 / 3)):
            bound = gain * (3 / layer.in_features) ** 0.5
            nn.init.uniform_(layer.weight, -bound, bound)

    def forward(
        self, features: Tensor, points: Tensor | None = None, recorder: Recorder | None = None
    ) -> Tensor:
        joined = features if points is None else torch.cat([features, points], -1)
        keys = self.key(joined).unflatten(-1, (HEADS, -1)).transpose(1, 2)  # [B, heads, N, D]
        if recorder is not None and points is not None:
            slots = self.slots.weight.expand(1, HEADS, -1, -1)
            nowhere = points.new_zeros(1, slots.shape[2], 3)
            recorder.add("encoder", slots, keys, (nowhere, points))

        def read(keys: Tensor) -> Tensor:
            weights = (self.slots.weight[None, None] @ keys.mT).softmax(-1)  # [B, heads, slots, N]
            # Dividing by the sum over slots can wait until there are fewer numbers to divide.
            totals = weights.sum(2, keepdim=True) + 1e-20
            return self.values.weight[None, None] @ weights / totals + self.values.bias[:, None]

        heads = in_pieces(self, read, keys.shape[2] * self.slots.out_features, keys)
        return self.out(heads.flatten(1, 2).mT)


class _Pair(nn.Module):
    """Two chained attention layers, whose outputs are joined for the layers after them."""

    def __init__(self, width: int, widths: tuple[int, ...], style: Style) -> None:
        super().__init__()
        self.first, self.second = ExternalAttention(width), ExternalAttention(width)
        self.after = Stack(2 * width, widths, style)

    def forward(self, features: Tensor, points: Tensor, recorder: Recorder | None) -> Tensor:
        first = self.first(features, points)
        return self.after(torch.cat([first, self.second(first, points, recorder)], -1))


class AttentionBranch(nn.Module):
    """The few-point paper's T-CMLP: stacked PointNets with five attention layers among them."""

    def __init__(self, width: int, widths: tuple[int, ...], style: Style) -> None:
        super().__init__()
        first, low, high = widths
        self.embed, self.attention = Dense(width, first, style), ExternalAttention(first)
        self.widen = Stack(first, (first, low), style)
        self.low = _Pair(low, (2 * low,), style)
        self.join = Dense((2 * low, 2 * low), high, style)
        self.high = _Pair(high, (2 * high, 2 * high), style)
        self.out_width = 2 * (low + high)

    def forward(
        self, features: Tensor, points: Tensor, recorder: Recorder | None
    ) -> tuple[Tensor, Tensor]:
        """Both pooled vectors. The last attention layer is recorded, as "encoder"."""
        features = self.low(self.widen(self.attention(self.embed(features), points)), points, None)
        low = pool(features)
        return low, pool(self.high(self.join(low[:, None], features), points, recorder))
