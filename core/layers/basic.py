"""Small pieces that every network uses."""

from itertools import pairwise

import torch
import torch.nn.functional as F
from torch import Tensor, nn


def mlp(*widths: int) -> nn.Sequential:
    """Linear layers with ReLU between them, and none after the last."""
    layers = [
        layer for a, b in pairwise(widths) for layer in (nn.Linear(a, b), nn.ReLU(inplace=True))
    ]
    return nn.Sequential(*layers[:-1])


def waves(points: Tensor, lowest: float, octaves: int) -> tuple[Tensor, Tensor]:
    """Sines and cosines, [..., 3 * octaves] each, of [..., 3] points at doubling frequencies."""
    frequencies = lowest * 2.0 ** torch.arange(octaves, device=points.device)
    angles = (points[..., None] * frequencies).flatten(-2)
    return angles.sin(), angles.cos()


def fourier(points: Tensor, lowest: float, octaves: int) -> Tensor:
    """[..., 3 + 6 * octaves]: the coordinates and their waves."""
    return torch.cat([points, *waves(points, lowest, octaves)], -1)


def pool(features: Tensor, dim: int = 1) -> Tensor:
    """The maximum along `dim`. `max` has the cheaper gradient and `amax` the cheaper value."""
    return features.max(dim).values if features.requires_grad else features.amax(dim)


class JoinedLinear(nn.Linear):
    """A linear layer over several joined vectors, which is applied to each part apart.

    A part that many rows share, such as a global code or a point's features on all of its edges,
    is then multiplied once.
    """

    def __init__(self, widths: tuple[int, ...], out_width: int) -> None:
        super().__init__(sum(widths), out_width)
        self.widths = widths

    def part(self, index: int, features: Tensor) -> Tensor:
        """What one part adds to the output. The first part carries the bias."""
        weight = self.weight.split_with_sizes(self.widths, 1)[index]
        return F.linear(features, weight, self.bias if index == 0 else None)
