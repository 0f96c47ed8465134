"""What every layout gives: lazy pairs of scan and true shape, and the rules for scoring them."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np

from skeletail.core.cloud import PointCloud
from skeletail.core.errors import SkeletailError
from skeletail.core.frame import Frame
from skeletail.core.io import READ_SUFFIXES, read
from skeletail.core.io.faults import naming
from skeletail.core.io.text import open_text
from skeletail.core.limits import DEFAULT_POINTS

# In the order of preference for scoring.
SPLITS = ("test", "val", "train")
# The category of shapes that have none.
UNLABELLED = "all"
# How far sampling may leave a true shape's box from the model frame's.
_FRAME_TOLERANCE = 0.04
_SHAPES_CHECKED = 8


@dataclass(frozen=True)
class Pair:
    """A shape's scans and its truth, read on demand in the benchmark's own coordinates.

    Attributes:
        name: the shape's id, or the scan's in a pair of one view.
        partial: the file of the first view.
        complete: the file of the true shape, if that is known.
        views: how many scans the shape has.
        array: which array of `partial` holds the scan, where the layout says.
        item: which of the file's scans is the first view, where it has several.
        level: the scan's difficulty, where the benchmark has several.
    """

    name: str
    category: str
    partial: Path
    complete: Path | None
    views: int = 1
    array: str | None = None
    item: int | None = None
    level: str = ""

    @property
    def files(self) -> list[Path]:
        return [self.partial, self.complete] if self.complete else [self.partial]

    def view(self, view: int) -> Self:
        """One of the scans, as a pair of its own."""
        if not 0 <= view < self.views:
            raise IndexError(f"{self.name} has {self.views} views, so no view {view}")
        if self.views == 1:
            return self
        return replace(self._at(view), name=f"{self.name}/{view:02d}", views=1)

    def read_partial(self, view: int = 0) -> PointCloud:
        return self.view(view)._read_scan()

    def read_complete(self, points: int | None = None) -> PointCloud | None:
        """`points` chooses among truths of several sizes, where the set has one of that size."""
        return read(self.complete, array=self.array) if self.complete else None

    def given_frame(self) -> Frame | None:
        """Where the object stands, if that comes with the scan."""
        return None

    def _at(self, view: int) -> Self:
        return replace(self, item=(self.item or 0) + view)

    def _read_scan(self) -> PointCloud:
        return read(self.partial, array=self.array, item=self.item)


@dataclass(frozen=True)
class Benchmark:
    """One split of a data set, and how its authors score it.

    Attributes:
        canonical: its coordinates are the model frame.
        normalised: its shapes have +y up and a common scale, which scores are counted in.
            Otherwise they are counted in diagonals of each true shape's box.
        points: in a result.
        average: over the means of categories, or over scans.
        leading: the score that its tables lead with.
        cd_l2_scale: what its tables multiply CD-L2 by.
    """

    layout: str
    pairs: list[Pair]
    canonical: bool = False
    split: str = "test"
    normalised: bool = True
    points: int = DEFAULT_POINTS
    average: Literal["category", "scan"] = "category"
    leading: Literal["cd_l1", "cd_l2"] = "cd_l1"
    cd_l2_scale: int = 1000

    @property
    def has_truth(self) -> bool:
        return all(pair.complete for pair in self.pairs)

    def scans(self) -> list[Pair]:
        """Every view of every shape."""
        return [pair.view(view) for pair in self.pairs for view in range(pair.views)]

    def limited(self, shapes: int) -> "Benchmark":
        """With only the first few shapes of each category."""
        seen: Counter[str] = Counter()
        kept = []
        for pair in self.pairs:
            seen[pair.category] += 1
            if seen[pair.category] <= shapes:
                kept.append(pair)
        return replace(self, pairs=kept)


def box_frame(points: np.ndarray) -> Frame:
    """The model frame of a whole shape's [N, 3] points, given that it has the model's axes."""
    low, high = points.min(0), points.max(0)
    return Frame(origin=(low + high) / 2, size=float(np.linalg.norm(high - low)))


def follows_model_frame(pairs: list[Pair]) -> bool:
    """Whether a set is normalised as PCN is, going by a few of its true shapes."""
    sampled = pairs[:: len(pairs) // _SHAPES_CHECKED + 1]
    frames = [box_frame(truth.points) for pair in sampled if (truth := pair.read_complete())]
    errors = [max(abs(frame.size - 1), *np.abs(frame.origin)) for frame in frames]
    return bool(errors) and max(errors) < _FRAME_TOLERANCE


def read_list(path: Path) -> list[str]:
    """The names in a file that has one on each line."""
    with naming(path), open_text(path) as file:
        return [name.replace("\\", "/") for line in file if (name := line.strip())]


@contextmanager
def json_index(path: Path, layout: str) -> Iterator[Any]:
    """Yields what an index holds, and reports any entry that is not as the block expects."""
    try:
        yield json.loads(path.read_bytes())
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        cause = f"an entry lacks {error}" if isinstance(error, KeyError) else error
        raise SkeletailError(f"{path}: is not a {layout} index: {cause}") from error


def clouds_in(folder: Path) -> list[Path]:
    """The files at any depth below a folder that may hold points, without hidden ones."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in READ_SUFFIXES
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and path.is_file()
    )
