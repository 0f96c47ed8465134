"""A linear layer with its batch normalisation and activation, at the least cost."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import torch
import torch.nn.functional as F
from torch import Tensor, nn

# Floats in a piece: small enough to stay in a processor's cache from one layer to the next.
_PIECE = 2**20


@dataclass(frozen=True)
class Style:
    """What follows a linear layer.

    Attributes:
        norm: whether batch normalisation does.
        slope: of the activation below zero: 0 is ReLU, and 1 is no activation.
    """

    norm: bool = False
    slope: float = 0.0


PLAIN = Style(slope=1.0)


class Dense(nn.Module):
    """A layer over joined vectors, which come apart and are broadcast against each other.

    A part that many rows share, such as a global code, is multiplied once. Give such parts first.
    Outside training, the normalisation is folded into the layer.
    """

    def __init__(self, widths: int | tuple[int, ...], out_width: int, style: Style) -> None:
        super().__init__()
        self.widths = (widths,) if isinstance(widths, int) else widths
        self.slope = style.slope
        self.weight = nn.Parameter(torch.empty(out_width, sum(self.widths)))
        self.bias = nn.Parameter(torch.zeros(out_width))
        self.norm = nn.BatchNorm1d(out_width) if style.norm else None
        # Each part starts with an equal say, or a wide code would drown three coordinates.
        for part in self.weight.detach().split_with_sizes(self.widths, 1):
            bound = (6 / (1 + style.slope**2) / len(self.widths) / part.shape[1]) ** 0.5
            part.uniform_(-bound, bound)

    def forward(self, *parts: Tensor) -> Tensor:
        # A single row has no statistics of its own.
        measuring = self.training and any(part.numel() > part.shape[-1] for part in parts)
        scale, total = (None, self.bias) if measuring else self._folded()
        for part, weight in zip(parts, self.weight.split_with_sizes(self.widths, 1), strict=True):
            if scale is None:
                term = F.linear(part, weight)
            elif part.numel() < part.shape[-1] ** 2:
                term = F.linear(part, weight) * scale
            else:
                term = F.linear(part, weight * scale[:, None])
            covers = all(a >= b for a, b in zip(term.shape[::-1], total.shape[::-1], strict=False))
            total = term.add_(total) if covers and term.ndim >= total.ndim else term + total
        if measuring and self.norm is not None:
            total = self.norm(total.flatten(0, -2)).view_as(total)
        if self.slope == 1:
            return total
        return F.leaky_relu_(total, self.slope) if self.slope else total.relu_()

    def _folded(self) -> tuple[Tensor | None, Tensor]:
        """The scale of each output and the bias that stand for the running statistics."""
        if self.norm is None:
            return None, self.bias
        mean, variance = self.norm.running_mean, self.norm.running_var
        assert mean is not None and variance is not None
        scale = self.norm.weight * (variance + self.norm.eps).rsqrt()
        return scale, (self.bias - mean) * scale + self.norm.bias


class Stack(nn.ModuleList):
    """Dense layers in a row. The first may take several parts; `last` styles the last."""

    def __init__(
        self,
        first: int | tuple[int, ...],
        widths: tuple[int, ...],
        style: Style,
        last: Style | None = None,
    ) -> None:
        styles = [*[style] * (len(widths) - 1), last or style]
        super().__init__(
            [Dense(first, widths[0], styles[0])]
            + [Dense(a, b, each) for (a, b), each in zip(pairwise(widths), styles[1:], strict=True)]
        )

    def forward(self, *parts: Tensor) -> Tensor:
        for layer in self:
            parts = (layer(*parts),)
        return parts[0]


def works_in_pieces(module: nn.Module, data: Tensor) -> bool:
    """On a CPU, pieces are faster and need less memory. Training needs its whole batch at once."""
    return not module.training and data.device.type == "cpu"


def in_pieces(
    module: nn.Module, work: Callable[..., Tensor], floats_each: int, *inputs: Tensor
) -> Tensor:
    """`work(*inputs)` for [B, N, ...] inputs whose N rows it treats one by one."""
    if not works_in_pieces(module, inputs[0]):
        return work(*inputs)
    size = max(1, _PIECE // floats_each)
    pieces = zip(*(each.split(size, 1) for each in inputs), strict=True)
    return torch.cat([work(*piece) for piece in pieces], 1)
