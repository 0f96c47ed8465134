"""The few-point paper's generator and critic, which work on global codes (Fig. 3)."""

import torch
from torch import Tensor, nn

from skeletail.core.layers.dense import PLAIN, Dense, Stack, Style
from skeletail.core.layers.external import ExternalAttention

LEAKY = Style(slope=0.2)


class Generator(nn.Module):
    """Turns the [B, C] code of a partial scan into that of the complete shape."""

    def __init__(self, code_width: int, widths: tuple[int, ...], *, residual: bool) -> None:
        super().__init__()
        waist, self.residual = widths[-1], residual
        self.narrow = Stack(code_width, widths, LEAKY)
        self.doublings = nn.ModuleList(Dense(each, each, LEAKY) for each in (waist, 2 * waist))
        self.widen = Stack(4 * waist, (4 * waist, code_width), LEAKY, PLAIN if residual else LEAKY)

    def forward(self, code: Tensor) -> Tensor:
        features = self.narrow(code)
        for layer in self.doublings:
            features = torch.cat([features, layer(features)], -1)
        return code + 0.2 * self.widen(features) if self.residual else self.widen(features)


class Critic(nn.Module):
    """[B] scores for [B, C] codes, each read as a few tokens; higher for a complete shape's."""

    def __init__(self, code_width: int, tokens: int, widths: tuple[int, ...]) -> None:
        super().__init__()
        self.tokens = tokens
        self.layers = Stack(code_width // tokens, widths, LEAKY)
        self.attention = ExternalAttention(widths[-1], positions=False)
        self.score = Dense(widths[-1], 1, PLAIN)

    def forward(self, code: Tensor) -> Tensor:
        tokens = code.unflatten(1, (-1, self.tokens)).mT
        return self.score(self.attention(self.layers(tokens))).mean((1, 2))
