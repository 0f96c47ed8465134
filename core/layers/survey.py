"""The local geometry of a scan, in a form that does not depend on its density or order."""

from dataclasses import dataclass

import torch
from torch import Tensor

from skeletail.core.ops.batched import farthest, neighbours, take

NEIGHBOURS = 8


@dataclass(frozen=True)
class Survey:
    """Evenly spread points of a scan, and the neighbourhoods of the first few.

    Attributes:
        anchors: [B, A, 3], in farthest-point order, so that any leading part is even too.
        offsets: [B, P, 8, 3] from each of the first P anchors to its nearest anchors.
        covariance: [B, P, 3, 3] of those.
    """

    anchors: Tensor
    offsets: Tensor
    covariance: Tensor

    def variance(self) -> Tensor:
        """[B, P, 1, 1] trace of the covariance, kept above zero."""
        return self.covariance.diagonal(dim1=-2, dim2=-1).sum(-1)[..., None, None] + 1e-10

    def normals(self) -> Tensor:
        """[B, P, 3, 3] of trace 1: n nᵀ on a surface, which has no sign to choose.

        The adjugate of a flat covariance is a multiple of it, so no eigensolver is needed.
        """
        shape = self.covariance / self.variance() + 0.003 * torch.eye(3, device=self.anchors.device)
        adjugate = torch.linalg.cross(shape.roll(-1, -2), shape.roll(-2, -2))
        return adjugate / adjugate.diagonal(dim1=-2, dim2=-1).sum(-1)[..., None, None]


def survey(scans: Tensor, anchors: int, described: int) -> Survey:
    """Survey [B, N, 3] scans. One with fewer than `anchors` distinct points repeats them."""
    spread = take(scans, farthest(scans, anchors))
    first = spread[:, :described]
    offsets = take(spread, neighbours(first, spread, NEIGHBOURS)) - first[:, :, None]
    centred = offsets - offsets.mean(2, keepdim=True)
    return Survey(spread, offsets, centred.mT @ centred / NEIGHBOURS)


def pack(matrices: Tensor) -> Tensor:
    """The six distinct entries of symmetric [..., 3, 3] matrices: xx, yy, zz, xy, yz, zx."""
    return matrices.flatten(-2)[..., [0, 4, 8, 1, 5, 2]]


def unpack(entries: Tensor) -> Tensor:
    return entries[..., [0, 3, 5, 3, 1, 4, 5, 4, 2]].unflatten(-1, (3, 3))
