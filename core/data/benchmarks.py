"""Evaluation sets on disk, recognised from their layout."""

import json
from dataclasses import dataclass
from pathlib import Path

from skeletail.core.errors import SkeletailError
from skeletail.core.io import READ_SUFFIXES


@dataclass(frozen=True)
class Pair:
    name: str
    category: str
    partial: Path
    complete: Path


@dataclass(frozen=True)
class Benchmark:
    """`canonical` sets are in the model frame; others are placed, and scaled by the truth's box."""

    layout: str
    pairs: list[Pair]
    canonical: bool


def open_benchmark(folder: Path) -> Benchmark:
    if (folder / "test" / "complete").is_dir():
        benchmark = Benchmark("PCN", _pcn_pairs(folder), canonical=True)
    elif (folder / "partial").is_dir() and (folder / "complete").is_dir():
        benchmark = Benchmark("pairs", _plain_pairs(folder), canonical=False)
    else:
        raise SkeletailError(
            f"{folder}: is not a data set: it needs test/partial and test/complete as in PCN, or "
            "partial and complete folders with files of the same names"
        )
    if not benchmark.pairs:
        raise SkeletailError(f"{folder}: holds no scans to evaluate")
    for pair in benchmark.pairs:
        for path in (pair.partial, pair.complete):
            if not path.is_file():
                raise SkeletailError(f"{path}: is missing from the data set")
    return benchmark


def _pcn_pairs(folder: Path) -> list[Pair]:
    """The index names the shapes and categories; without one, the folders do."""
    test, index = folder / "test", folder / "PCN.json"
    if not index.is_file():
        found = sorted(test.glob("complete/*/*.pcd"))
        rows = [(path.parent.name, path.parent.name, path.stem) for path in found]
    else:
        try:
            rows = [
                (str(entry["taxonomy_id"]), str(entry["taxonomy_name"]), str(model))
                for entry in json.loads(index.read_bytes())
                for model in entry["test"]
            ]
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise SkeletailError(f"{index}: is not a PCN index: {error}") from error
    return [
        Pair(
            f"{synset}/{model}",
            category,
            test / "partial" / synset / model / "00.pcd",
            test / "complete" / synset / f"{model}.pcd",
        )
        for synset, category, model in rows
    ]


def _plain_pairs(folder: Path) -> list[Pair]:
    """Each scan is a category of its own, so the table has a row for it."""
    truths = {path.stem: path for path in _clouds(folder / "complete")}
    return [
        Pair(path.name, path.stem, path, truths.get(path.stem, folder / "complete" / path.name))
        for path in _clouds(folder / "partial")
    ]


def _clouds(folder: Path) -> list[Path]:
    return [
        path
        for path in sorted(folder.iterdir())
        if path.suffix.lower() in READ_SUFFIXES and not path.name.startswith(".")
    ]
