"""Earth Mover's Distance as a loss."""

import numpy as np
import torch
from torch import Tensor

from skeletail.core.ops.assignment import match
from skeletail.core.ops.batched import take


def earth_mover(points: Tensor, truth: Tensor, samples: int) -> Tensor:
    """The mean distance between optimally paired points, at most `samples` of each [B, n, 3] side.

    `truth` must be in random order. The pairing is found on the CPU, whatever the device.
    """
    samples = min(samples, points.shape[1], truth.shape[1])
    points = points[:, torch.randperm(points.shape[1], device=points.device)[:samples]]
    truth = truth[:, :samples]
    sides = (side.detach().nan_to_num(0, 0, 0).cpu().numpy() for side in (points, truth))
    partners = torch.from_numpy(np.stack([match(a, b) for a, b in zip(*sides, strict=True)]))
    return (points - take(truth, partners.to(truth.device))).norm(dim=-1).mean()
