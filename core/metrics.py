"""Scores of a result against the true shape."""

from dataclasses import dataclass

import numpy as np

from skeletail.core.ops.search import nearest

F_THRESHOLD = 0.01


@dataclass(frozen=True)
class Scores:
    """With a the distances from result to truth, and b those from truth to result:

    Attributes:
        cd_l1: (mean a + mean b) / 2, in the points' units.
        cd_l2: mean a² + mean b², not halved.
        f_score: harmonic mean of the shares of a and of b below the threshold.
    """

    cd_l1: float
    cd_l2: float
    f_score: float


def score(result: np.ndarray, truth: np.ndarray, threshold: float = F_THRESHOLD) -> Scores:
    """Compare [M, 3] and [N, 3] points. The default threshold suits shapes of diagonal 1."""
    result, truth = np.asarray(result, np.float64), np.asarray(truth, np.float64)
    a, b = nearest(result, truth)[0], nearest(truth, result)[0]
    precision, recall = (a < threshold).mean(), (b < threshold).mean()
    return Scores(
        cd_l1=float(a.mean() + b.mean()) / 2,
        cd_l2=float(np.square(a).mean() + np.square(b).mean()),
        f_score=float(2 * precision * recall / (precision + recall or 1)),
    )


def fidelity(scan: np.ndarray, result: np.ndarray) -> float:
    """The mean unsquared distance from [N, 3] scan points to the nearest of [M, 3] result points.

    It needs no true shape, and says nothing of the gaps: a copy of the scan has a Fidelity of 0.
    """
    return float(nearest(np.asarray(scan, np.float64), np.asarray(result, np.float64))[0].mean())
