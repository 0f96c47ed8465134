"""The point cloud that readers return and writers take."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from skeletail.core.errors import SkeletailError

if TYPE_CHECKING:
    from laspy import LasHeader

NORMALS = ("nx", "ny", "nz")
# The attribute that is 1 for a point which a network made up, and 0 for a measured one.
INVENTED = "invented"


@dataclass(frozen=True)
class MeshOrigin:
    """The mesh that points came from, and whether they sample it or are its vertices."""

    vertices: int
    faces: int
    sampled: bool


@dataclass(frozen=True, eq=False)
class PointCloud:
    """Points in their file's own coordinates and units.

    Attributes:
        points: [N, 3] float64, all finite.
        colors: [N, 3] uint8, if the file has colours.
        attributes: further values for each point, [N] each, by name. They are numbers, but
            for the text columns of a table. Normals are `nx`, `ny` and `nz`.
        source: the file that the points were read from.
        dropped: how many of that file's rows were empty, not finite or zero padding.
        las_header: that file's header if it is LAS or LAZ, for exports to keep.
        mesh: what that file held if it is a mesh.
    """

    points: np.ndarray
    colors: np.ndarray | None = None
    attributes: dict[str, np.ndarray] = field(default_factory=dict)
    source: Path | None = None
    dropped: int = 0
    las_header: "LasHeader | None" = None
    mesh: MeshOrigin | None = None

    def __len__(self) -> int:
        return len(self.points)

    def select(self, rows: np.ndarray) -> "PointCloud":
        """The points that a mask or an index picks, with all that they carry."""
        return replace(
            self,
            points=self.points[rows],
            colors=None if self.colors is None else self.colors[rows],
            attributes={name: values[rows] for name, values in self.attributes.items()},
        )


def as_points(points: Any, name: str) -> np.ndarray:
    """[N, 3] float64 from a cloud, an array, a list or a torch tensor on any device."""
    if isinstance(points, PointCloud):
        points = points.points
    if hasattr(points, "detach"):  # asking isinstance would import torch
        points = points.detach().cpu().double()
    try:
        array = np.asarray(points).astype(np.float64, casting="same_kind", copy=False)
    except (TypeError, ValueError) as error:
        kind = type(points).__name__
        raise SkeletailError(
            f"{name} must be numbers of shape [N, 3]; this {kind} is not"
        ) from error
    if array.ndim != 2 or array.shape[1] != 3:
        raise SkeletailError(f"{name} must have shape [N, 3], not {list(array.shape)}")
    return array


def finite_points(points: Any, name: str) -> np.ndarray:
    """`as_points`, for work that needs at least one point and has no use for a missing one."""
    array = as_points(points, name)
    if not (len(array) and np.isfinite(array).all()):
        raise SkeletailError(f"{name} must not be {'infinite or NaN' if len(array) else 'empty'}")
    return array


def join(clouds: Sequence[PointCloud]) -> PointCloud:
    """The points of all clouds in turn, with the first one's source.

    Colours and attributes that a cloud lacks are zero, or empty text, for its points.
    """
    if len(clouds) == 1:
        return clouds[0]
    sizes = [len(cloud) for cloud in clouds]
    names = dict.fromkeys(name for cloud in clouds for name in cloud.attributes)
    colors = [cloud.colors for cloud in clouds]
    return replace(
        clouds[0],
        points=_stack([cloud.points for cloud in clouds], sizes),
        colors=None if all(part is None for part in colors) else _stack(colors, sizes),
        attributes={
            name: _stack([cloud.attributes.get(name) for cloud in clouds], sizes) for name in names
        },
    )


def _stack(parts: Sequence[np.ndarray | None], sizes: Sequence[int]) -> np.ndarray:
    given = [part for part in parts if part is not None]
    types = {part.dtype for part in given}
    is_text = any(dtype.kind in "TU" for dtype in types)
    whole = np.zeros((sum(sizes), *given[0].shape[1:]), "T" if is_text else np.result_type(*types))
    for part, end in zip(parts, accumulate(sizes), strict=True):
        if part is not None:
            whole[end - len(part) : end] = part
    return whole
