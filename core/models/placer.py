"""The network that judges a trial pose of a scan, and says how to improve it."""

from dataclasses import dataclass
from typing import ClassVar

import torch
from torch import Tensor, nn

from skeletail.core.layers.basic import JoinedLinear, mlp, pool
from skeletail.core.layers.survey import pack, survey
from skeletail.core.models.base import Network
from skeletail.core.models.config import check_sizes


@dataclass(frozen=True)
class PlacerConfig:
    """`points` are read with their neighbourhoods; all `anchors` give the scan's box."""

    anchors: int = 512
    points: int = 112
    width: int = 64
    head_width: int = 256

    def __post_init__(self) -> None:
        check_sizes(self)
        if not 8 <= self.points <= self.anchors:
            raise ValueError("points must be from 8 to anchors")


@dataclass(frozen=True)
class Description:
    """Scans with position and scale taken out.

    Attributes:
        anchors: [B, A, 3], centred, with a root mean square radius of 1.
        tensors: [B, P, 2, 9] the flattened normal and spread tensors of the first P anchors.
        centre: [B, 3] that was removed.
        radius: [B] that was removed.
    """

    anchors: Tensor
    tensors: Tensor
    centre: Tensor
    radius: Tensor


@dataclass(frozen=True)
class Verdict:
    """What the placer makes of K trial turns of each scan.

    Attributes:
        score: [B, K] logit that the turn is the true pose.
        correction: [B, K, 3] rotation vector, in turned axes, that squares the object with them.
        centre: [B, K, 3] of the complete object, in the turned description's coordinates.
        log_size: [B, K] of its diagonal, in the description's units.
    """

    score: Tensor
    correction: Tensor
    centre: Tensor
    log_size: Tensor


class Placer(Network):
    architecture = "placer"
    summary = "Finds the model frame of a partial scan"
    presets: ClassVar = {"compact": PlacerConfig()}
    config: PlacerConfig

    def __init__(self, config: PlacerConfig) -> None:
        super().__init__(config)
        width, head = config.width, config.head_width
        self.first = mlp(21, width, width)
        self.summarise = nn.Sequential(nn.LayerNorm(2 * width), mlp(2 * width, 2 * width, width))
        self.joined = JoinedLinear((width, width), width)
        self.last = nn.Linear(width, 2 * width)
        self.norm = nn.LayerNorm(6 * width)
        self.head = mlp(6 * width + 6, head, head, head, 8)

    def describe(self, scans: Tensor) -> Description:
        found = survey(scans, self.config.anchors, self.config.points)
        centre = found.anchors.mean(1)
        centred = found.anchors - centre[:, None]
        radius = centred.square().sum(-1).mean(1).sqrt()
        tensors = torch.stack([found.normals(), found.covariance / found.variance()], 2)
        return Description(centred / radius[:, None, None], tensors.flatten(-2), centre, radius)

    def forward(self, described: Description, turns: Tensor) -> Verdict:
        """Judge [B, K, 3, 3] rotations, each of which takes a scan's axes to trial model axes."""
        turned = turns @ described.anchors[:, None].mT  # [B, K, 3, A]
        low, high = turned.amin(-1), turned.amax(-1)
        middle, extent = (low + high) / 2, high - low
        points = turned[..., : self.config.points].mT - middle[:, :, None]
        half = extent[:, :, None] / 2
        edge = (-5 * (half - points)).exp() - (-5 * (half + points)).exp()
        # R T Rᵀ is linear in T, so one product turns every tensor of a scan.
        both = pack(torch.einsum("bkia,bkjc->bkacij", turns, turns)).flatten(2, 3)  # [B, K, 9, 6]
        both = both * both.new_tensor([1.5, 1.5, 1.5, 4, 4, 4])
        tensors = (described.tensors.flatten(1, 2)[:, None] @ both).view(*points.shape[:3], 12)

        first = self.first(torch.cat([points, points.abs(), edge, tensors], -1)).relu_()
        pooled = self._pool(first)
        context = self.joined.part(1, self.summarise(pooled))[:, :, None]
        last = self.last((self.joined.part(0, first) + context).relu_()).relu_()
        code = self.norm(torch.cat([pooled, self._pool(last)], -1))
        out = self.head(torch.cat([code, extent - 2, 3 * middle], -1))
        log_size = extent.norm(dim=-1).log() + 0.2 * out[..., 7]
        return Verdict(2 * out[..., 0], 0.3 * out[..., 1:4], middle + 0.3 * out[..., 4:7], log_size)

    @staticmethod
    def _pool(features: Tensor) -> Tensor:
        return torch.cat([pool(features, 2), 3 * features.mean(2)], -1)
