"""KITTI and nuScenes `.bin`: rows of float32 with no header to say how long a row is."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from skeletail.core.cloud import PointCloud
from skeletail.core.errors import SkeletailError
from skeletail.core.io.columns import distinct, from_columns, is_whole
from skeletail.core.io.options import ReadOptions
from skeletail.core.io.records import binary_rows

_KITTI = ("x", "y", "z", "intensity")
_NUSCENES = (*_KITTI, "ring")
_RANGE = 1e7


def read(path: Path, options: ReadOptions) -> Iterator[PointCloud]:
    names = distinct(options.columns or _columns(path))
    dtype = np.dtype([(name, "<f4") for name in names])
    count, rest = divmod(path.stat().st_size, dtype.itemsize)
    if rest:
        raise SkeletailError(f"cut off: it ends inside a row of {len(names)} floats")
    options.expect(count)
    with path.open("rb") as file:
        yield from map(from_columns, binary_rows(file, dtype, count))


def _columns(path: Path) -> tuple[str, ...]:
    """Many sizes divide by both four and five, so the values decide."""
    values = np.fromfile(path, "<f4", 20_000)
    values = np.where(np.isfinite(values), values, 0)
    if abs(values).max(initial=0) < _RANGE:
        rings = values[4::5]
        is_ring = rings.size > 0 and is_whole(rings) and 0 <= rings.min() <= rings.max() < 256
        if path.name.lower().endswith(".pcd.bin") or (is_ring and (values[3::5] >= 0).all()):
            return _NUSCENES
        if (values[3::4] >= 0).all() and _has_period_four(values):
            return _KITTI
    raise SkeletailError(
        "not KITTI's four floats a point or nuScenes' five; name other rows with --columns x,y,z"
    )


def _has_period_four(values: np.ndarray) -> bool:
    """Whether no other row length tells the columns apart much better than four does."""
    values = values[: len(values) // 420 * 420].astype(np.float64)
    if not len(values):
        return True
    spreads = {width: values.reshape(-1, width).var(0).mean() for width in range(3, 8)}
    return bool(spreads[4] <= 1.1 * min(spreads.values()))
