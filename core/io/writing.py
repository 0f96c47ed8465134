"""`write` and `write_mesh`: choose a file's writer, and replace the file only when it is whole."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from skeletail.core.cloud import PointCloud, finite_points
from skeletail.core.errors import SkeletailError
from skeletail.core.files import atomic_path
from skeletail.core.io.columns import is_numeric

_WRITERS = {
    ".ply": "ply.write",
    ".pcd": "pcd.write",
    ".las": "las.write",
    ".laz": "las.write",
    ".xyz": "text.write_xyz",
    ".csv": "text.write_csv",
    ".npy": "arrays.write_npy",
}
_MESH_WRITERS = {
    ".stl": "mesh_formats.write_stl",
    ".obj": "obj.write",
    ".ply": "ply.write",
}
WRITE_SUFFIXES = tuple(_WRITERS)
MESH_WRITE_SUFFIXES = tuple(_MESH_WRITERS)
_WITHOUT_NAMES = (".xyz", ".npy")


def write(
    path: str | PathLike[str],
    cloud: PointCloud | ArrayLike,
    *,
    columns: Sequence[str] = (),
    provenance: Mapping[str, Any] | None = None,
) -> list[str]:
    """Write a cloud or an [n, 3] array, and return the names of what the format cannot hold.

    Args:
        path: a file with one of WRITE_SUFFIXES. It is replaced only once the new one is whole.
        cloud: the points.
        columns: the attributes that follow x, y and z in NPY and XYZ, whose columns have no
            names. Other formats hold every attribute.
        provenance: recorded as JSON in the header of PLY, PCD, LAS and LAZ.
    """
    path = Path(path)
    cloud = _checked(path, cloud)
    suffix = path.suffix.lower()
    if missing := [name for name in columns if name not in cloud.attributes]:
        raise SkeletailError(f"{path}: the cloud has no attribute {missing[0]!r}")
    if suffix in _WITHOUT_NAMES:
        held = {name: cloud.attributes[name] for name in columns}
    else:
        held = {k: v for k, v in cloud.attributes.items() if suffix == ".csv" or is_numeric(v)}
    colors = None if suffix == ".npy" or (suffix == ".xyz" and columns) else cloud.colors
    with _writer(path, _WRITERS) as (writer, scratch):
        writer(scratch, replace(cloud, colors=colors, attributes=held), _note(provenance))
    lost = ["colours"] if colors is not cloud.colors else []
    return lost + [name for name in cloud.attributes if name not in held]


def write_mesh(
    path: str | PathLike[str],
    vertices: PointCloud | ArrayLike,
    faces: np.ndarray,
    *,
    provenance: Mapping[str, Any] | None = None,
) -> None:
    """Write [V, 3] vertices and [F, 3] triangles to a file with one of MESH_WRITE_SUFFIXES."""
    path = Path(path)
    cloud = _checked(path, vertices)
    with _writer(path, _MESH_WRITERS) as (writer, scratch):
        writer(scratch, cloud, _note(provenance), faces)


def _checked(path: Path, cloud: PointCloud | ArrayLike) -> PointCloud:
    points = finite_points(cloud, f"{path}: the points to write")
    return replace(cloud, points=points) if isinstance(cloud, PointCloud) else PointCloud(points)


def _note(provenance: Mapping[str, Any] | None) -> str:
    """One line of ASCII, so that no name or option can break out of a header's comment."""
    return f"skeletail {json.dumps(provenance, default=str)}" if provenance else ""


@contextmanager
def _writer(path: Path, writers: Mapping[str, str]) -> Iterator[tuple[Any, Path]]:
    if path.suffix.lower() not in writers:
        raise SkeletailError(f"{path}: cannot write {path.suffix!r}; use {' '.join(writers)}")
    module, function = writers[path.suffix.lower()].split(".")
    with atomic_path(path) as scratch:
        try:
            yield getattr(import_module(f"skeletail.core.io.{module}"), function), scratch
        except SkeletailError as error:
            raise SkeletailError(f"{path}: {error}") from error
