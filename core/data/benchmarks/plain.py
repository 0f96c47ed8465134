"""Plain pairs: files of the same names in `partial` and `complete`, in any pose and units."""

from collections import Counter
from pathlib import Path

from skeletail.core.data.benchmarks.base import SPLITS, UNLABELLED, Benchmark, Pair, clouds_in

TRUTH_FOLDERS = ("complete", "gt")
# Above this, a row for each scan no longer makes a table.
_MOST_ROWS = 30


def splits(folder: Path) -> list[str]:
    if _truths_folder(folder):
        return ["test", "train"]
    return [split for split in SPLITS if _truths_folder(folder / split)]


def load(folder: Path, split: str) -> Benchmark:
    """Subfolders are categories. Without them, each of a few scans is a category of its own."""
    root = folder if _truths_folder(folder) else folder / split
    scans_folder, truths_folder = root / "partial", _truths_folder(root)
    assert truths_folder is not None
    truths = {
        path.relative_to(truths_folder).with_suffix(""): path for path in clouds_in(truths_folder)
    }
    scans = [path.relative_to(scans_folder) for path in clouds_in(scans_folder)]
    stems = Counter(scan.with_suffix("") for scan in scans)
    pairs = []
    for scan in scans:
        stem, twin = scan.with_suffix(""), truths_folder / scan
        own = scan.stem if stems[stem] == 1 else scan.name
        category = (
            scan.parts[0] if scan.parent.name else own if len(scans) <= _MOST_ROWS else UNLABELLED
        )
        truth = twin if twin.is_file() else truths.get(stem, twin)
        pairs.append(Pair(scan.as_posix(), category, scans_folder / scan, truth))
    return Benchmark("pairs", pairs, split=split, normalised=False)


def _truths_folder(root: Path) -> Path | None:
    found = (root / name for name in TRUTH_FOLDERS if (root / name).is_dir())
    return next(found, None) if (root / "partial").is_dir() else None
