"""Completion3D: `<split>.list`, and `<split>/partial` and `<split>/gt` with HDF5 files."""

from pathlib import Path

from skeletail.core.data.benchmarks.base import Benchmark, Pair, follows_model_frame, read_list
from skeletail.core.data.benchmarks.synsets import category_name

POINTS = 2048


def splits(folder: Path) -> list[str]:
    """The test split's truth is not public, so scores use validation."""
    return [
        split
        for split in ("val", "test", "train")
        if (folder / f"{split}.list").is_file() and (folder / split / "partial").is_dir()
    ]


def load(folder: Path, split: str) -> Benchmark:
    pairs = _pairs(folder, split)
    with_truth = _pairs(folder, splits(folder)[0]) if split == "test" else pairs
    canonical = follows_model_frame(with_truth)
    return Benchmark(
        "Completion3D", pairs, canonical, split, points=POINTS, leading="cd_l2", cd_l2_scale=10_000
    )


def _pairs(folder: Path, split: str) -> list[Pair]:
    return [
        Pair(
            name,
            category_name(name.partition("/")[0]),
            folder / split / "partial" / f"{name}.h5",
            None if split == "test" else folder / split / "gt" / f"{name}.h5",
            array="data",
        )
        for name in read_list(folder / f"{split}.list")
    ]
