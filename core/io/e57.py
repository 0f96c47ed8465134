"""E57: all scans of a file, each moved by its pose, without the points marked invalid."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from pye57 import ScanHeader, libe57
from pye57.utils import convert_spherical_to_cartesian
from scipy.spatial.transform import Rotation

from skeletail.core.cloud import NORMALS, PointCloud
from skeletail.core.errors import SkeletailError
from skeletail.core.io.columns import AXES, COLORS, from_columns
from skeletail.core.io.limits import CHUNK_ROWS, check_projected, cut_off
from skeletail.core.io.options import ReadOptions
from skeletail.core.io.records import as_integers

_CARTESIAN = ("cartesianX", "cartesianY", "cartesianZ")
_SPHERICAL = ("sphericalRange", "sphericalAzimuth", "sphericalElevation")
_COLORS = ("colorRed", "colorGreen", "colorBlue")
_NORMALS = ("nor:normalX", "nor:normalY", "nor:normalZ")
_NUMBERS = (libe57.FloatNode, libe57.IntegerNode, libe57.ScaledIntegerNode)


def read(path: Path, options: ReadOptions) -> Iterator[PointCloud]:
    with path.open("rb") as file:
        head = file.read(24)
    if not head.startswith(b"ASTM-E57"):
        raise SkeletailError("not an E57 file: it does not start with 'ASTM-E57'")
    if (length := int.from_bytes(head[16:], "little")) > path.stat().st_size:
        raise cut_off(length, "bytes")
    image = libe57.ImageFile(os.fsencode(path), "r")
    try:
        root = image.root()
        if root.isDefined("coordinateMetadata"):
            check_projected(root["coordinateMetadata"].value())
        scans = ScanHeader.from_data3d(root["data3D"])
        options.expect(sum(scan.point_count for scan in scans))
        for scan in scans:
            for columns in _rows(image, scan) if scan.point_count else ():
                yield _posed(columns, scan)
    finally:
        image.close()


def _rows(image: libe57.ImageFile, scan: ScanHeader) -> Iterator[dict[str, np.ndarray]]:
    """Chunks of every numeric field. pye57's own reader takes a scan whole, in 8-bit colour."""
    prototype = libe57.StructureNode(scan.points.prototype())
    names = [name for name in scan.point_fields if isinstance(prototype[name], _NUMBERS)]
    arrays = {name: np.empty(CHUNK_ROWS) for name in names}
    buffers = libe57.VectorSourceDestBuffer()
    for name, array in arrays.items():
        buffers.append(libe57.SourceDestBuffer(image, name, array, CHUNK_ROWS, True, True))
    reader, found = scan.points.reader(buffers), 0
    try:
        while count := reader.read():
            found += count
            yield {name: array[:count] for name, array in arrays.items()}
    finally:
        reader.close()
    if found < scan.point_count:
        raise cut_off(scan.point_count)


def _posed(columns: dict[str, np.ndarray], scan: ScanHeader) -> PointCloud:
    def take(names: tuple[str, ...]) -> np.ndarray | None:
        has_all = all(name in columns for name in names)
        return np.stack([columns.pop(name) for name in names], axis=1) if has_all else None

    points, spherical = take(_CARTESIAN), take(_SPHERICAL)
    invalid = [columns.pop(f"{kind}InvalidState", None) for kind in ("cartesian", "spherical")]
    if points is None:
        if spherical is None:
            raise SkeletailError("a scan has neither Cartesian nor spherical coordinates")
        points, invalid = convert_spherical_to_cartesian(spherical), invalid[::-1]
    valid = np.ones(len(points), bool) if invalid[0] is None else invalid[0] == 0
    if (is_zero := ~points.any(1)).sum() > 1:
        valid &= ~is_zero  # padding, which the pose would move off the origin

    rotation = Rotation.from_quat(_pose(scan, "rotation", w=1, x=0, y=0, z=0), scalar_first=True)
    points = rotation.apply(points) + _pose(scan, "translation", x=0, y=0, z=0)
    named = dict(zip(AXES, points.T, strict=True))
    if (normals := take(_NORMALS)) is not None:
        named |= zip(NORMALS, rotation.apply(normals).T.astype(np.float32), strict=True)
    if (colors := take(_COLORS)) is not None:
        named |= zip(COLORS, _scaled(colors, scan).T, strict=True)
    named |= {name: as_integers(values, np.dtype("i4")) for name, values in columns.items()}
    return replace(from_columns(named).select(valid), dropped=int((~valid).sum()))


def _pose(scan: ScanHeader, part: str, **identity: float) -> list[float]:
    if not scan.node.isDefined(f"pose/{part}"):
        return list(identity.values())
    return [scan["pose"][part][name].value() for name in identity]


def _scaled(colors: np.ndarray, scan: ScanHeader) -> np.ndarray:
    """[n, 3] in 8 bits, or in 16 where the scan has more than 8."""
    if scan.node.isDefined("colorLimits/colorRedMaximum"):
        top = scan["colorLimits"]["colorRedMaximum"].value()
    else:
        top = libe57.StructureNode(scan.points.prototype())["colorRed"].maximum()
    if not 0 < top < 2**16:
        return colors
    dtype = np.uint16 if top > 255 else np.uint8
    return np.rint(colors.clip(0, top) * (np.iinfo(dtype).max / top)).astype(dtype)
