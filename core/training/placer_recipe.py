"""Teaching the placer to rank trial turns of a scan, and to correct them."""

import numpy as np
import torch
import torch.nn.functional as F
from scipy.spatial.transform import Rotation
from torch import Tensor

from skeletail.core.models.placer import Placer
from skeletail.core.placement.search import CUBE, QUARTER_TURNS, find_frames
from skeletail.core.training.batches import Batch
from skeletail.core.training.settings import Hyperparameters

# The largest error, in degrees, of each trial: three of the true pose, two of a wrong heading,
# two of any other pose that is square with the axes, and one anywhere.
_ERRORS = np.array([6, 20, 50, 6, 12, 6, 25, 180])


def _trials(batch: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """[batch, 8, 3, 3] turns, and the [batch, 8, 3] rotation vectors that would square them."""
    square = np.tile(np.eye(3), (batch, len(_ERRORS), 1, 1))
    square[:, 3:5] = QUARTER_TURNS[rng.integers(1, 4, (batch, 2))]
    square[:, 5:] = CUBE[rng.integers(1, len(CUBE), (batch, 3))]
    axes = rng.normal(size=(batch, len(_ERRORS), 3))
    # A known up leaves errors of heading alone.
    axes[rng.random(batch) < 0.3, :5] *= [0, 1, 0]
    angles = np.radians(_ERRORS) * rng.random(axes.shape[:2])
    errors = axes * (angles / np.linalg.norm(axes, axis=-1))[..., None]
    turns = Rotation.from_rotvec(errors.reshape(-1, 3)).as_matrix().reshape(square.shape) @ square
    return turns, -errors


def losses(placer: Placer, batch: Batch, hyper: Hyperparameters, done: float) -> dict[str, Tensor]:
    rng = np.random.default_rng(int(torch.randint(2**31, ())))
    trials = _trials(len(batch.scans), rng)
    turns, corrections = (batch.scans.new_tensor(part) for part in trials)
    described = placer.describe(batch.scans)
    verdict = placer(described, turns)

    centre = (turns @ (-described.centre / described.radius[:, None])[:, None, :, None])[..., 0]
    log_size = -described.radius.log()[:, None]
    # The last trial is too far from any square pose to be corrected.
    weights = turns.new_tensor([2, 1, 0.7, 0.5, 0.5, 0.3, 0.3, 0]) / 5.3
    first = torch.zeros(len(turns), dtype=torch.long, device=turns.device)
    return {
        "ranking": F.cross_entropy(verdict.score[:, [0, 2, 3, 4, 5, 6, 7]], first)
        + 0.3 * F.cross_entropy(verdict.score[:, [1, 6, 7]], first),
        "turn": 4 * ((verdict.correction - corrections).abs().sum(-1) @ weights).mean(),
        "centre": 4 * ((verdict.centre - centre).abs().sum(-1) @ weights).mean(),
        "size": 4 * ((verdict.log_size - log_size).abs() @ weights).mean(),
    }


def validate(placer: Placer, batch: Batch) -> dict[str, float]:
    """Errors of the frame found with no hint, for a scan whose true frame is the model frame."""
    turn = Rotation.from_rotvec([0.5, 1.0, 1.5]).as_matrix()
    frame = find_frames(placer, batch.scans[0].cpu().numpy() @ turn.T)[0]
    axes = frame.axes @ turn
    return {
        "upright": float(axes[1, 1] > np.cos(np.radians(10))),
        "mirror_plane": float(abs(axes[2, 2]) > np.cos(np.radians(10))),
        "centre_error": float(np.linalg.norm(frame.origin)),
        "size_error": abs(float(np.log(frame.size))),
    }
