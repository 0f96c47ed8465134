"""Skeletail's own skeleton-detail transformer.

A global code sketches a skeleton, which attends to the scan and moves. Patches of surface then
grow from the skeleton, from the scan's own points and from their mirror images. Each patch says
how much surface it stands for and how sure it is, so a wrong mirror image gets no points.
"""

import math
from dataclasses import dataclass
from typing import ClassVar

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from skeletail.core.layers.attention import Recorder
from skeletail.core.layers.basic import fourier, mlp, pool
from skeletail.core.layers.bounds import OPINION_WIDTH, Bounds, bound, reach
from skeletail.core.layers.evidence import HINT_WIDTH, SOURCES, Evidence
from skeletail.core.layers.patches import Patches, unfold
from skeletail.core.layers.spatial import Mirror, SpatialBlock
from skeletail.core.layers.survey import Survey, pack, survey, unpack
from skeletail.core.models.base import Completer
from skeletail.core.models.config import check_sizes
from skeletail.core.ops.batched import closest, take

POSITION_WIDTH = 27
# Smaller results have too few points for twice the patches.
_SECOND_OPINION = 8192
_MOST_LAYERS = 256


@dataclass(frozen=True)
class SDTPlusConfig:
    """
    Attributes:
        anchors: evenly spread points of the scan, each of which grows a patch.
        scan_tokens: the first anchors, which the skeleton attends to.
        children: patches that grow from each skeleton point.
        width: of tokens; a multiple of `heads`, which is even.
        decoder_layers: the skeleton moves after the first.
    """

    anchors: int = 512
    scan_tokens: int = 128
    skeleton_points: int = 192
    children: int = 8
    width: int = 128
    heads: int = 4
    encoder_layers: int = 2
    decoder_layers: int = 3
    code_width: int = 384
    patch_width: int = 56

    def __post_init__(self) -> None:
        check_sizes(self)
        if self.heads % 2 or self.width % self.heads or self.width < 8 * self.heads:
            raise ValueError("heads must be even, and width a multiple of it, 8 or more a head")
        if self.decoder_layers < 2 or not 8 <= self.scan_tokens <= self.anchors:
            raise ValueError("decoder_layers must be 2 or more, and scan_tokens 8 to anchors")
        if self.encoder_layers + self.decoder_layers > _MOST_LAYERS:
            raise ValueError(f"there may be at most {_MOST_LAYERS} layers")


LARGE = SDTPlusConfig(
    anchors=1024,
    scan_tokens=384,
    skeleton_points=512,
    width=384,
    heads=6,
    encoder_layers=6,
    decoder_layers=8,
    code_width=1024,
    patch_width=128,
)


@dataclass(frozen=True)
class Growth:
    """All that the network predicts.

    Attributes:
        sketch: [B, M, 3] the skeleton before it has attended to the scan.
        plane: [B, 3] the mirror plane a·x + b·y + z = c, as (a, b, c).
        bounds: the box of the complete object.
    """

    sketch: Tensor
    skeleton: Tensor
    plane: Tensor
    bounds: Bounds
    patches: Patches


def _position(points: Tensor) -> Tensor:
    return fourier(3 * points, 2 * math.pi / 3, 4)


def _mirror(plane: Tensor) -> Mirror:
    normal = F.pad(plane[:, None, :2], (0, 1), value=1.0)
    length = normal.norm(dim=-1, keepdim=True)
    return Mirror(normal / length, plane[:, None, 2:] / length)


class ScanEncoder(nn.Module):
    """A survey to [B, T, width] tokens and a [B, code width] code."""

    def __init__(self, config: SDTPlusConfig) -> None:
        super().__init__()
        width, self.tokens = config.width, config.scan_tokens
        self.local = mlp(3, 24, 32)
        self.embed = mlp(32 + 6 + 6 + POSITION_WIDTH + 10, width, width)
        self.blocks = nn.ModuleList(
            SpatialBlock(width, config.heads, f"input {layer + 1}")
            for layer in range(config.encoder_layers)
        )
        self.norm, self.gather = nn.LayerNorm(width), nn.Linear(width, 2 * width)
        self.code = nn.Sequential(
            nn.LayerNorm(3 * width), mlp(3 * width, config.code_width, config.code_width), nn.ReLU()
        )

    def forward(
        self, found: Survey, exact: Tensor, recorder: Recorder | None
    ) -> tuple[Tensor, Tensor]:
        points = found.anchors[:, : self.tokens]
        offsets = found.offsets[:, : self.tokens]
        box = torch.stack([found.anchors.amin(1), found.anchors.amax(1)], 1)
        least, slack = reach(found.anchors)
        whole = [exact[:, None, None], 6 * least - 1, 6 * ((least.square() + slack).sqrt() - least)]
        features = [
            pool(self.local(offsets / (0.04 + 0.3 * offsets.norm(dim=-1, keepdim=True))), 2),
            2 * pack(found.normals()[:, : self.tokens]),
            2 * (-(points[:, :, None] - box[:, None]).abs() / 0.04).exp().flatten(2),
            _position(points),
            torch.cat(whole, -1).expand(-1, self.tokens, -1),
            2 * (-(least - points.abs()) / 0.015).exp(),
        ]
        tokens, mirror = (
            self.embed(torch.cat(features, -1)),
            _mirror(torch.zeros_like(points[:, 0])),
        )
        for block in self.blocks:
            tokens = block(tokens, points, mirror, recorder)
        tokens = self.norm(tokens)
        return tokens, self.code(torch.cat([pool(self.gather(tokens)), tokens.mean(1)], -1))


class PatchDecoder(nn.Module):
    """Skeleton tokens to a patch on each of their children, each anchor and each mirror image."""

    def __init__(self, config: SDTPlusConfig) -> None:
        super().__init__()
        self.children_each, width = config.children, config.patch_width
        self.norm = nn.LayerNorm(config.width)
        self.places = mlp(config.width, 2 * config.width, 3 * config.children)
        self.parents = nn.Linear(config.width, 3 * width)
        self.local = nn.Linear(HINT_WIDTH + 6, width)
        self.hidden = nn.Linear(width, width)
        self.gates = nn.Linear(config.width, width)
        self.out = mlp(width, width, 15 + 2 * SOURCES)

    def forward(
        self, tokens: Tensor, skeleton: Tensor, evidence: Evidence, mirror: Mirror
    ) -> Patches:
        tokens = self.norm(tokens)
        batch, count = skeleton.shape[:2]
        places = 0.08 * self.places(tokens).view(batch, count, self.children_each, 3)
        children = (skeleton[:, :, None] + places).flatten(1, 2)
        anchors = torch.cat(evidence.points, 1)
        bases = torch.cat([children, anchors], 1)

        # A patch takes its features from its parent, or else from the nearest skeleton point.
        lineage = torch.arange(count, device=bases.device).repeat_interleave(self.children_each)
        parent = torch.cat([lineage.expand(batch, -1), closest(anchors, skeleton)], 1)
        sizes = torch.tensor([children.shape[1], *(side.shape[1] for side in evidence.points)])
        kind = torch.arange(3).repeat_interleave(sizes).to(bases.device)
        inherited = take(self.parents(tokens).view(batch, 3 * count, -1), 3 * parent + kind)
        smoothing = evidence.smoothing
        flipped = mirror.points(evidence.points[0] + smoothing) - evidence.points[1]
        smoothing = torch.cat([torch.zeros_like(children), smoothing, flipped], 1)
        hints = evidence.hints(bases)
        away = bases.detach() - take(skeleton, parent)
        local = torch.cat([hints.features, 25 * away, 200 * smoothing.abs()], -1)
        features = (inherited + self.local(local)).relu_()
        features = features + self.hidden(features) * take(self.gates(tokens), parent)
        parts = self.out(features).split_with_sizes([3, 6, SOURCES, 1, SOURCES, 1, 1, 3], -1)
        offset, spread, pull, smooth, copy, share, error, snap = parts

        pulls = ((2 * pull - 2).sigmoid()[..., None] * hints.ways).sum(2)
        centres = bases + 0.01 * offset + pulls + 0.5 * smooth * smoothing
        # A patch that snaps to a face ends on it, wherever the other moves have taken it.
        beside = (2 * snap - 3).sigmoid() * hints.beside
        centres = centres + beside * (hints.faces - centres)
        copied = ((0.7 + 0.7 * copy)[..., None] * hints.spreads).sum(2)
        ball = spread.new_tensor([0.006, 0.006, 0.006, 0, 0, 0])
        spreads = unpack(0.02 * spread + copied + ball)
        return Patches(centres, spreads, 2 * share[..., 0], error[..., 0] + math.log(0.012))


class SDTPlus(Completer):
    architecture = "sdt-plus"
    summary = "Skeletail's own skeleton-detail transformer, and the most accurate"
    presets: ClassVar = {"compact": SDTPlusConfig(), "large": LARGE}
    config: SDTPlusConfig

    def __init__(self, config: SDTPlusConfig) -> None:
        super().__init__(config)
        width, code = config.width, config.code_width
        self.encoder = ScanEncoder(config)
        self.sketch = nn.Linear(code, 3 * config.skeleton_points)
        self.plane = nn.Linear(code, 3)
        self.box = mlp(code, width, OPINION_WIDTH)
        self.context = nn.Linear(code, width)
        self.embed = mlp(POSITION_WIDTH + HINT_WIDTH, width, width)
        self.move = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3))
        self.embed_moved = nn.Linear(POSITION_WIDTH + HINT_WIDTH, width)
        # The heatmap is that of the layer called "cross": the first at the skeleton that is shown.
        names = ["sketch cross", "cross", *(f"cross {n}" for n in range(2, config.decoder_layers))]
        self.blocks = nn.ModuleList(
            SpatialBlock(width, config.heads, name.replace("cross", "self"), name) for name in names
        )
        self.decoder = PatchDecoder(config)

    @property
    def point_range(self) -> tuple[int, int]:
        return 1024, 262144

    def forward(
        self, scans: Tensor, count: int, *, exact: bool = True, recorder: Recorder | None = None
    ) -> dict[str, Tensor]:
        # Training mirrors shapes at random, so the mirrored scan gives an equal second opinion.
        flip, batch, twice = scans.new_tensor([1, 1, -1]), len(scans), count >= _SECOND_OPINION
        views = torch.cat([scans, scans * flip]) if twice else scans
        growth = self.grow(views, scans.new_full((len(views),), exact), recorder)
        points = unfold(growth.patches.pooled(flip) if twice else growth.patches, count)
        if exact:  # an estimated frame leaves the depth behind a flat face open
            points = Bounds(growth.bounds.faces[:batch]).confine(points, scans)
        return {
            "skeleton": growth.skeleton[:batch],
            "patches": growth.patches.centres[:batch],
            "result": points,
        }

    def grow(self, scans: Tensor, exact: Tensor, recorder: Recorder | None = None) -> Growth:
        """`exact` is [B]: 1 for a scan in its true frame, whose mirror plane is then z = 0."""
        found = survey(scans, self.config.anchors, self.config.anchors)
        detail, code = self.encoder(found, exact, recorder)
        context = detail, found.anchors[:, : detail.shape[1]]
        plane = 0.03 * self.plane(code) * (1 - exact[:, None])
        mirror = _mirror(plane.detach())
        bounds = bound(scans, exact, self.box(code))
        evidence = Evidence(found, mirror, Bounds(bounds.faces.detach()))

        def describe(points: Tensor) -> Tensor:
            return torch.cat([_position(points), evidence.hints(points).features], -1)

        sketch = 0.3 * self.sketch(code).unflatten(1, (-1, 3))
        points = sketch.detach()
        tokens = self.embed(describe(points)) + self.context(code)[:, None]
        tokens = self.blocks[0](tokens, points, mirror, recorder, context)
        skeleton = points + 0.03 * self.move(tokens)
        points = skeleton.detach()
        tokens = tokens + self.embed_moved(describe(points))
        for block in self.blocks[1:]:
            tokens = block(tokens, points, mirror, recorder, context)
        patches = self.decoder(tokens, points, evidence, mirror)
        return Growth(sketch, skeleton, plane, bounds, patches)
