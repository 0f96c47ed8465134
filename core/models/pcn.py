"""PCN (Yuan et al. 2018), and the same with the skeleton-detail block plugged in."""

import math
from dataclasses import asdict, dataclass, replace
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from skeletail.core.layers.attention import Recorder
from skeletail.core.layers.dense import PLAIN, Dense, Style
from skeletail.core.layers.pointnet import StackedPointNet
from skeletail.core.layers.skeleton_detail import SkeletonDetailBlock
from skeletail.core.models.folded import FoldedCompleter, FoldedConfig


@dataclass(frozen=True)
class PCNConfig(FoldedConfig):
    """
    Attributes:
        code_width: if above 0, a normalised layer narrows the pooled vector to this width.
    """

    code_width: int = 0

    def _may_be_zero(self) -> tuple[str, ...]:
        return ("code_width",)


COMPACT = PCNConfig(
    input_points=192,
    skeleton_points=512,
    low_widths=(64, 96),
    high_widths=(128, 384),
    code_width=256,
    skeleton_widths=(768, 256, 512),
    folding_widths=(48, 32),
    octaves=2,
    grid_reach=1.0,
    skeleton_scale=0.03,
    offsets=0.01,
    trained_children=4,
    emd_points=256,
)


class PCN(FoldedCompleter):
    architecture = "pcn"
    summary = "The Point Completion Network, the baseline of both papers"
    presets: ClassVar[dict[str, Any]] = {"compact": COMPACT, "paper": PCNConfig()}

    def __init__(self, config: PCNConfig, **decoder: Any) -> None:
        pooled = config.high_widths[-1]
        super().__init__(config, config.code_width or pooled, **decoder)
        self.encoder = StackedPointNet(
            config.position_width,
            config.low_widths,
            config.high_widths,
            Style(norm=True),
            PLAIN,
        )
        self.code: nn.Module = nn.Identity()
        if config.code_width:
            self.code = Dense(pooled, config.code_width, Style(norm=True, slope=0.2))

    def encode(self, scans: Tensor, recorder: Recorder | None) -> Tensor:
        return self.code(self.encoder(self.position(scans))[1])


@dataclass(frozen=True)
class PCNWithBlockConfig(PCNConfig):
    """
    Attributes:
        growth: channels that each dense edge layer adds. The block is five times as wide.
        frequency: the lowest of the block's Fourier features.
    """

    growth: int = 24
    neighbours: int = 16
    frequency: float = 1.0
    self_attention: bool = True
    cross_attention: bool = True
    global_attention: bool = True


COMPACT_WITH_BLOCK = replace(
    PCNWithBlockConfig(**asdict(COMPACT)),
    skeleton_points=320,
    growth=8,
    neighbours=6,
    frequency=2 * math.pi,
)


class PCNWithBlock(PCN):
    """As in SDT, both sets come out of the block, and children grow from the points of both."""

    architecture = "pcn+sdt"
    summary = "PCN with the skeleton-detail block plugged in"
    presets: ClassVar = {"compact": COMPACT_WITH_BLOCK, "paper": PCNWithBlockConfig()}

    def __init__(self, config: PCNWithBlockConfig) -> None:
        block = SkeletonDetailBlock(
            config.growth,
            config.neighbours,
            config.frequency,
            self_attention=config.self_attention,
            cross_attention=config.cross_attention,
            global_attention=config.global_attention,
        )
        parents = config.skeleton_points + config.input_points
        super().__init__(config, parents=parents, feature_width=block.width)
        self.block = block

    def parents(
        self, skeleton: Tensor, scans: Tensor, recorder: Recorder | None
    ) -> tuple[Tensor, Tensor]:
        features, points = self.block(skeleton, scans, recorder)
        return points, torch.cat([self.position(points), features], -1)
