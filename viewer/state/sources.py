"""Files to show: how each is read, what it is called, and where its true shape lies."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from skeletail.assets import sample_scans
from skeletail.core.cloud import PointCloud
from skeletail.core.data.benchmarks import Pair, open_benchmark
from skeletail.core.data.benchmarks.base import clouds_in, follows_model_frame
from skeletail.core.data.benchmarks.kitti import KittiPair
from skeletail.core.data.benchmarks.locating import pair_of
from skeletail.core.data.benchmarks.mvp import MvpPair
from skeletail.core.data.benchmarks.pcn import PcnPair
from skeletail.core.data.benchmarks.plain import TRUTH_FOLDERS
from skeletail.core.data.benchmarks.shapenet import CORNERS, CroppedPair
from skeletail.core.data.benchmarks.synsets import category_name
from skeletail.core.errors import SkeletailError
from skeletail.core.io import READ_SUFFIXES, Intrinsics, read
from skeletail.core.io.faults import one_line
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
    name: str = field(init=False, compare=False)
    _hash: int = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        # Workers make sources by the ten thousand, and so spare the window this.
        object.__setattr__(self, "name", self._named())
        object.__setattr__(self, "_hash", hash((self.path, self.array, self.item)))

    def __hash__(self) -> int:
        return self._hash

    def _named(self) -> str:
        """On one line. A benchmark's file, such as 00.pcd, also gets its category and shape."""
        match self.path.parts:
            case (*_, "partial", synset, shape, view) if synset.isdecimal():
                name = f"{category_name(synset)}/{shape}/{view}"
            case (*_, "partial", synset, shape) if synset.isdecimal():
                name = f"{category_name(synset)}/{shape}"
            case _:
                name = self.path.name
        name += "".join(f" [{part}]" for part in (self.array, self.item) if part is not None)
        return name if name.isprintable() else one_line(name)

    @property
    def told(self) -> dict[str, Any]:
        """The options of `read` that are set."""
        values = {each.name: getattr(self, each.name) for each in fields(self)[1:] if each.init}
        return {name: value for name, value in values.items() if value is not None}

    def output(self, ending: str) -> Path:
        """A name for a file about this scan, beside it unless that is no place for one."""
        folder, stem = self.path.parent, self.path.stem
        if self.path in sample_scans():
            folder = Path.home()
        elif partial := next((up for up in self.path.parents[:3] if up.name == "partial"), None):
            # In there, it would count as one of the data set's scans.
            folder, stem = partial.parent, "-".join([*folder.relative_to(partial).parts, stem])
        return folder / f"{stem}{ending}"

    @property
    def pair(self) -> Pair | None:
        """If it is a benchmark's scan."""
        return pair_of(self.path, self.array, self.item)

    def read(self) -> PointCloud:
        if self.item is not None and isinstance(pair := self.pair, CroppedPair):
            return pair.cropped(read(self.path))
        return read(self.path, **self.told)


@dataclass(frozen=True)
class Companions:
    """The files that go with a scan, in its coordinates: its true shape, other tools' results."""

    reference: Source | None = None
    imports: tuple[Source, ...] = ()

    @classmethod
    def beside(cls, scan: Source) -> "Companions":
        try:
            pair = scan.pair
            reference = pair.complete if pair else reference_beside(scan.path)
        except OSError:  # reading the scan will say what is wrong with its path
            return cls()
        if isinstance(pair, MvpPair) and reference:
            return cls(Source(reference, array=pair.truth_array, item=pair.truth_item))
        return cls(Source(reference) if reference else None)

    @property
    def files(self) -> tuple[Source, ...]:
        return (self.reference, *self.imports) if self.reference else self.imports


def scans_in(folder: Path, *, depth_images: bool = False) -> list[Source]:
    """A scan of each of a benchmark's shapes, or else every scan below a folder."""
    try:
        return [_first_scan(pair) for pair in open_benchmark(folder).pairs]
    except SkeletailError:
        pass
    # In a folder, PNG files are textures and pictures far more often than depth images.
    found = [path for path in clouds_in(folder) if depth_images or path.suffix.lower() != ".png"]
    if not found:
        raise SkeletailError(f"{folder}: this folder holds no scans")
    partial = [path for path in found if "partial" in path.relative_to(folder).parts[:-1]]
    return [Source(path) for path in partial or found]


def sources_of(paths: Iterable[Path], *, depth_images: bool = False) -> list[Source]:
    """The files, and the scans of the folders."""
    # Unlike Path.is_dir, this leaves a path that cannot be looked at for the reader to explain.
    found = (
        scans_in(path, depth_images=depth_images) if os.path.isdir(path) else [Source(path)]  # noqa: PTH112
        for path in paths
    )
    return [source for some in found for source in some]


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
