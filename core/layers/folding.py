"""PCN's folding layer, which bends a small grid round each point."""

import math

import torch
from torch import Tensor, nn

from skeletail.core.layers.dense import PLAIN, Stack, Style, in_pieces


class Folding(nn.Module):
    """The offset of each of a parent's children, from the global code and the parent's features."""

    def __init__(
        self,
        code_width: int,
        parent_width: int,
        widths: tuple[int, ...],
        style: Style,
        ratio: int,
        reach: float,
    ) -> None:
        """Each parent has `ratio` children, on a square grid from -`reach` to `reach`."""
        super().__init__()
        self.ratio, self.reach, self.width = ratio, reach, max(widths)
        self.layers = Stack((code_width, parent_width, 2), (*widths, 3), style, PLAIN)

    def forward(self, code: Tensor, parents: Tensor, slots: Tensor) -> Tensor:
        """[B, M, len(slots), 3] for a [B, C] code, [B, M, P] features and the children wanted."""
        side = math.ceil(math.sqrt(self.ratio))
        ticks = torch.linspace(-self.reach, self.reach, side, device=code.device)
        grid = torch.stack([ticks[slots // side], ticks[slots % side]], -1)

        def fold(parents: Tensor) -> Tensor:
            return self.layers(code[:, None, None], parents[:, :, None], grid)

        return in_pieces(self, fold, len(slots) * self.width, parents)
