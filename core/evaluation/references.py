"""The reference shapes of each category, for MMD."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from skeletail.core.data.benchmarks import Pair, open_benchmark, splits_of
from skeletail.core.data.benchmarks.base import UNLABELLED, clouds_in
from skeletail.core.data.benchmarks.synsets import category_name
from skeletail.core.errors import SkeletailError
from skeletail.core.evaluation.mmd import References


class Library:
    """The true shapes of all splits of a data set, or a folder of shapes.

    A folder's subfolders are its categories. If it has none, its shapes serve every category.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._groups: dict[str, list[Pair]] = defaultdict(list)
        for shape in _shapes(folder):
            self._groups[shape.category.casefold()].append(shape)
        if not self._groups:
            raise SkeletailError(f"{folder}: holds no reference shapes")
        self._loaded: dict[str, References] = {}

    def shapes(self, category: str) -> list[Pair]:
        key = category.casefold()
        if key in self._groups and key != UNLABELLED:
            return self._groups[key]
        if key == UNLABELLED or set(self._groups) == {UNLABELLED}:
            return [shape for group in self._groups.values() for shape in group]
        raise SkeletailError(f"{self.folder}: has no reference shapes of the category {category}")

    def references(self, category: str) -> References:
        """One category is in memory at a time: PCN's cars alone take 2 GB."""
        if category not in self._loaded:
            self._loaded.clear()
            clouds = (shape.read_complete() for shape in self.shapes(category))
            self._loaded[category] = References(cloud.points for cloud in clouds if cloud)
        return self._loaded[category]


def _shapes(folder: Path) -> Iterable[Pair]:
    if splits := splits_of(folder):
        pairs = (pair for split in splits for pair in open_benchmark(folder, split).pairs)
        # A set that is not divided gives the same shapes for each split.
        return {
            (pair.complete, pair.array, pair.item): pair for pair in pairs if pair.complete
        }.values()
    if not folder.is_dir():
        raise SkeletailError(f"{folder}: is not a folder of reference shapes")
    return [
        Pair(
            path.stem,
            UNLABELLED if path.parent == folder else category_name(path.parent.name),
            path,
            path,
        )
        for path in clouds_in(folder)
    ]
