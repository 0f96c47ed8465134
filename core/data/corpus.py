"""The shapes of a training run, split into those to learn from and those to validate on."""

import zlib
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from skeletail.core.data.archives import packed_source
from skeletail.core.data.folders import skipped
from skeletail.core.data.shape import Shape
from skeletail.core.data.source import VALIDATION_SHAPES, Entry, Source, digest
from skeletail.core.errors import SkeletailError

_HELD_OUT_EVERY = 40
# Procedural shapes of each category when there is no other data.
_PROCEDURAL_ALONE = 500
# Fewer scores than this are too noisy to choose weights by.
_FEWEST_OWN_SCANS = 20
_MOST_BAD_IN_A_ROW = 50


@dataclass(frozen=True)
class Procedural:
    """A procedural shape, not built until it is drawn."""

    category: str
    seed: int

    @property
    def name(self) -> str:
        return f"procedural/{self.category}-{self.seed}"

    def load(self, rng: np.random.Generator) -> Shape:
        return _build(self)


@lru_cache(maxsize=8192)
def _build(entry: Procedural) -> Shape:
    from skeletail.core.data.procedural import generate

    return generate(entry.category, entry.seed)


class Corpus:
    """A data set, with `procedural` generated shapes of each category beside it.

    Attributes:
        credit: the sources of the shapes, and their terms.
        fingerprint: tells other data from this.
        notes, warnings: see `Source`. A bad file that is met later adds a warning.
    """

    def __init__(self, dataset: Source | Path | None, procedural: int, seed: int) -> None:
        source = packed_source(dataset) if isinstance(dataset, Path) else dataset
        self.credit = [source.credit] if source else []
        source = source or Source([], None, "", digest([]))
        self.fingerprint = source.fingerprint
        self.notes, self.warnings = source.notes, list(source.warnings)

        entries = list(source.training)
        if count := procedural or (0 if dataset else _PROCEDURAL_ALONE):
            from skeletail.core.data.procedural import CATEGORIES

            seeds = range(seed * count, (seed + 1) * count)
            entries += [Procedural(category, seed) for category in CATEGORIES for seed in seeds]
            self.credit.append("Skeletail's procedural shapes")

        self._fewest_scans = 0 if source.validation is None else _FEWEST_OWN_SCANS
        self._training, self._validation = (
            _split(entries) if source.validation is None else (entries, list(source.validation))
        )
        known = {entry.category for entry in source.training}
        self._cumulative = np.cumsum(self._chances(known))

    def draw(self, rng: np.random.Generator) -> Shape:
        for _ in range(_MOST_BAD_IN_A_ROW):
            index = np.searchsorted(self._cumulative, rng.random() * self._cumulative[-1])
            if shape := self._load(self._training[index], rng):
                return shape
        raise SkeletailError(f"the data set can no longer be read: {self.warnings[-1]}")

    def validation(self, most: int = VALIDATION_SHAPES) -> list[Shape]:
        """Held-out shapes, from each category in turn. Those of a small set come several times."""
        seen: Counter[str] = Counter()
        turns = []
        for entry in self._validation:
            seen[entry.category] += 1
            turns.append(seen[entry.category])
        order = np.argsort(turns, kind="stable")
        order = np.resize(order, min(max(len(order), self._fewest_scans), most))
        rng = np.random.default_rng(0)
        return [shape for index in order if (shape := self._load(self._validation[index], rng))]

    def take_warnings(self) -> list[str]:
        """Those not taken before."""
        return [self.warnings.pop(0) for _ in range(len(self.warnings))]

    def _load(self, entry: Entry, rng: np.random.Generator) -> Shape | None:
        try:
            return entry.load(rng)
        except SkeletailError as error:
            self.warnings.append(skipped(error))
            return None

    def _chances(self, known: set[str]) -> list[float]:
        """Categories weigh nearly the same whatever their size; those the data lack, half."""
        sizes = Counter(entry.category for entry in self._training)
        return [
            sizes[entry.category] ** -0.8 * (1 if entry.category in known else 0.5)
            for entry in self._training
        ]


def _split(entries: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    """Splitting by name keeps a shape on its side through every later stage of training."""
    held = [zlib.crc32(entry.name.encode()) % _HELD_OUT_EVERY == 0 for entry in entries]
    training = [entry for entry, out in zip(entries, held, strict=True) if not out]
    validation = [entry for entry, out in zip(entries, held, strict=True) if out]
    if not training:
        return validation, []
    return training, [e for e in validation if not isinstance(e, Procedural)] or validation
