"""The pairing of two point sets that Earth Mover's Distance is measured on. Needs no torch."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist


def match(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """[n] for each of [n, 3] points `a`, its own partner among [m >= n, 3] points `b`.

    The sum of unsquared distances between partners is the least possible. Time grows with up to
    the cube of n, so subsample large sets.
    """
    return linear_sum_assignment(cdist(a, b))[1]
