"""Reading a direction as people give it."""

import re
from collections.abc import Sequence

import numpy as np

from skeletail.core.errors import SkeletailError


def direction(value: str | Sequence[float] | np.ndarray) -> np.ndarray:
    """A [3] unit vector from "z", "-y", "0,1,1" or three numbers."""
    try:
        if not isinstance(value, str):
            vector = np.asarray(value, np.float64)
        elif named := re.fullmatch(r"([+-]?)([xyz])", value.strip().lower()):
            vector = np.eye(3)["xyz".index(named[2])] * (-1 if named[1] == "-" else 1)
        else:
            vector = np.array(value.replace(",", " ").split(), np.float64)
        length = np.linalg.norm(vector)
        if vector.shape == (3,) and 0 < length < np.inf:
            return vector / length
    except ValueError:
        pass
    raise SkeletailError(
        f"up must be x, y or z, with a sign if needed, or three numbers: {value!r}"
    )
