"""Writing scans and true shapes in the layout of the PCN benchmark."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from skeletail.core.data.folders import skipped
from skeletail.core.data.shape import Shape
from skeletail.core.data.simulate import CLEAN, ScanMix, simulate
from skeletail.core.data.source import Entry, shuffled_by_name
from skeletail.core.errors import SkeletailError
from skeletail.core.io import write
from skeletail.core.limits import MIN_POINTS

SPLITS = ("train", "val", "test")
_SCANNERS = {"depth": CLEAN, "lidar": ScanMix(**vars(CLEAN) | {"lidar": 1})}
_RING_GAP = 0.04


@dataclass(frozen=True)
class Making:
    """
    Attributes:
        views: scans of each training shape; as in PCN, the other splits have one.
        noise: its standard deviation, as a share of the shape's diagonal.
        points: of each true shape.
        shares: of the shapes in each split.
    """

    scanner: Literal["depth", "lidar"]
    views: int
    noise: float
    points: int
    shares: tuple[float, ...]
    seed: int


def write_dataset(
    entries: Sequence[Entry],
    folder: Path,
    making: Making,
    warn: Callable[[str], None],
    advance: Callable[[int], None],
) -> dict[str, int]:
    """Returns the number of shapes in each split. `advance` is told how many have been tried."""
    order = shuffled_by_name(entries, making.seed)
    categories, models = _Names(), _Names()
    index: dict[str, dict[str, list[str]]] = {}
    for number, (entry, split) in enumerate(zip(order, _splits(len(order), making), strict=True)):
        advance(number)
        rng = np.random.default_rng([making.seed, number])
        try:
            shape = entry.load(rng)
        except SkeletailError as error:
            warn(skipped(error))
            continue
        synset = categories.of(entry.category, entry.category)
        stem = entry.name.removeprefix(f"{entry.category}/").removesuffix(Path(entry.name).suffix)
        model = models.of(entry.name, stem, within=synset)
        truth = shape.sample(making.points, rng)
        write(folder / split / "complete" / synset / f"{model}.pcd", truth)
        for view in range(making.views if split == "train" else 1):
            scan = _scan(shape, making, rng)
            write(folder / split / "partial" / synset / model / f"{view:02d}.pcd", scan)
        index.setdefault(entry.category, {name: [] for name in SPLITS})[split].append(model)

    rows = [
        {"taxonomy_id": categories.of(name, name), "taxonomy_name": name}
        | {split: sorted(names) for split, names in index[name].items()}
        for name in sorted(index)
    ]
    (folder / "PCN.json").write_text(json.dumps(rows, indent=2), "utf-8")
    return {split: sum(len(lists[split]) for lists in index.values()) for split in SPLITS}


def _splits(count: int, making: Making) -> list[str]:
    """Each split that has a share gets a shape, while there are any: train first, then test."""
    shares = np.divide(making.shares, sum(making.shares))
    sizes = np.zeros(len(SPLITS), int)
    sizes[[split for split in (0, 2, 1) if shares[split]][:count]] = 1
    for _ in range(count - sizes.sum()):
        sizes[np.argmax(count * shares - sizes)] += 1
    return [SPLITS[split] for split in (2, 1, 0) for _ in range(sizes[split])]


def _scan(shape: Shape, making: Making, rng: np.random.Generator) -> np.ndarray:
    scan = simulate(shape, _SCANNERS[making.scanner], rng)
    if making.scanner == "lidar" and not len(shape.faces):  # a cloud has no surface to hit
        rings = scan[scan[:, 1] % _RING_GAP < _RING_GAP / 5]
        scan = rings if len(rings) >= MIN_POINTS else scan
    return (scan + rng.normal(0, making.noise, scan.shape)).astype(np.float32)


class _Names:
    """File names that any system takes, and that differ even where case is ignored."""

    def __init__(self) -> None:
        self._given: dict[str, str] = {}
        self._taken: set[tuple[str, str]] = set()

    def of(self, key: str, wish: str, within: str = "") -> str:
        if key not in self._given:
            name = plain = re.sub(r"[^\w-]+", "_", wish)[-60:] or "shape"
            number = 1
            while (within, name.casefold()) in self._taken:
                name = f"{plain}_{(number := number + 1)}"
            self._taken.add((within, name.casefold()))
            self._given[key] = name
        return self._given[key]
