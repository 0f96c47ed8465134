"""Points in bare arrays: NPY, NPZ and HDF5."""

import math
import warnings
import zipfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

import numpy as np

from skeletail.core.cloud import NORMALS, PointCloud
from skeletail.core.errors import SkeletailError
from skeletail.core.io import records
from skeletail.core.io.columns import (
    AXES,
    COLORS,
    find,
    from_columns,
    given_names,
    guess_names,
    to_columns,
)
from skeletail.core.io.depth import project
from skeletail.core.io.limits import MAX_WHOLE_BYTES, check_count, check_size, cut_off, spans
from skeletail.core.io.options import ReadOptions

_MAX_COLUMNS = 16  # an array that is wider both ways is a depth image
_BATCH_POINTS = 1000
_POINT_NAMES = ("points", "xyz", "point_cloud", "pointcloud", "cloud", "partial", "vertices", "pos")
_TRIPLES = {"color": COLORS, "colour": COLORS, "rgb": COLORS, "normal": NORMALS}


@dataclass(frozen=True)
class _Stored:
    """An array not yet read. `open` gives something to slice."""

    shape: tuple[int, ...]
    dtype: np.dtype
    open: Callable[[], Any]

    @property
    def could_be_points(self) -> bool:
        if self.dtype.names:
            return find(AXES, self.dtype.names) is not None
        return len(self.shape) in (2, 3) and min(self.shape[-2:]) >= 3


def read_npy(path: Path, options: ReadOptions) -> Iterator[PointCloud]:
    # numpy parses the header as Python, and warns of a damaged one, or one from Python 2.
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        if _npy_header(file, path.stat().st_size)[1].hasobject:
            raise SkeletailError(
                "holds pickled Python objects, which are not opened; save an array"
            )
        array = np.load(path, mmap_mode="r")
    return _points(array, options, {})


def _npy_header(file: IO[bytes], size: int) -> tuple[tuple[int, ...], np.dtype]:
    formats = np.lib.format
    is_old = formats.read_magic(file) == (1, 0)
    read_header = formats.read_array_header_1_0 if is_old else formats.read_array_header_2_0
    shape, _, dtype = read_header(file)
    if not dtype.hasobject and math.prod(shape) * dtype.itemsize > size - file.tell():
        raise cut_off(math.prod(shape), "values")
    return shape, dtype


def read_npz(path: Path, options: ReadOptions) -> Iterator[PointCloud]:
    with zipfile.ZipFile(path) as archive:

        def load(member: zipfile.ZipInfo) -> np.ndarray:
            check_size(member.file_size, MAX_WHOLE_BYTES, "an array in NPZ")
            with archive.open(member) as file:
                return np.lib.format.read_array(file, allow_pickle=False)

        arrays = {}
        for member in archive.infolist():
            if member.filename.endswith(".npy"):
                with archive.open(member) as file:
                    shape, dtype = _npy_header(file, member.file_size)
                arrays[member.filename[:-4]] = _Stored(shape, dtype, cache(partial(load, member)))
        yield from _choose(arrays, options)


def read_hdf5(path: Path, options: ReadOptions) -> Iterator[PointCloud]:
    import h5py

    def checked(dataset: h5py.Dataset) -> h5py.Dataset:
        settings = dataset.id.get_create_plist()
        for code, _, _, name in map(settings.get_filter, range(settings.get_nfilters())):
            if not h5py.h5z.filter_avail(code):
                label = name.decode(errors="replace") or f"filter {code}"
                raise SkeletailError(f"compressed with {label}, which cannot be decoded")
        if dataset.is_virtual or dataset.external:
            raise SkeletailError(f"{dataset.name} is stored in other files, which are not opened")
        if dataset.chunks:
            needed = math.prod(
                -(-n // c) for n, c in zip(dataset.shape, dataset.chunks, strict=True)
            )
            is_whole = dataset.id.get_num_chunks() >= needed
        else:
            is_whole = dataset.id.get_storage_size() >= dataset.nbytes
        if not is_whole:
            raise cut_off(dataset.size, "values")
        return dataset

    arrays = {}

    def visit(name: str, node: object) -> None:
        if isinstance(node, h5py.Dataset) and node.shape:
            arrays[name] = _Stored(node.shape, node.dtype, partial(checked, node))

    with h5py.File(path, "r") as file:
        file.visititems(visit)
        yield from _choose(arrays, options)


def _choose(arrays: Mapping[str, _Stored], options: ReadOptions) -> Iterator[PointCloud]:
    """The points among a file's arrays, with the arrays beside them as colours and attributes."""
    usable = {
        PurePosixPath(name): array
        for name, array in arrays.items()
        if array.dtype.kind in "biufV" and not array.dtype.hasobject and array.shape
    }
    # A candidate is one array, or a group with an array for each axis.
    candidates = {name: name for name, array in usable.items() if array.could_be_points}
    for group in {name.parent for name in usable}:
        vectors = [n.name for n, a in usable.items() if n.parent == group and len(a.shape) == 1]
        if axes := find(AXES, vectors):
            candidates[group] = group / axes[0]

    if options.array is not None:
        chosen = [name for name in candidates if name == PurePosixPath(options.array.strip("/"))]
    else:
        # Colours, normals and matrices, such as a camera's pose, have the shape of points too.
        chosen = [name for name in candidates if name.name.lower() in _POINT_NAMES] or [
            name
            for name, lead in candidates.items()
            if _triple(name.name) is None and usable[lead].shape not in ((3, 3), (3, 4), (4, 4))
        ]
    if len(chosen) != 1:
        if not candidates:
            raise SkeletailError(f"none of its arrays holds points: {', '.join(arrays) or 'none'}")
        names = ", ".join(sorted(map(str, candidates))[:12])
        raise SkeletailError(f"say with --array which of these holds the scan: {names}")

    lead = candidates[chosen[0]]
    count = usable[lead].shape[0]
    beside = {
        name.name: array.open()
        for name, array in usable.items()
        if name.parent == lead.parent
        and name != chosen[0]
        and not array.dtype.names
        and (
            array.shape in ((count,), (count, 1))
            or (array.shape == (count, 3) and _triple(name.name))
        )
    }
    if chosen[0] == lead:
        return _points(usable[lead].open(), options, beside)
    options.expect(count)
    return (from_columns(_sliced(beside, span)) for span in spans(count))


def _triple(name: str) -> tuple[str, str, str] | None:
    return _TRIPLES.get(name.lower().rpartition("_")[2].removesuffix("s"))


def _sliced(arrays: Mapping[str, Any], span: slice) -> dict[str, np.ndarray]:
    columns: dict[str, np.ndarray] = {}
    for name, array in arrays.items():
        values = array[span].reshape(span.stop - span.start, -1)
        names = _triple(name) if values.shape[1] == 3 else [name]
        columns |= dict(zip(names or (), values.T, strict=True))
    return columns


def _points(array: Any, options: ReadOptions, beside: Mapping[str, Any]) -> Iterator[PointCloud]:
    """Chunks of a table, a transposed table, records, a depth image or a grid of points."""
    if not array.size:
        return
    is_grid = False
    if array.ndim == 3 and array.shape[2] > 1 and (options.item is not None or len(array) == 1):
        if not 0 <= (options.item or 0) < len(array):
            raise SkeletailError(f"has no item {options.item}: they run from 0 to {len(array) - 1}")
        array, beside = array[options.item or 0], {}
    if array.ndim > 1 and array.dtype.names:
        check_count(array.size)
        array, beside = array[...].ravel(), {}
    elif array.ndim == 3:
        check_count(array.size // 3)
        is_grid = min(array.shape[0], array.shape[2]) > 1
        array, beside = _grid(array) if is_grid else array[..., 0], {}

    if array.dtype.names:
        options.expect(len(array))
        for span in spans(len(array)):
            yield from_columns(_sliced(beside, span) | records.fields(array[span]))
        return
    if (
        array.dtype.kind not in "iuf"
        or array.ndim != 2
        or max(array.shape) < 3
        or (min(array.shape) < 3 and array.shape[1] != 3)
    ):
        raise SkeletailError(
            f"holds {array.dtype} of shape {list(array.shape)}, not [n, 3] numbers"
        )
    if min(array.shape) > _MAX_COLUMNS and options.columns is None:
        check_count(array.size)
        yield project(array[...], options)
        return

    rows, width = array.shape
    is_transposed = width > rows and (width > _MAX_COLUMNS or (rows == 3 and width > 6))
    count, names = width if is_transposed else rows, None
    options.expect(count)
    for span in spans(count):
        table = np.asarray(array[:, span].T if is_transposed else array[span])
        names = names or (
            given_names(options.columns, table.shape[1]) if options.columns else guess_names(table)
        )
        columns = {} if is_transposed else _sliced(beside, span)
        chunk = from_columns(columns | dict(zip(names, table.T, strict=True)))
        if is_grid:
            filled = np.flatnonzero(chunk.points.any(1))
            chunk = replace(chunk.select(filled), dropped=len(chunk) - len(filled))
        yield chunk


def _grid(array: Any) -> np.ndarray:
    """[H * W, k] from an [H, W, k] or [3, H, W] grid, unless it is a batch of separate clouds."""
    if array.shape[2] > _MAX_COLUMNS and len(array) == 3:
        array = np.moveaxis(array[...], 0, 2)
    height, width, depth = array.shape
    is_batch = depth > _MAX_COLUMNS
    if width >= _BATCH_POINTS and depth >= 3:
        # Cells that touch in a picture are near each other in space; those of a batch are not.
        first, second = array[height // 2 - 1 : height // 2 + 1][..., :3].astype(np.float64)
        both = np.isfinite(first + second).all(1) & first.any(1) & second.any(1)
        if both.any():
            gap = np.median(np.linalg.norm(first[both] - second[both], axis=1))
            is_batch |= gap > 0.1 * np.linalg.norm(np.ptp(first[both], axis=0)) and both.sum() > 200
    if is_batch:
        raise SkeletailError(f"holds a batch of {height} clouds; choose one with --item")
    return array[...].reshape(-1, depth)


def write_npy(path: Path, cloud: PointCloud, note: str) -> None:
    table = np.column_stack(list(to_columns(cloud).values()))
    # np.save reports no error if the disk fills up during its last block.
    with path.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(table))
        file.write(table.data)
