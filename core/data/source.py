"""A data set as a list of shapes that stay on disk until they are drawn."""

import hashlib
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

import numpy as np

from skeletail.core.data.shape import Shape

VALIDATION_SHAPES = 96
# A smaller set cannot spare one.
FEWEST_TO_SPLIT = 5

T = TypeVar("T")


class Entry(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def category(self) -> str: ...

    def load(self, rng: np.random.Generator) -> Shape:
        """The shape in the model frame. Raises SkeletailError, naming the file, if it is bad."""


Entries = TypeVar("Entries", bound=Entry)


@dataclass(frozen=True)
class Source:
    """
    Attributes:
        validation: None for the large sets that ship weights, of which one shape in 40 is held out.
        credit: where the shapes are from, and their terms.
        fingerprint: tells other data from this.
        notes: what was found and assumed, for the user.
        warnings: what was skipped or is in doubt.
    """

    training: Sequence[Entry]
    validation: Sequence[Entry] | None
    credit: str
    fingerprint: str
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def digest(facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def spread(items: Sequence[T], count: int) -> list[T]:
    """At most `count` items, evenly spaced."""
    places = np.linspace(0, len(items) - 1, min(count, len(items)))
    return [items[round(place)] for place in places]


def shuffled_by_name(entries: Iterable[Entries], seed: int = 0) -> list[Entries]:
    """An order that the names alone decide, and any start of which mixes categories fairly."""

    def luck(entry: Entries) -> int:
        return zlib.crc32(digest((seed, entry.name)).encode())

    groups = defaultdict(list)
    for entry in sorted(entries, key=luck):
        groups[entry.category].append(entry)
    ranked = [
        ((rank + 0.5) / len(group), entry)
        for group in groups.values()
        for rank, entry in enumerate(group)
    ]
    return [entry for _, entry in sorted(ranked, key=lambda row: row[0])]


def held_out(entries: Sequence[Entries]) -> tuple[list[Entries], list[Entries]]:
    """Shapes to train on, and a tenth to validate on. A tiny set gives all of them for both."""
    order = shuffled_by_name(entries)
    if len(order) < FEWEST_TO_SPLIT:
        return order, order
    count = min(-(-len(order) // 10), VALIDATION_SHAPES)
    return order[count:], order[:count]
