"""The losses of `sdt-plus`, which judge a dense surface without paying for its points."""

import torch
from torch import Tensor

from skeletail.core.layers.patches import Patches
from skeletail.core.models.sdt_plus import SDTPlus
from skeletail.core.ops.batched import chamfer, gaps, neighbours, take
from skeletail.core.training.batches import Batch
from skeletail.core.training.settings import Hyperparameters

# A true point is compared with this many samples of each of this many nearest patches.
_SAMPLES, _CANDIDATES = 8, 3


def _ball_pattern(device: torch.device) -> Tensor:
    """[8, 3] points of the unit ball, turned at random, that cover a flattened one evenly."""
    corners = torch.cartesian_prod(*[torch.tensor([-1.0, 1.0])] * 3)
    radii = torch.where(corners.prod(1, keepdim=True) > 0, 1.0, 0.65)
    return (radii * corners / 3**0.5 @ torch.linalg.qr(torch.randn(3, 3))[0]).to(device)


def _points(patches: Patches, owner: Tensor, where: Tensor) -> Tensor:
    """[B, n, 3] points of the [B, n] patches at [B, n, 3] places in the unit ball."""
    spreads = take(patches.spreads.flatten(2), owner).unflatten(-1, (3, 3))
    return take(patches.centres, owner) + (spreads * where[:, :, None]).sum(-1)


def surface_losses(patches: Patches, truth: Tensor, count: int) -> dict[str, Tensor]:
    pattern, goals = _ball_pattern(truth.device), truth[:, :count]
    with torch.no_grad():
        near = neighbours(goals, patches.centres, _CANDIDATES)
        dense = patches.centres[..., None] + patches.spreads @ pattern.T  # [B, P, 3, 8]
        offered = take(dense.flatten(2), near).unflatten(-1, (3, _SAMPLES))
        best = (offered - goals[:, :, None, :, None]).square_().sum(3).flatten(2).argmin(-1)
        owner = near.gather(2, best[..., None] // _SAMPLES)[..., 0]
        # Patches count as they will in the result, but none may drift off unchecked.
        chance = 0.8 * patches.portions() + 0.2 / patches.share.shape[1]
        drawn = torch.multinomial(chance, count, replacement=True)
    missed = (_points(patches, owner, pattern[best % _SAMPLES]) - goals).norm(dim=-1)
    strayed = gaps(_points(patches, drawn, pattern[torch.randint_like(drawn, _SAMPLES)]), truth)
    log_error = patches.log_error.gather(1, drawn)
    # Least when exp(log_error) is the mean distance; the offset only makes its least value small.
    misjudged = strayed.detach() * (-log_error).exp() + log_error + 4
    uniform = torch.tensor(patches.share.shape[1]).log()
    return {
        "result": missed.mean() + strayed.mean(),
        "share": -0.003 * (patches.share.log_softmax(1).gather(1, owner).mean() + uniform - 1),
        "confidence": 0.0015 * misjudged.mean(),
    }


def losses(
    network: SDTPlus, batch: Batch, hyper: Hyperparameters, done: float
) -> dict[str, Tensor]:
    growth = network.grow(batch.scans, batch.exact.float())
    count = hyper.loss_points
    coarse = batch.truth[:, : 3 * count // 2]
    # A frame that is a quarter turn out has no mirror plane near z = 0 to find.
    facing = batch.mirror[:, 2:3]
    findable = facing.abs() > 0.9
    plane = batch.mirror[:, [0, 1, 3]] / torch.where(findable, facing, 1)
    return {
        "sketch": 0.2 * chamfer(growth.sketch, coarse[:, :count], count // 2),
        "skeleton": 0.45 * chamfer(growth.skeleton, coarse, count // 2),
        "plane": ((growth.plane - plane).abs() * findable * plane.new_tensor([0.03, 0.03, 0.1]))
        .sum(1)
        .mean(),
        "box": 0.15
        * (growth.bounds.faces - torch.stack(batch.truth.aminmax(dim=1), 1)).abs().mean(),
        **surface_losses(growth.patches, batch.truth, count),
    }
