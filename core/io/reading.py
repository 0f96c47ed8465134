"""`read`: choose a file's reader, keep the usable points of each chunk, and name any fault."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from os import PathLike
from pathlib import Path
from stat import S_ISDIR, S_ISREG

import numpy as np

from skeletail.core.cloud import PointCloud, join
from skeletail.core.errors import SkeletailError
from skeletail.core.io.columns import with_colors
from skeletail.core.io.faults import naming
from skeletail.core.io.limits import MAX_COORDINATE, check_count, in_degrees
from skeletail.core.io.mesh import Mesh
from skeletail.core.io.options import Intrinsics, ReadOptions

# Each reader yields a file's points in chunks, or one mesh.
_READERS = {
    ".ply": "ply.read",
    ".pcd": "pcd.read",
    ".las": "las.read",
    ".laz": "las.read",
    ".e57": "e57.read",
    ".xyz": "text.read",
    ".txt": "text.read",
    ".csv": "text.read",
    ".tsv": "text.read",
    ".asc": "text.read",
    ".pts": "text.read",
    ".npy": "arrays.read_npy",
    ".npz": "arrays.read_npz",
    ".h5": "arrays.read_hdf5",
    ".hdf5": "arrays.read_hdf5",
    ".bin": "lidar_bin.read",
    ".png": "depth.read_png",
    ".obj": "obj.read",
    ".off": "mesh_formats.read_off",
    ".stl": "mesh_formats.read_stl",
    ".glb": "mesh_formats.read_glb",
}
READ_SUFFIXES = tuple(_READERS)

_COMPRESSIONS = {
    b"\x1f\x8b\x08": "gzip",
    b"BZh91AY": "bzip2",
    b"\xfd7zXZ\x00": "xz",
    b"\x28\xb5\x2f\xfd": "Zstandard",
    b"7z\xbc\xaf\x27\x1c": "7-Zip",
    b"PK\x03\x04": "ZIP",
    b"DRACO": "Draco",
}

Keep = Callable[[np.ndarray], np.ndarray]


@np.errstate(all="ignore")  # damaged values overflow on their way to being dropped or refused
def read(
    path: str | PathLike[str],
    *,
    keep: Keep | None = None,
    intrinsics: Sequence[float] | None = None,
    depth_scale: float | None = None,
    columns: Sequence[str] | None = None,
    array: str | None = None,
    item: int | None = None,
) -> PointCloud:
    """The usable points of a file, in its order: finite, and without rows of zero padding.

    Args:
        path: a file with one of READ_SUFFIXES.
        keep: maps [n, 3] points to an [n] mask. It is asked chunk by chunk, so memory follows
            the points kept, not the file. What it raises passes through, which cancels a read.
        intrinsics: fx, fy, cx and cy of a depth image, in pixels.
        depth_scale: a depth image's values are divided by this: 1000 turns millimetres to metres.
        columns: names for the columns of a table, such as ("id", "x", "y", "z").
        array: which array of an NPZ or HDF5 file holds the points.
        item: which cloud of a [B, N, 3] batch to read.

    Raises:
        CameraNeededError: for a depth image without its intrinsics or depth scale.
        SkeletailError: for any other fault, naming the file and the cause.
    """
    path = Path(path)
    if intrinsics is not None and len(intrinsics) != 4:
        raise SkeletailError("the intrinsics are four numbers: fx, fy, cx and cy")
    options = ReadOptions(
        None if intrinsics is None else Intrinsics(*map(float, intrinsics)),
        depth_scale,
        None if columns is None else tuple(columns),
        array,
        item,
        cropped=keep is not None,
    )
    chunks = (part.as_cloud() if isinstance(part, Mesh) else part for part in _parts(path, options))
    return _gather(path, chunks, keep)


@np.errstate(all="ignore")
def read_mesh(path: str | PathLike[str]) -> tuple[np.ndarray, np.ndarray]:
    """[V, 3] float64 vertices and [F, 3] triangles. A cloud gives its points and no faces."""
    path = Path(path)
    parts = list(_parts(path, ReadOptions()))
    if parts and isinstance(parts[0], Mesh):
        return parts[0].vertices.points, parts[0].faces
    clouds = (part for part in parts if isinstance(part, PointCloud))
    return _gather(path, clouds, None).points, np.empty((0, 3), np.int64)


def _parts(path: Path, options: ReadOptions) -> Iterator[PointCloud | Mesh]:
    with naming(path):
        _check_file(path)
        module, function = _READERS[path.suffix.lower()].split(".")
        reader = getattr(import_module(f"skeletail.core.io.{module}"), function)
        for part in reader(path, options):
            if not isinstance(part, Mesh):
                yield part
            elif len((mesh := part.trimmed()).faces):
                yield Mesh(with_colors(mesh.vertices), mesh.faces)
            else:
                yield part.vertices


def _check_file(path: Path) -> None:
    status, suffix = path.stat(), path.suffix.lower()
    if not S_ISREG(status.st_mode):
        raise SkeletailError("a folder, not a file" if S_ISDIR(status.st_mode) else "not a file")
    if not status.st_size:
        raise SkeletailError("the file is empty")
    with path.open("rb") as file:
        start = file.read(40)
    for magic, name in _COMPRESSIONS.items():
        if start.startswith(magic) and (name, suffix) != ("ZIP", ".npz"):
            raise SkeletailError(
                f"compressed with {name}, which cannot be decoded; unpack it first"
            )
    if start.startswith(b"version https://git-lfs"):
        raise SkeletailError("a Git LFS pointer, not the scan itself; run 'git lfs pull'")
    if suffix not in _READERS:
        raise SkeletailError(f"unknown format {suffix!r}; known are {' '.join(READ_SUFFIXES)}")


def _gather(path: Path, chunks: Iterable[PointCloud], keep: Keep | None) -> PointCloud:
    kept: list[PointCloud] = []
    count = usable_count = dropped = zeros = 0
    lone_zero_chunk = None
    for chunk in chunks:
        x, y, z = chunk.points.T
        usable = (
            (abs(x) <= MAX_COORDINATE) & (abs(y) <= MAX_COORDINATE) & (abs(z) <= MAX_COORDINATE)
        )
        if chunk.mesh is None and (is_zero := (x == 0) & (y == 0) & (z == 0)).any():
            # One point at the origin is a point. Two or more are padding, wherever they stand.
            zeros += int(is_zero.sum())
            if zeros == 1:
                lone_zero_chunk = len(kept)
            else:
                usable &= ~is_zero
        if not usable.all():
            dropped += int((~usable).sum())
            chunk = chunk.select(usable)
        if len(chunk) and not usable_count:
            with naming(path):
                _check_not_degrees(chunk.points)
        usable_count += len(chunk)
        if keep is not None and len(chunk):
            chunk = chunk.select(np.flatnonzero(keep(chunk.points)))
        kept.append(chunk)
        count, dropped = count + len(chunk), dropped + chunk.dropped
        with naming(path):
            check_count(count)

    if zeros > 1 and lone_zero_chunk is not None:
        chunk = kept[lone_zero_chunk]
        kept[lone_zero_chunk] = chunk.select(np.flatnonzero(chunk.points.any(1)))
        dropped += 1
    if not any(map(len, kept)):
        if keep is not None and usable_count:
            raise SkeletailError(f"{path}: none of its {usable_count:,} points lies in the crop")
        reason = f": all {dropped:,} rows are empty, zero or not finite" if dropped else ""
        raise SkeletailError(f"{path}: holds no points{reason}")
    return replace(with_colors(join(kept)), source=path, dropped=dropped)


def _check_not_degrees(points: np.ndarray) -> None:
    """Longitude and latitude beside a height make any object a needle, far off its own axis."""
    low, high = points.min(0), points.max(0)
    width, height, offset = max((high - low)[:2]), high[2] - low[2], abs(low[:2])
    in_range = offset.max() <= 180 and offset.min() <= 90
    if len(points) >= 16 and in_range and 0 < 1000 * width < min(height, 10 * offset.max()):
        raise in_degrees(f"x and y span {width:.2g} near {low[0]:.3f}, {low[1]:.3f}")
