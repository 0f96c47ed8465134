"""The random choices that make one shape."""

import random
from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """Seeded choices. Calling it draws a number between two bounds."""

    def __init__(self, seed: str) -> None:
        self._random = random.Random(seed)

    def __call__(self, low: float, high: float) -> float:
        return self._random.uniform(low, high)

    def scale(self, low: float, high: float) -> float:
        """A positive number, as likely in each octave between the bounds."""
        return low * (high / low) ** self._random.random()

    def count(self, low: int, high: int) -> int:
        """A whole number, both bounds included."""
        return self._random.randint(low, high)

    def chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def pick(self, *options: T) -> T:
        return self._random.choice(options)

    def weighted(self, weights: Mapping[T, float]) -> T:
        return self._random.choices(list(weights), list(weights.values()))[0]
