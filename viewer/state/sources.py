"""Files to show: how each is read, what it is called, and where its true shape lies."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from skeletail.core.cloud import PointCloud
from skeletail.core.data.benchmarks import Pair, open_benchmark
from skeletail.core.data.benchmarks.base import clouds_in, follows_model_frame
from skeletail.core.data.benchmarks.kitti import KittiPair
from skeletail.core.data.benchmarks.locating import pair_of
from skeletail.core.data.benchmarks.mvp import MvpPair
from skeletail.core.data.benchmarks.pcn import PcnPair
from skeletail.core.data.benchmarks.plain import TRUTH_FOLDERS
from skeletail.core.data.benchmarks.shapenet import CORNERS, CroppedPair
from skeletail.core.errors import SkeletailError
from skeletail.core.io import READ_SUFFIXES, Intrinsics, read
from skeletail.viewer.state.pose import CANONICAL


@dataclass(frozen=True)
class Source:
    """A file, with whatever `read` must be told about it.

    For a whole shape of ShapeNet-55, `item` says which of the benchmark's crops to make of it.
    """

    path: Path
    intrinsics: Intrinsics | None = None
    depth_scale: float | None = None
    columns: tuple[str, ...] | None = None
    array: str | None = None
    item: int | None = None

    @property
    def name(self) -> str:
        parts = [str(part) for part in (self.array, self.item) if part is not None]
        return self.path.name + "".join(f" [{part}]" for part in parts)

    @property
    def pair(self) -> Pair | None:
        """If it is a benchmark's scan."""
        return pair_of(self.path, self.array, self.item)

    def read(self) -> PointCloud:
        if self.item is not None and isinstance(pair := self.pair, CroppedPair):
            return pair.cropped(read(self.path))
        return read(**vars(self))


@dataclass(frozen=True)
class Companions:
    """The files that go with a scan, in its coordinates: its true shape, other tools' results."""

    reference: Source | None = None
    imports: tuple[Source, ...] = ()

    @classmethod
    def beside(cls, scan: Source) -> "Companions":
        pair = scan.pair
        if isinstance(pair, MvpPair) and pair.complete:
            return cls(Source(pair.complete, array=pair.truth_array, item=pair.truth_item))
        reference = pair.complete if pair else reference_beside(scan.path)
        return cls(Source(reference) if reference else None)

    @property
    def files(self) -> tuple[Source, ...]:
        return (self.reference, *self.imports) if self.reference else self.imports


def distinct_names(named: Sequence[tuple[str, Path]]) -> list[str]:
    """Each file's name, with its folder's in front where two are the same."""
    counts = Counter(name for name, _ in named)
    return [name if counts[name] == 1 else f"{path.parent.name}/{name}" for name, path in named]


def scans_in(folder: Path) -> list[Source]:
    """A scan of each of a benchmark's shapes, or else every scan below a folder."""
    try:
        return [_first_scan(pair) for pair in open_benchmark(folder).pairs]
    except SkeletailError:
        pass
    # In a folder, PNG files are textures and pictures far more often than depth images.
    found = [path for path in clouds_in(folder) if path.suffix.lower() != ".png"]
    if not found:
        raise SkeletailError(f"{folder}: this folder holds no scans")
    partial = [path for path in found if "partial" in path.relative_to(folder).parts[:-1]]
    return [Source(path) for path in partial or found]


def known_up(scan: Source) -> str | None:
    """What its benchmark says of a scan's pose, as one of UP_CHOICES. It may read the truth."""
    pair = scan.pair
    if pair is None:
        return None
    if isinstance(pair, KittiPair):
        return "+z"
    if isinstance(pair, CroppedPair):
        return "+y"
    return CANONICAL if isinstance(pair, PcnPair) or follows_model_frame([pair]) else "+y"


def reference_beside(scan: Path) -> Path | None:
    """The true shape of a scan in a `partial` folder, from the `complete` or `gt` beside that."""
    partial = next((up for up in scan.parents[:2] if up.name == "partial"), None)
    if partial is None:
        return pair.complete if (pair := pair_of(scan)) else None
    twins = (
        (partial.with_name(folder) / scan.relative_to(partial)).with_suffix(suffix)
        for folder in TRUTH_FOLDERS
        for suffix in (scan.suffix, *READ_SUFFIXES)
    )
    return next((twin for twin in twins if twin.is_file()), None)


def _first_scan(pair: Pair) -> Source:
    """Of ShapeNet-55's crops, the first of the moderate ones."""
    item = len(CORNERS) if isinstance(pair, CroppedPair) else pair.item
    return Source(pair.partial, array=pair.array, item=item)
