"""MVP: all scans in one HDF5 file, 26 views of each shape. It has had two releases."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from skeletail.core.cloud import PointCloud
from skeletail.core.data.benchmarks.base import Benchmark, Pair, follows_model_frame
from skeletail.core.errors import SkeletailError
from skeletail.core.io import read
from skeletail.core.io.faults import naming

VIEWS = 26
SCANS = "incomplete_pcds"
CATEGORIES = (
    *("airplane", "cabinet", "car", "chair", "lamp", "sofa", "table", "watercraft"),
    *("bed", "bench", "bookshelf", "bus", "guitar", "motorbike", "pistol", "skateboard"),
)


@dataclass(frozen=True)
class MvpPair(Pair):
    """Named by its place in the file. `sizes` has the file of the truth at each point count."""

    sizes: tuple[tuple[int, Path], ...] = ()

    @property
    def truth_array(self) -> str:
        return str(self.array).replace("incomplete", "complete")

    @property
    def truth_item(self) -> int:
        return (self.item or 0) // VIEWS

    def read_complete(self, points: int | None = None) -> PointCloud | None:
        path = dict(self.sizes).get(points or 0, self.complete)
        return read(path, array=self.truth_array, item=self.truth_item) if path else None


def splits(folder: Path) -> list[str]:
    return [split for split in ("test", "train") if _scans_file(folder, split)]


def load(folder: Path, split: str) -> Benchmark:
    import h5py

    scans = _scans_file(folder, split)
    assert scans is not None
    sizes = _truth_files(scans)
    truths = sizes[-1][1] if sizes else scans
    pairs: list[Pair] = []
    with naming(scans), h5py.File(scans) as file:
        prefixes = ["", "novel_"] if f"novel_{SCANS}" in file else [""]
        counts = [len(_array(file, prefix + SCANS)) for prefix in prefixes]
        labels = [_array(file, f"{prefix}labels")[...].ravel().astype(int) for prefix in prefixes]
    for prefix, count, label in zip(prefixes, counts, labels, strict=True):
        with naming(truths), h5py.File(truths) as file:
            shapes, points, _ = _array(file, f"{prefix}complete_pcds").shape
        if not count == len(label) == VIEWS * shapes:
            raise SkeletailError(
                f"{scans}: has {count:,} scans and {len(label):,} labels, "
                f"but {shapes:,} shapes need {VIEWS} of each"
            )
        first = MvpPair("", "", scans, truths, VIEWS, prefix + SCANS, sizes=sizes)
        pairs += [
            replace(first, name=f"{number:04d}", category=_category(label[item]), item=item)
            for number, item in enumerate(range(0, count, VIEWS), len(pairs))
        ]
    canonical = follows_model_frame(pairs)
    return Benchmark(
        "MVP",
        pairs,
        canonical,
        split,
        points=points,
        average="scan",
        leading="cd_l2",
        cd_l2_scale=10_000,
    )


def pair_of(scans: Path, array: str, item: int) -> MvpPair | None:
    if scans not in [_scans_file(scans.parent, split) for split in ("test", "train")]:
        return None
    sizes = _truth_files(scans)
    truths = sizes[-1][1] if sizes else scans
    pair = MvpPair(str(item), "", scans, truths, array=array, item=item, sizes=sizes)
    return pair if truths.is_file() else None


def _scans_file(folder: Path, split: str) -> Path | None:
    names = (f"MVP_{split.title()}_CP.h5", f"mvp_{split}_input.h5")
    return next((folder / name for name in names if (folder / name).is_file()), None)


def _truth_files(scans: Path) -> tuple[tuple[int, Path], ...]:
    """By rising point count; none in the release that keeps the truth with the scans."""
    if not scans.name.endswith("_input.h5"):
        return ()
    stem = scans.name.removesuffix("input.h5")
    named = (re.fullmatch(rf"{stem}gt_(\d+)pts\.h5", path.name) for path in scans.parent.iterdir())
    sizes = sorted((int(match[1]), scans.with_name(match[0])) for match in named if match)
    # With none there, name the usual one, so that it is reported missing.
    return tuple(sizes) or ((2048, scans.with_name(f"{stem}gt_2048pts.h5")),)


def _array(file: Any, name: str) -> Any:
    if name not in file:
        raise SkeletailError(f"has no array {name}")
    return file[name]


def _category(label: int) -> str:
    return CATEGORIES[label] if 0 <= label < len(CATEGORIES) else str(label)
