"""What a scan and its mirror image say about the surface near any point."""

from dataclasses import dataclass

import torch
from torch import Tensor

from skeletail.core.layers.spatial import Mirror
from skeletail.core.layers.survey import Survey, pack, unpack
from skeletail.core.ops.batched import closest, take

HINT_WIDTH = 2 * 14


@dataclass(frozen=True)
class Hints:
    """For [B, n] points, from the nearest seen and the nearest mirrored anchor.

    Attributes:
        features: [B, n, 28].
        ways: [B, n, 2, 3] to each anchor's tangent plane.
        spreads: [B, n, 2, 6] each anchor's packed spread, faded with distance.
    """

    features: Tensor
    ways: Tensor
    spreads: Tensor


class Evidence:
    """The anchors of a survey and their mirror images, each with a normal and a spread."""

    def __init__(self, found: Survey, mirror: Mirror) -> None:
        normals, variance = found.normals(), found.variance()
        # About the square root of the covariance, but bounded for scans of a few points.
        spreads = found.covariance / (variance.sqrt() + 12 * variance)
        self.points = found.anchors, mirror.points(found.anchors)
        self.tables = (
            torch.cat([self.points[0], pack(normals), pack(spreads)], -1),
            torch.cat([self.points[1], *(pack(mirror.tensors(t)) for t in (normals, spreads))], -1),
        )
        # Where noise has moved an anchor off the plane of its neighbours, this leads back.
        self.smoothing = (normals * found.offsets.mean(2)[:, :, None]).sum(-1)

    @torch.no_grad()
    def hints(self, points: Tensor) -> Hints:
        sides = zip(self.tables, self.points, strict=True)
        rows = torch.stack([take(table, closest(points, side)) for table, side in sides], 2)
        anchors, normals, spreads = rows.split_with_sizes([3, 6, 6], -1)
        way = anchors - points[:, :, None]
        to_plane = torch.einsum("...ij,...j->...i", unpack(normals), way)
        length = way.norm(dim=-1, keepdim=True)
        nearness = (-length / 0.03).exp()
        spreads = spreads * nearness
        features = [
            way / (length + 0.02),
            2 * to_plane / (to_plane.norm(dim=-1, keepdim=True) + 0.015),
            2 * nearness.square(),
            6 * length,
            100 * spreads,
        ]
        return Hints(torch.cat(features, -1).flatten(2), to_plane, spreads)
