"""The shapes of a training run, split into those to learn from and those to validate on."""

import hashlib
import zlib
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from skeletail.core.data.archives import read_shapes
from skeletail.core.data.shape import Shape

VALIDATION_SHAPES = 96
_HELD_OUT_EVERY = 40
# Procedural shapes of each category when there is no other data.
_PROCEDURAL_ALONE = 500


@dataclass(frozen=True)
class Procedural:
    """A procedural shape, not built until it is drawn."""

    category: str
    seed: int

    @property
    def name(self) -> str:
        return f"procedural/{self.category}-{self.seed}"


@lru_cache(maxsize=8192)
def _build(entry: Procedural) -> Shape:
    from skeletail.core.data.procedural import generate

    return generate(entry.category, entry.seed)


class Corpus:
    """A data set, with `procedural` generated shapes of each category beside it.

    Attributes:
        credit: the sources of the shapes, and their terms.
        fingerprint: tells other data from this.
    """

    def __init__(self, dataset: Path | None, procedural: int, seed: int) -> None:
        shapes, credit = read_shapes(dataset) if dataset else ([], "")
        self.credit = [credit] if dataset else []
        sizes = [(shape.name, len(shape.vertices), len(shape.faces)) for shape in shapes]
        self.fingerprint = hashlib.sha256(repr(sizes).encode()).hexdigest()[:16]

        entries: list[Shape | Procedural] = list(shapes)
        if count := procedural or (0 if dataset else _PROCEDURAL_ALONE):
            from skeletail.core.data.procedural import CATEGORIES

            seeds = range(seed * count, (seed + 1) * count)
            entries += [Procedural(category, seed) for category in CATEGORIES for seed in seeds]
            self.credit.append("Skeletail's procedural shapes")

        # Splitting by name keeps a shape on its side through every later stage of training.
        held = [zlib.crc32(entry.name.encode()) % _HELD_OUT_EVERY == 0 for entry in entries]
        self._training = [entry for entry, out in zip(entries, held, strict=True) if not out]
        self._validation = [entry for entry, out in zip(entries, held, strict=True) if out]
        if not self._training:
            self._training, self._validation = self._validation, []
        if real := [entry for entry in self._validation if isinstance(entry, Shape)]:
            self._validation = list(real)
        self._cumulative = np.cumsum(self._chances(known={shape.category for shape in shapes}))

    def draw(self, rng: np.random.Generator) -> Shape:
        index = np.searchsorted(self._cumulative, rng.random() * self._cumulative[-1])
        return _shape(self._training[index])

    def validation(self) -> list[Shape]:
        """Shapes that `draw` never gives, taken from each category in turn."""
        seen: Counter[str] = Counter()
        turns = []
        for entry in self._validation:
            seen[entry.category] += 1
            turns.append(seen[entry.category])
        order = np.argsort(turns, kind="stable")[:VALIDATION_SHAPES]
        return [_shape(self._validation[index]) for index in order]

    def _chances(self, known: set[str]) -> list[float]:
        """Categories weigh nearly the same whatever their size; those the data lack, half."""
        sizes = Counter(entry.category for entry in self._training)
        return [
            sizes[entry.category] ** -0.8 * (1 if entry.category in known else 0.5)
            for entry in self._training
        ]


def _shape(entry: Shape | Procedural) -> Shape:
    return entry if isinstance(entry, Shape) else _build(entry)
