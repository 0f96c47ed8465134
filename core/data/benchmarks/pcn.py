"""PCN, as PoinTr lays it out: `<split>/partial/<synset>/<model>/<view>.pcd`, and PCN.json."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from skeletail.core.data.benchmarks.base import SPLITS, Benchmark, Pair, json_index
from skeletail.core.data.benchmarks.synsets import category_name

INDEX = "PCN.json"


@dataclass(frozen=True)
class PcnPair(Pair):
    def _at(self, view: int) -> Self:
        return replace(self, partial=self.partial.with_name(f"{view:02d}.pcd"))


def splits(folder: Path) -> list[str]:
    if (folder / INDEX).is_file():
        return [split for split in SPLITS if (folder / split / "complete").is_dir()]
    return [split for split in SPLITS if any((folder / split).glob("partial/*/*/00.pcd"))]


def load(folder: Path, split: str) -> Benchmark:
    pairs: list[Pair] = []
    for synset, category, model in _shapes(folder, split):
        scans = folder / split / "partial" / synset / model
        # Scores use the first view alone.
        views = max(1, len(list(scans.glob("[0-9]*.pcd")))) if split == "train" else 1
        truth = folder / split / "complete" / synset / f"{model}.pcd"
        pairs.append(PcnPair(f"{synset}/{model}", category, scans / "00.pcd", truth, views))
    return Benchmark("PCN", pairs, canonical=True, split=split)


def _shapes(folder: Path, split: str) -> list[tuple[str, str, str]]:
    """Synset, category and model. The index names them; without one, the folders do."""
    index = folder / INDEX
    if not index.is_file():
        found = sorted((folder / split).glob("complete/*/[!.]*.pcd"))
        return [(path.parent.name, category_name(path.parent.name), path.stem) for path in found]
    with json_index(index, "PCN") as entries:
        return [
            (str(entry["taxonomy_id"]), str(entry["taxonomy_name"]), str(model))
            for entry in entries
            for model in entry.get(split, ())
        ]
