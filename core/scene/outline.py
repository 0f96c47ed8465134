"""The convex outline of points seen from above."""

import numpy as np
from scipy.spatial import ConvexHull, QhullError


class Outline:
    """The convex hull of [n, 2] points. Points on one line have no area.

    Attributes:
        width: the side of a square with the same area.
        breadth: how wide it is across its narrowest way.
    """

    def __init__(self, plan: np.ndarray) -> None:
        self.area = self.width = self.breadth = 0.0
        self._edges = np.zeros((1, 3))
        try:
            hull = ConvexHull(plan)
        except (QhullError, ValueError):
            return
        self._edges = hull.equations
        self.area, self.width = hull.volume, np.sqrt(hull.volume)
        self.breadth = np.ptp(plan[hull.vertices] @ self._edges[:, :2].T, axis=0).min()

    def margin(self, spot: np.ndarray) -> float:
        """How far inside a [2] spot is; negative outside."""
        return float(self.margins(spot[None])[0])

    def margins(self, spots: np.ndarray) -> np.ndarray:
        """[n] the `margin` of each of [n, 2] spots."""
        return -(spots @ self._edges[:, :2].T + self._edges[:, 2]).max(1)
