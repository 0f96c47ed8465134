"""ShapeNet-55, -34 and -Unseen21: whole shapes in `shapenet_pc`, which are cropped as they load."""

import zlib
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Self

import numpy as np

from skeletail.core.cloud import PointCloud
from skeletail.core.data.benchmarks.base import Benchmark, Pair, read_list
from skeletail.core.data.benchmarks.synsets import category_name
from skeletail.core.errors import SkeletailError
from skeletail.core.io import read
from skeletail.core.ops.search import farthest

SHAPES = "shapenet_pc"
POINTS, SCAN_POINTS = 8192, 2048
# The share of a shape that each level removes.
LEVELS = {"simple": 0.25, "moderate": 0.5, "hard": 0.75}
CORNERS = np.array(list(product((1.0, -1.0), repeat=3)))
TEST_VIEWS = len(LEVELS) * len(CORNERS)
# Training crops are random; this many seeds are as good as endless.
TRAINING_VIEWS = 10_000


@dataclass(frozen=True)
class CroppedPair(Pair):
    """`item` numbers the crops: in a test, each corner in turn at each level in turn."""

    is_training: bool = False

    def read_complete(self, points: int | None = None) -> PointCloud:
        return normalised(read(self.partial))

    def cropped(self, whole: PointCloud) -> PointCloud:
        """The points of the whole shape that this view's scan has, in any units and position."""
        shape = normalised(whole).points
        if self.is_training:
            rng = np.random.default_rng([zlib.crc32(self.partial.name.encode()), self.item or 0])
            viewpoint = rng.normal(size=3)
            viewpoint /= np.linalg.norm(viewpoint)
            share = rng.uniform(LEVELS["simple"], LEVELS["hard"])
        else:
            level, corner = divmod(self.item or 0, len(CORNERS))
            viewpoint, share = CORNERS[corner], list(LEVELS.values())[level]
        by_distance = np.linalg.norm(shape - viewpoint, axis=1).argsort(kind="stable")
        rows = by_distance[int(share * len(shape)) :]
        if len(rows) > SCAN_POINTS:
            rows = rows[farthest(shape[rows], SCAN_POINTS)]
        return whole.select(rows)

    def _at(self, view: int) -> Self:
        level = "" if self.is_training else list(LEVELS)[view // len(CORNERS)]
        return replace(self, item=view, level=level)

    def _read_scan(self) -> PointCloud:
        return self.cropped(self.read_complete())


def normalised(shape: PointCloud) -> PointCloud:
    """Centred on its mean, with its farthest point at distance 1."""
    centred = shape.points - shape.points.mean(0)
    return replace(shape, points=centred / (np.linalg.norm(centred, axis=1).max() or 1))


def splits(folder: Path) -> list[str]:
    lists = _list_folders(folder)
    return [s for s in ("test", "train") if any((each / f"{s}.txt").is_file() for each in lists)]


def load(folder: Path, split: str) -> Benchmark:
    lists, *others = _list_folders(folder)
    if others:
        names = ", ".join(each.name for each in (lists, *others))
        raise SkeletailError(
            f"{folder}: holds several benchmarks; name one of its folders: {names}"
        )
    shapes, is_training = _shapes_folder(lists), split == "train"
    views = TRAINING_VIEWS if is_training else TEST_VIEWS
    pairs: list[Pair] = []
    for name in read_list(lists / f"{split}.txt"):
        stem = name.removesuffix(".npy")
        file, category = shapes / f"{stem}.npy", category_name(stem.partition("-")[0])
        pairs.append(CroppedPair(stem, category, file, file, views, is_training=is_training))
    name = lists.resolve().name
    layout = name if name.startswith("ShapeNet-") else "ShapeNet-55"
    return Benchmark(layout, pairs, split=split, points=POINTS, leading="cd_l2")


def _shapes_folder(lists: Path) -> Path:
    return lists / SHAPES if (lists / SHAPES).is_dir() else lists.resolve().parent / SHAPES


def _list_folders(folder: Path) -> list[Path]:
    """The folder if it has the lists of a benchmark, or else those of its folders that do."""

    def has_lists(path: Path) -> bool:
        return any((path / f"{split}.txt").is_file() for split in ("test", "train"))

    if has_lists(folder):
        return [folder] if _shapes_folder(folder).is_dir() else []
    return sorted(filter(has_lists, folder.iterdir())) if (folder / SHAPES).is_dir() else []
