"""Files to show: how each is read, what it is called, and where its true shape lies."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from skeletail.core.cloud import PointCloud
from skeletail.core.data.benchmarks import open_benchmark
from skeletail.core.errors import SkeletailError
from skeletail.core.io import READ_SUFFIXES, Intrinsics, read


@dataclass(frozen=True)
class Source:
    """A file, with whatever `read` must be told about it."""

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

    def read(self) -> PointCloud:
        return read(**vars(self))


@dataclass(frozen=True)
class Companions:
    """The files that go with a scan, in its coordinates: its true shape, other tools' results."""

    reference: Source | None = None
    imports: tuple[Source, ...] = ()

    @classmethod
    def beside(cls, scan: Source) -> "Companions":
        reference = reference_beside(scan.path)
        return cls(Source(reference) if reference else None)

    @property
    def files(self) -> tuple[Source, ...]:
        return (self.reference, *self.imports) if self.reference else self.imports


def distinct_names(named: Sequence[tuple[str, Path]]) -> list[str]:
    """Each file's name, with its folder's in front where two are the same."""
    counts = Counter(name for name, _ in named)
    return [name if counts[name] == 1 else f"{path.parent.name}/{name}" for name, path in named]


def scans_in(folder: Path) -> list[Path]:
    """A benchmark's partial scans, or else every scan below a folder."""
    try:
        return [pair.partial for pair in open_benchmark(folder).pairs]
    except SkeletailError:
        pass
    # In a folder, PNG files are textures and pictures far more often than depth images.
    suffixes = set(READ_SUFFIXES) - {".png"}
    found = sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in suffixes and not path.name.startswith(".") and path.is_file()
    )
    if not found:
        raise SkeletailError(f"{folder}: this folder holds no scans")
    return [path for path in found if "partial" in path.relative_to(folder).parts[:-1]] or found


def is_in_model_frame(scan: Path) -> bool:
    """Whether the scan belongs to a benchmark in PCN's layout."""
    return _pcn_reference(scan) is not None


def reference_beside(scan: Path) -> Path | None:
    """The true shape of a scan in a `partial` folder, from the `complete` or `gt` beside that."""
    partial = next((up for up in scan.parents[:2] if up.name == "partial"), None)
    if partial is None:
        return _pcn_reference(scan)
    twins = (
        (partial.with_name(folder) / scan.relative_to(partial)).with_suffix(suffix)
        for folder in ("complete", "gt")
        for suffix in (scan.suffix, *READ_SUFFIXES)
    )
    return next((twin for twin in twins if twin.is_file()), None)


def _pcn_reference(scan: Path) -> Path | None:
    match scan.parts:
        case (*_, "partial", synset, shape, _):
            truth = scan.parents[3] / "complete" / synset / f"{shape}.pcd"
            return truth if truth.is_file() else None
    return None
