"""Data sets on disk, recognised from their layout. Their clouds are read only when asked for."""

import re
from collections.abc import Callable
from pathlib import Path

from skeletail.core.data.benchmarks import completion3d, kitti, mvp, pcn, plain, scannet, shapenet
from skeletail.core.data.benchmarks.base import SPLITS, Benchmark, Pair
from skeletail.core.errors import SkeletailError

__all__ = ["SPLITS", "Benchmark", "Pair", "is_benchmark", "open_benchmark", "splits_of"]

Loader = Callable[[Path, str], Benchmark]

# Each has `splits(folder)`, with the one that is scored first, and `load(folder, split)`.
_LAYOUTS = (completion3d, pcn, mvp, shapenet, kitti, scannet, plain)
# The files that stand for the data set that they are in.
_INDEX = re.compile(r"(pcn|kitti)\.json|mvp_.*\.h5|(test|val|train|data_list)\.(list|txt)")


def is_benchmark(path: str | Path) -> bool:
    return bool(splits_of(path))


def splits_of(path: str | Path) -> list[str]:
    """The splits that a data set has, with the one that is scored first; none for other paths."""
    return _recognise(_root(Path(path))[0])[0]


def open_benchmark(path: str | Path, split: str | None = None) -> Benchmark:
    """The "train", "val" or "test" split of the data set in a folder.

    `path` may also be the set's index, an MVP file, or a split's own folder. The default split is
    the one so named, or else the one that is scored: "test", but "val" for Completion3D.
    A set that is not divided, such as a folder of pairs, is both "train" and "test".
    """
    folder, named = _root(Path(path))
    splits, load = _recognise(folder)
    if load is None:
        if not folder.exists():
            raise SkeletailError(f"{folder}: no such folder")
        raise SkeletailError(
            f"{folder}: is not a data set: it needs partial and complete folders with files of the "
            "same names, or the layout of PCN, Completion3D, MVP, ShapeNet-55/34, KITTI or ScanNet"
        )
    split = split or named or splits[0]
    if split not in splits:
        raise SkeletailError(f"{folder}: has no {split} split, only {' and '.join(splits)}")
    benchmark = load(folder, split)
    if not benchmark.pairs:
        raise SkeletailError(f"{folder}: its {split} split holds no scans")
    for file in dict.fromkeys(file for pair in benchmark.pairs for file in pair.files):
        if not file.is_file():
            raise SkeletailError(f"{file}: is missing from the data set")
    return benchmark


def _root(path: Path) -> tuple[Path, str | None]:
    """A data set's own folder, and the split that the path names."""
    name = path.name.lower()
    is_index = _INDEX.fullmatch(name) and path.is_file()
    is_split = name in SPLITS and name in completion3d.splits(path.parent) + pcn.splits(path.parent)
    if not (is_index or is_split):
        return path, None
    return path.parent, next((split for split in SPLITS if split in name), None)


def _recognise(folder: Path) -> tuple[list[str], Loader | None]:
    try:
        for layout in _LAYOUTS if folder.is_dir() else ():
            if splits := layout.splits(folder):
                return splits, layout.load
    except OSError as error:
        raise SkeletailError(f"{error.filename}: cannot be read: {error.strerror}") from error
    return [], None
