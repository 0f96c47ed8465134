"""Scores of a result against the true shape. All are unscaled, and worked out in float64."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from skeletail.core.cloud import PointCloud, finite_points
from skeletail.core.ops.search import Tree, in_space_order

F_THRESHOLD = 0.01
DCD_SHARPNESS = 1000
EMD_POINTS = 1024

# [N, 3] points, or a tree of them that several scores share.
Points = ArrayLike | PointCloud | Tree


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


class Gaps:
    """Each point's nearest in the other cloud, which Chamfer distance, F-score and DCD all read."""

    def __init__(self, result: Points, truth: Points) -> None:
        result, truth = as_tree(result), as_tree(truth)
        self._ways = truth.nearest(result.points), result.nearest(truth.points)

    def scores(self, threshold: float = F_THRESHOLD) -> Scores:
        (a, _), (b, _) = self._ways
        precision, recall = (a < threshold).mean(), (b < threshold).mean()
        return Scores(
            cd_l1=float(a.mean() + b.mean()) / 2,
            cd_l2=float(np.square(a).mean() + np.square(b).mean()),
            f_score=float(2 * precision * recall / (precision + recall or 1)),
        )

    def dcd(self) -> float:
        """Density-aware Chamfer distance: the mean of 1 - exp(-1000 d²) / n, over both clouds.

        n counts the points that share a nearest neighbour. For clouds of unequal size, it is
        divided by the ratio of their sizes, so that an even spread is not punished.
        """
        sides = []
        for (distances, index), (others, _) in (self._ways, self._ways[::-1]):
            crowding = np.bincount(index)[index] * (len(others) / len(index))
            sides.append(1 - (np.exp(-DCD_SHARPNESS * np.square(distances)) / crowding).mean())
        return float(np.mean(sides))


def as_tree(points: Points) -> Tree:
    if isinstance(points, Tree):
        return points
    return Tree(in_space_order(finite_points(points, "the points to score")))


def score(result: Points, truth: Points, threshold: float = F_THRESHOLD) -> Scores:
    """Compare [M, 3] and [N, 3] points. The default threshold suits shapes of diagonal 1."""
    return Gaps(result, truth).scores(threshold)


def fidelity(scan: ArrayLike, result: Points, *, squared: bool = False) -> float:
    """The mean distance from [N, 3] scan points to the nearest of [M, 3] result points.

    It needs no true shape, and says nothing of the gaps: a copy of the scan has a Fidelity of 0.
    """
    distances = as_tree(result).nearest(finite_points(scan, "the scan"))[0]
    return float((np.square(distances) if squared else distances).mean())


def emd(result: ArrayLike, truth: ArrayLike, points: int = EMD_POINTS, seed: int = 0) -> float:
    """Earth Mover's Distance: the mean distance under the best one-to-one matching, exactly.

    It is taken between up to `points` random points of each cloud. One with fewer than the other
    repeats its points. Fewer points give higher values, so compare only at equal `points`.
    """
    from skeletail.core.ops.assignment import match  # scipy is slow to import

    clouds = [finite_points(cloud, "the points to score") for cloud in (result, truth)]
    count = min(points, max(map(len, clouds)))
    a, b = (
        cloud[np.resize(np.random.default_rng([seed, side]).permutation(len(cloud)), count)]
        for side, cloud in enumerate(clouds)
    )
    return float(np.linalg.norm(a - b[match(a, b)], axis=1).mean())
