"""The box of the complete object, whose faces are where its hidden sides most often lie."""

from dataclasses import dataclass

import torch
from torch import Tensor

# What the network says of the box, and what the box says of a point.
OPINION_WIDTH, PLACE_WIDTH = 15, 9
# A scan's rays fall a little short of the outline.
_MARGIN = 0.002


@dataclass(frozen=True)
class Bounds:
    """`faces` is [B, 2, 3]: the lowest and the highest coordinates."""

    faces: Tensor

    @property
    def middle(self) -> Tensor:
        """[B, 1, 3]."""
        return self.faces.mean(1, keepdim=True)

    def place(self, points: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """For [B, n, 3] points: 9 features, each axis' nearer face, and if it is beside them."""
        half, centred = self.faces.diff(dim=1) / 2, points - self.middle
        depth = half - centred.abs()
        gap = depth.abs()
        features = [depth / (gap + 0.02), 2 * (-gap / 0.012).exp(), centred / (half.abs() + 0.02)]
        faces = self.middle + centred.sign() * half
        return torch.cat(features, -1), faces, (6 - depth / 0.01).sigmoid()

    def confine(self, points: Tensor, scans: Tensor) -> Tensor:
        """[B, n, 3] points, none outside both the box and the scan's own."""
        low, high = torch.cat([self.faces, scans], 1).aminmax(dim=1, keepdim=True)
        return points.clamp(low - _MARGIN, high + _MARGIN)


def reach(scans: Tensor) -> tuple[Tensor, Tensor]:
    """The [B, 1, 3] least half sides of a centred box round each scan, and the [B, 1, 1] slack.

    The slack is what the squares of those lack for a diagonal of 1.
    """
    least = scans.abs().amax(1, keepdim=True)
    return least, (0.25 - least.square().sum(-1, keepdim=True)).clamp(min=0)


def bound(scans: Tensor, exact: Tensor, opinion: Tensor) -> Bounds:
    """The box for [B, N, 3] scans, given the network's [B, 15] opinion.

    In a true frame the box is centred with diagonal 1, so a seen face fixes the opposite one and
    the network need only share out the slack. In an estimated frame it may also move each face.
    """
    shares, trust, nudge = opinion.unflatten(1, (5, 3)).split_with_sizes([1, 2, 2], 1)
    least, slack = reach(scans)
    half = (least.square() + slack * (2 * shares).softmax(-1) + 1e-6).sqrt()
    sides = scans.new_tensor([[-1.0], [1.0]])
    own = torch.stack(scans.aminmax(dim=1), 1)
    loose = (2 * trust - 2).sigmoid() * (own - sides * half) + 0.02 * nudge
    return Bounds(sides * half + (1 - exact[:, None, None]) * loose)
