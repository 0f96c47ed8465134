"""The skeleton-detail transformer network as published."""

import math
from dataclasses import dataclass
from typing import ClassVar, Literal

import torch
from torch import Tensor, nn

from skeletail.core.layers.attention import Recorder
from skeletail.core.layers.basic import JoinedLinear, fourier, mlp, pool
from skeletail.core.layers.edges import EdgeExpansion
from skeletail.core.layers.reconstruction import DGCNN, GlobalContext, SetAbstraction
from skeletail.core.layers.skeleton_detail import (
    FOURIER_WIDTH,
    OCTAVES,
    Embedding,
    OffsetAttention,
    Selection,
    SkeletonDetailTransformer,
)
from skeletail.core.layers.unet import Down, UNet
from skeletail.core.models.base import Completer, at_most
from skeletail.core.models.config import check_sizes
from skeletail.core.ops.batched import farthest, take


@dataclass(frozen=True)
class SDTConfig:
    """The defaults are the published sizes.

    Attributes:
        input_points: scans are thinned or repeated to this many points.
        output_points: the largest result; it sets the number of children of each point.
        code_width: of the global code. The encoder's layers are 1/8, 1/4 and 1/2 of it.
        growth: channels that each dense edge layer adds. The transformer is five times as wide.
        levels: point counts down the U-Net.
        up_widths: widths back up it, one for each level.
        frequency: the lowest of the Fourier features.
        offsets: if above 0, a child is its parent plus this times the head's output.
        trained_children: children of each point drawn at random for a training step; 0 for all.
        selection: the share of queries that attend, in every attention layer.
        reconstruction: the network between the transformer and the expansion.
    """

    input_points: int = 2048
    skeleton_points: int = 1024
    output_points: int = 16384
    code_width: int = 1024
    growth: int = 24
    neighbours: int = 16
    levels: tuple[int, ...] = (1024, 256, 64)
    bottleneck_width: int = 1024
    up_widths: tuple[int, ...] = (768, 512, 256)
    child_width: int = 64
    child_neighbours: int = 4
    frequency: float = 1.0
    offsets: float = 0.0
    trained_children: int = 0
    encoder_attention: bool = True
    self_attention: bool = True
    cross_attention: bool = True
    global_attention: bool = True
    selection: float = 1.0
    selector: Literal["learned", "farthest"] = "learned"
    reconstruction: Literal["unet", "pointnet", "pointnet++", "pointnet++skips", "dgcnn"] = "unet"

    def __post_init__(self) -> None:
        check_sizes(self, but=("offsets", "trained_children"))
        if len(self.levels) != len(self.up_widths):
            raise ValueError("levels and up_widths must be equally long")
        if self.selection > 1:
            raise ValueError("selection must be at most 1")
        searched = (self.input_points + self.skeleton_points, *self.levels[:-1])
        if min(searched) < max(self.neighbours, self.child_neighbours) or self.levels[-1] < 3:
            raise ValueError("each level must hold more points than the neighbours asked of it")


COMPACT = SDTConfig(
    input_points=256,
    skeleton_points=256,
    code_width=256,
    growth=12,
    neighbours=8,
    levels=(128, 48, 16),
    bottleneck_width=192,
    up_widths=(128, 96, 64),
    child_width=16,
    child_neighbours=3,
    frequency=2 * math.pi,
    offsets=0.05,
    trained_children=6,
)


class Encoder(nn.Module):
    """PCN's encoder with self-attention before the last pooling: [B, N, 21] to [B, code]."""

    def __init__(self, width: int, selection: Selection | None) -> None:
        super().__init__()
        self.first = mlp(FOURIER_WIDTH, width // 8, width // 4)
        self.joined = JoinedLinear((width // 4, width // 4), width // 2)
        self.attention = OffsetAttention("encoder", width // 2, selection) if selection else None
        self.last = nn.Linear(width // 2, width)

    def forward(self, encoded: Tensor, scans: Tensor, recorder: Recorder | None) -> Tensor:
        first = self.first(encoded)
        features = (self.joined.part(0, first) + self.joined.part(1, pool(first))[:, None]).relu_()
        if self.attention is not None:
            features = self.attention(features, scans, recorder)
        return pool(self.last(features))


def _reconstruction(config: SDTConfig, width: int) -> nn.Module:
    code, ups, k = config.bottleneck_width, config.up_widths, config.neighbours
    if config.reconstruction == "pointnet":
        return GlobalContext(width, code, ups)
    if config.reconstruction == "dgcnn":
        return DGCNN(width, code, ups, k)

    def down(level: int, width: int) -> Down | SetAbstraction:
        if config.reconstruction == "unet":
            return Down(width, config.levels[level], config.growth, k)
        return SetAbstraction(width, config.levels[level], ups[-1 - level], k)

    return UNet(width, down, code, ups, skips=config.reconstruction != "pointnet++")


class SDT(Completer):
    architecture = "sdt"
    summary = "The skeleton-detail transformer of the SDT paper"
    presets: ClassVar = {"compact": COMPACT, "paper": SDTConfig()}
    config: SDTConfig

    def __init__(self, config: SDTConfig) -> None:
        super().__init__(config)
        selection = Selection(config.selection, config.selector)
        code, width = config.code_width, 5 * config.growth
        self.encoder = Encoder(code, selection if config.encoder_attention else None)
        self.skeleton = mlp(code, code, code, 3 * config.skeleton_points)
        self.embed_skeleton = Embedding(config.growth, config.neighbours)
        self.embed_scan = Embedding(config.growth, config.neighbours)
        self.transformer = SkeletonDetailTransformer(
            width,
            selection,
            config.frequency,
            self_attention=config.self_attention,
            cross_attention=config.cross_attention,
            global_attention=config.global_attention,
        )
        self.unet = _reconstruction(config, width)
        self.parents = config.input_points + config.skeleton_points
        self.ratio = math.ceil(config.output_points / self.parents)
        width, self.expansion = config.up_widths[-1], None
        if self.ratio > 1:
            self.expansion = EdgeExpansion(
                width, config.child_width, self.ratio, config.child_neighbours
            )
            width = config.child_width
        self.head = mlp(width, config.child_width, 3)

    @property
    def point_range(self) -> tuple[int, int]:
        return min(2048, self.config.output_points), self.config.output_points

    def forward(
        self, scans: Tensor, count: int, *, exact: bool = True, recorder: Recorder | None = None
    ) -> dict[str, Tensor]:
        # Spare children let farthest point sampling even out a small result.
        slots = torch.arange(min(math.ceil(2 * count / self.parents), self.ratio))
        skeleton, children = self.grow(scans, slots, recorder)
        return {"skeleton": skeleton, "result": at_most(children, count)}

    def grow(
        self, scans: Tensor, slots: Tensor, recorder: Recorder | None = None
    ) -> tuple[Tensor, Tensor]:
        """The [B, M, 3] skeleton, and the children in `slots` of each skeleton and scan point."""
        config = self.config
        scans = take(scans, farthest(scans, config.input_points))
        encoded = fourier(scans, config.frequency, OCTAVES)
        skeleton = self.skeleton(self.encoder(encoded, scans, recorder)).unflatten(1, (-1, 3))
        # With offsets, a gradient through the waves would shake the skeleton for little gain.
        placed = skeleton.detach() if config.offsets else skeleton
        coarse = self.embed_skeleton(fourier(placed, config.frequency, OCTAVES))
        features, parents = self.transformer(
            coarse, placed, self.embed_scan(encoded), scans, recorder
        )
        features = self.unet(features, parents)
        if self.expansion is None:
            children = self.head(features[:, :, None])
        else:
            children = self.head(self.expansion(features, slots.to(scans.device)))
        if config.offsets:
            children = parents[:, :, None] + config.offsets * children
        return skeleton, children.flatten(1, 2)
