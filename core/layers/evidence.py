"""What a scan, its mirror images and its box say about the surface near any point."""

from dataclasses import dataclass

import torch
from torch import Tensor

from skeletail.core.layers.bounds import PLACE_WIDTH, Bounds
from skeletail.core.layers.spatial import Mirror
from skeletail.core.layers.survey import Survey, pack, unpack
from skeletail.core.ops.batched import closest, take

SOURCES = 3
HINT_WIDTH = SOURCES * 14 + PLACE_WIDTH


@dataclass(frozen=True)
class Hints:
    """For [B, n] points, from the nearest seen, mirrored and fourfold anchor.

    The fourfold anchors are mirrored from front to back as well, as a table's or a lamp's may be.

    Attributes:
        features: [B, n, HINT_WIDTH].
        ways: [B, n, 3, 3] to each anchor's tangent plane.
        spreads: [B, n, 3, 6] each anchor's packed spread, faded with distance.
        faces: [B, n, 3] the coordinate of the nearer face of the box on each axis.
        beside: [B, n, 3] near 1 where the point is close to that face, or outside it.
    """

    features: Tensor
    ways: Tensor
    spreads: Tensor
    faces: Tensor
    beside: Tensor


class Evidence:
    """The anchors of a survey and their mirror images, each with a normal and a spread."""

    def __init__(self, found: Survey, mirror: Mirror, bounds: Bounds) -> None:
        self.bounds = bounds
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
        paired = [take(table, closest(points, side)) for table, side in sides]
        rows = torch.stack([*paired, self._fourfold(points)], 2)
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
        place, faces, beside = self.bounds.place(points)
        joined = torch.cat([torch.cat(features, -1).flatten(2), place], -1)
        return Hints(joined, to_plane, spreads, faces, beside)

    def _fourfold(self, points: Tensor) -> Tensor:
        """[B, n, 15] table rows. Folding all into one quarter of the box needs just one search."""
        middle = self.bounds.middle

        def fold(these: Tensor) -> Tensor:
            return torch.where((these < middle) & (these.new_tensor([1, 0, 1]) > 0), -1.0, 1.0)

        own, theirs = fold(points), fold(self.points[0])
        index = closest(own * (points - middle), theirs * (self.points[0] - middle))
        flips = own * take(theirs, index)
        packed = torch.cat([torch.ones_like(flips), flips * flips.roll(-1, -1)], -1)
        rows = take(self.tables[0], index)
        image = middle + flips * (rows[..., :3] - middle)
        return torch.cat([image, rows[..., 3:] * packed.repeat(1, 1, 2)], -1)
