"""ScanNet's chairs and tables as SDT reads them: `data_list.txt` and HDF5 files, no truth."""

from pathlib import Path

from skeletail.core.data.benchmarks.base import UNLABELLED, Benchmark, Pair, read_list

INDEX = "data_list.txt"
CATEGORIES = ("chair", "table")


def splits(folder: Path) -> list[str]:
    return ["test"] if _indexes(folder) else []


def load(folder: Path, split: str) -> Benchmark:
    pairs = []
    for index in _indexes(folder):
        for listed in read_list(index):
            name = listed.removesuffix(".h5")
            category = _category(name, index.parent.resolve().name)
            scan = index.parent / f"{name}.h5"
            name = name if index.parent == folder else f"{index.parent.name}/{name}"
            pairs.append(Pair(name, category, scan, None, array="data"))
    return Benchmark("ScanNet", pairs)


def _indexes(folder: Path) -> list[Path]:
    """The folder's own list, or those of a folder for each category."""
    return [folder / INDEX] if (folder / INDEX).is_file() else sorted(folder.glob(f"*/{INDEX}"))


def _category(*names: str) -> str:
    """The lists have no labels, so go by the name of the scan, and then of its folder."""
    return next((kind for name in names for kind in CATEGORIES if kind in name.lower()), UNLABELLED)
