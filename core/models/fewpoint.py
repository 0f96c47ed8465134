"""The network of "Completing point cloud from few points by Wasserstein GAN and Transformers"."""

from dataclasses import asdict, dataclass, replace
from typing import ClassVar

import torch
from torch import Tensor, nn

from skeletail.core.layers.attention import Recorder
from skeletail.core.layers.dense import Dense, Style
from skeletail.core.layers.external import HEADS, AttentionBranch
from skeletail.core.layers.latent_gan import LEAKY, Critic, Generator
from skeletail.core.layers.pointnet import BallFeatures, StackedPointNet
from skeletail.core.models import pcn
from skeletail.core.models.folded import FoldedCompleter, FoldedConfig


@dataclass(frozen=True)
class FewPointConfig(FoldedConfig):
    """The defaults are the published sizes.

    Attributes:
        transformer: whether the encoder has its attention branch.
        wgan: whether a generator corrects the code. Without it, training has one phase.
        local_features: whether folding reads a PointNet++ layer over the skeleton.
        attention_widths: of the branch's first, low and high attention layers.
        generator_widths: down to its waist, from which it doubles twice.
        residual_generator: whether it adds to the code rather than replacing it.
        critic_tokens: the pieces that the critic reads a code as.
        pretraining: the share of a run that autoencodes complete shapes.
        gan_training: the share after that, which trains only the generator and critic.
        adversarial: the weight of the critic's score in the generator's loss, beside L1's 1.
    """

    low_widths: tuple[int, ...] = (64, 128, 256)
    high_widths: tuple[int, ...] = (512, 1024, 1024)
    skeleton_widths: tuple[int, ...] = (2048, 1024, 1024)
    transformer: bool = True
    wgan: bool = True
    local_features: bool = True
    attention_widths: tuple[int, ...] = (64, 128, 512)
    code_width: int = 2560
    generator_widths: tuple[int, ...] = (1024, 512, 256)
    residual_generator: bool = False
    critic_tokens: int = 5
    critic_widths: tuple[int, ...] = (512, 128, 64)
    local_widths: tuple[int, ...] = (64, 128, 256)
    neighbours: int = 32
    radius: float = 0.2
    pretraining: float = 1 / 3
    gan_training: float = 1 / 3
    adversarial: float = 0.01

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.attention_widths) != 3:
            raise ValueError("attention_widths must be three widths")
        if any(width % HEADS for width in (*self.attention_widths, self.critic_widths[-1])):
            raise ValueError(
                f"attention_widths and the last of critic_widths must divide by {HEADS}"
            )
        if self.code_width % self.critic_tokens:
            raise ValueError("code_width must be a multiple of critic_tokens")
        if self.pretraining + self.gan_training >= 1:
            raise ValueError("pretraining and gan_training must leave a share for fine-tuning")

    def _may_be_zero(self) -> tuple[str, ...]:
        return "pretraining", "gan_training", "adversarial"


COMPACT = replace(
    FewPointConfig(),
    **asdict(pcn.COMPACT),
    attention_widths=(16, 16, 32),
    generator_widths=(128, 96, 48),
    residual_generator=True,
    critic_tokens=4,
    critic_widths=(64, 32, 16),
    local_widths=(16, 24),
    neighbours=6,
    radius=0.08,
    pretraining=0.1,
    gan_training=0.04,
)


class EnsembleEncoder(nn.Module):
    """Fuses the low and high pooled vectors of a PointNet branch and an attention branch."""

    def __init__(self, config: FewPointConfig) -> None:
        super().__init__()
        style, width = replace(LEAKY, norm=True), config.position_width
        self.pointnet = StackedPointNet(width, config.low_widths, config.high_widths, style, style)
        self.attention, pooled = None, config.low_widths[-1] + config.high_widths[-1]
        if config.transformer:
            self.attention = AttentionBranch(width, config.attention_widths, style)
            pooled += self.attention.out_width
        self.fusion = Dense(pooled, config.code_width, style)

    def forward(self, features: Tensor, points: Tensor, recorder: Recorder | None) -> Tensor:
        vectors = self.pointnet(features)
        if self.attention is not None:
            vectors += self.attention(features, points, recorder)
        return self.fusion(torch.cat(vectors, -1))


class FewPoint(FoldedCompleter):
    architecture = "fewpoint"
    summary = "The few-point paper's network, with a Transformer encoder and a latent WGAN"
    presets: ClassVar = {"compact": COMPACT, "paper": FewPointConfig()}
    config: FewPointConfig

    def __init__(self, config: FewPointConfig) -> None:
        code, local_width = config.code_width, config.local_widths[-1] * config.local_features
        super().__init__(config, code, slope=LEAKY.slope, feature_width=local_width)
        self.encoder = EnsembleEncoder(config)
        self.generator: nn.Module = nn.Identity()
        self.critic = self.local = None
        if config.wgan:
            residual = config.residual_generator
            self.generator = Generator(code, config.generator_widths, residual=residual)
            self.critic = Critic(code, config.critic_tokens, config.critic_widths)
        if config.local_features:
            self.local = BallFeatures(
                3, config.local_widths, Style(norm=True), config.neighbours, config.radius
            )

    def stored_config(self) -> FewPointConfig:
        """A run from trained weights only fine-tunes: autoencoding again would undo them."""
        return replace(self.config, pretraining=0.0, gan_training=0.0)

    def raw_code(self, scans: Tensor, recorder: Recorder | None = None) -> Tensor:
        """The [B, C] code of thinned scans, before the generator corrects it."""
        return self.encoder(self.position(scans), scans, recorder)

    def encode(self, scans: Tensor, recorder: Recorder | None) -> Tensor:
        return self.generator(self.raw_code(scans, recorder))

    def parents(
        self, skeleton: Tensor, scans: Tensor, recorder: Recorder | None
    ) -> tuple[Tensor, Tensor]:
        features = self.position(skeleton)
        if self.local is not None:
            features = torch.cat([features, self.local(skeleton, skeleton, skeleton)], -1)
        return skeleton, features
