"""What a person has clicked: spots rather than indices, so that they hold for every model."""

from dataclasses import dataclass

import numpy as np

Position = tuple[float, float, float]

MAX_SPOTS = 256


@dataclass(frozen=True)
class Selection:
    """`spots` ask for the attention of their nearest queries; or one, for that paid to a key."""

    spots: tuple[Position, ...]
    is_key: bool = False

    @classmethod
    def at(cls, point: np.ndarray, *, is_key: bool = False) -> "Selection":
        return cls((tuple(point.tolist()),), is_key)

    def toggled(self, point: np.ndarray) -> "Selection | None":
        """With one more query; or without it, if it was there."""
        (spot,), queries = self.at(point).spots, () if self.is_key else self.spots
        others = tuple(each for each in queries if each != spot)
        spots = others if spot in queries else (*others, spot)[-MAX_SPOTS:]
        return Selection(spots) if spots else None
