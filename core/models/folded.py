"""What PCN and the networks built on it share: a code, a skeleton, and a grid folded round it."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor

from skeletail.core.layers.attention import Recorder
from skeletail.core.layers.basic import fourier
from skeletail.core.layers.dense import PLAIN, Stack, Style
from skeletail.core.layers.folding import Folding
from skeletail.core.models.base import Completer, at_most
from skeletail.core.models.config import check_sizes
from skeletail.core.ops.batched import farthest, take


@dataclass(frozen=True)
class FoldedConfig:
    """The defaults are PCN's published sizes.

    Attributes:
        input_points: scans are thinned or repeated to this many points.
        output_points: the largest result; it sets the number of children of each point.
        low_widths: of the encoder's first PointNet.
        high_widths: of its second.
        skeleton_widths: of the hidden layers from the code to the skeleton.
        folding_widths: of the hidden layers from the grid to the offsets.
        octaves: of Fourier features that are added to coordinates.
        grid_reach: half the side of the grid.
        skeleton_scale: multiplies the skeleton, so that a high learning rate does not shake it.
        offsets: multiplies each child's offset likewise.
        trained_children: children of each point drawn at random for a training step; 0 for all.
        coarse_loss: the distance from the skeleton to the truth that is minimised.
        emd_points: of each side that EMD is measured on.
    """

    input_points: int = 2048
    skeleton_points: int = 1024
    output_points: int = 16384
    low_widths: tuple[int, ...] = (128, 256)
    high_widths: tuple[int, ...] = (512, 1024)
    skeleton_widths: tuple[int, ...] = (1024, 1024)
    folding_widths: tuple[int, ...] = (512, 512)
    octaves: int = 0
    grid_reach: float = 0.05
    skeleton_scale: float = 1.0
    offsets: float = 1.0
    trained_children: int = 0
    coarse_loss: Literal["cd", "emd"] = "cd"
    emd_points: int = 1024

    def __post_init__(self) -> None:
        check_sizes(self, but=("octaves", "trained_children", *self._may_be_zero()))

    def _may_be_zero(self) -> tuple[str, ...]:
        return ()

    @property
    def position_width(self) -> int:
        return 3 + 6 * self.octaves


class FoldedCompleter(Completer):
    """Subclasses give the global code, and may say more of the points that children grow from."""

    config: FoldedConfig

    def __init__(
        self,
        config: FoldedConfig,
        code_width: int,
        *,
        slope: float = 0.0,
        parents: int | None = None,
        feature_width: int = 0,
    ) -> None:
        super().__init__(config)
        widths = (*config.skeleton_widths, 3 * config.skeleton_points)
        self.skeleton = Stack(code_width, widths, Style(slope=slope), PLAIN)
        self.ratio = math.ceil(config.output_points / (parents or config.skeleton_points))
        self.folding = Folding(
            code_width,
            config.position_width + feature_width,
            config.folding_widths,
            # The statistics of a few children would not stand for all of them.
            Style(not config.trained_children, slope),
            self.ratio,
            config.grid_reach,
        )
        # The skeleton starts as a small cloud that is much the same for all, with children near it.
        outputs = {self.skeleton: config.skeleton_scale, self.folding.layers: config.offsets}
        for stack, scale in outputs.items():
            stack[-1].get_parameter("weight").detach().mul_(min(1, 0.01 / scale))
        reach = 0.15 / config.skeleton_scale
        self.skeleton[-1].get_parameter("bias").detach().uniform_(-reach, reach)

    @property
    def point_range(self) -> tuple[int, int]:
        return min(1024, self.config.output_points), self.config.output_points

    def forward(
        self, scans: Tensor, count: int, *, exact: bool = True, recorder: Recorder | None = None
    ) -> dict[str, Tensor]:
        skeleton, children = self.grow(scans, torch.arange(self.ratio), recorder)
        return {"skeleton": skeleton, "result": at_most(children, count)}

    def grow(
        self, scans: Tensor, slots: Tensor, recorder: Recorder | None = None
    ) -> tuple[Tensor, Tensor]:
        """The [B, M, 3] skeleton, and the children in `slots` of each parent."""
        scans = self.thinned(scans)
        return self.decode(self.encode(scans, recorder), scans, slots, recorder)

    def thinned(self, scans: Tensor) -> Tensor:
        return take(scans, farthest(scans, self.config.input_points))

    def position(self, points: Tensor) -> Tensor:
        """[..., position_width] what a layer is told of [..., 3] points."""
        octaves = self.config.octaves
        return fourier(4 * points, math.pi / 2, octaves) if octaves else points

    @abstractmethod
    def encode(self, scans: Tensor, recorder: Recorder | None) -> Tensor:
        """The [B, C] global code of thinned scans."""

    def decode(
        self, code: Tensor, scans: Tensor, slots: Tensor, recorder: Recorder | None = None
    ) -> tuple[Tensor, Tensor]:
        config = self.config
        skeleton = config.skeleton_scale * self.skeleton(code).unflatten(1, (-1, 3))
        # A gradient through the waves would shake the skeleton for little gain.
        placed = skeleton.detach() if config.octaves else skeleton
        parents, features = self.parents(placed, scans, recorder)
        offsets = self.folding(code, features, slots.to(code.device))
        parents = torch.cat([skeleton, parents[:, config.skeleton_points :]], 1)
        return skeleton, (parents[:, :, None] + config.offsets * offsets).flatten(1, 2)

    def parents(
        self, skeleton: Tensor, scans: Tensor, recorder: Recorder | None
    ) -> tuple[Tensor, Tensor]:
        """The [B, P, 3] points that children grow from, skeleton first, and their features."""
        return skeleton, self.position(skeleton)
