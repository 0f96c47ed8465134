"""LAS and LAZ. An export keeps its source's coordinate system, scale, offset and point format."""

import copy
import math
import re
import struct
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import laspy
import numpy as np
from laszip import LaszipError

from skeletail.core.cloud import INVENTED, NORMALS, PointCloud
from skeletail.core.errors import SkeletailError
from skeletail.core.io.columns import (
    COLORS,
    DEEP_COLORS,
    find,
    from_columns,
    header_safe,
    is_whole,
)
from skeletail.core.io.limits import CHUNK_ROWS, check_projected, cut_off, in_degrees, spans
from skeletail.core.io.options import ReadOptions
from skeletail.core.io.records import flattened

# The other back end, lazrs, panics on damaged files.
_BACKEND = laspy.LazBackend.Laszip
_MODEL_TYPE, _GEOGRAPHIC_SYSTEM, _PROJECTED_SYSTEM = 1024, 2048, 3072  # GeoTIFF keys
_NAME_LENGTH = 24  # of 32, leaving room for a prefix


def read(path: Path, options: ReadOptions) -> Iterator[PointCloud]:
    size = path.stat().st_size
    with path.open("rb") as file:
        _check_records(file, size)
        with laspy.open(file, closefd=False, laz_backend=_BACKEND) as reader:
            header = reader.header
            _check_points(file, header, size)
            _check_coordinate_system(header)
            options.expect(header.point_count)
            names = ["x", "y", "z", *list(header.point_format.dimension_names)[3:]]
            # Unpacking LAZ holds the interpreter, so it goes in small steps.
            for rows in reader.chunk_iterator(CHUNK_ROWS // 2):
                columns = flattened({name: np.asarray(rows[name]) for name in names})
                yield replace(from_columns(columns), las_header=header)


def _check_records(file: BinaryIO, size: int) -> None:
    """laspy trusts the counts and lengths of the header's records, so they are checked first."""
    head = file.read(247)
    if head.startswith(b"Esri"):
        raise SkeletailError("compressed as Esri zLAS, which cannot be decoded")
    if not head.startswith(b"LASF"):
        raise SkeletailError("not a LAS file: it does not start with 'LASF'")
    start, count = struct.unpack_from("<II", head, 96)
    if start > size or 54 * count > start:
        raise cut_off(count, "header records")
    at, extended = struct.unpack_from("<QI", head, 235) if head[25] >= 4 else (0, 0)
    for index in range(extended):
        if at + 60 * (extended - index) <= size:
            file.seek(at + 20)
            at += int.from_bytes(file.read(8), "little")
        if (at := at + 60) + 60 * (extended - index - 1) > size:
            raise SkeletailError("cut off: the records that follow the points are missing")
    file.seek(0)


def _check_points(file: BinaryIO, header: laspy.LasHeader, size: int) -> None:
    count, start = header.point_count, header.offset_to_point_data
    if not header.are_points_compressed:
        end = header.start_of_first_evlr if header.number_of_evlrs else size
        if start + count * header.point_format.size > end:
            raise cut_off(count)
        return
    compressor, chunk_size = struct.unpack_from(
        "<H10xI", header.vlrs.get("LasZipVlr")[0].record_data
    )
    if compressor > 3:
        raise SkeletailError(f"compressed with LASzip method {compressor}, which cannot be decoded")
    # The table of chunks comes last, and the first bytes of the points say where.
    file.seek(start)
    table = int.from_bytes(file.read(8), "little", signed=True)
    if compressor > 1 and count and table != -1:
        if not start < table <= size - 8:
            raise cut_off(count)
        file.seek(table + 4)
        chunks = int.from_bytes(file.read(4), "little")
        # LASzip crashes if it cannot allocate the table.
        if chunks * chunk_size < count or chunks > table - start:
            raise cut_off(count)
    file.seek(start)


def _check_coordinate_system(header: laspy.LasHeader) -> None:
    for record in [*header.vlrs, *(header.evlrs or ())]:
        if isinstance(record, laspy.vlrs.known.WktCoordinateSystemVlr):
            check_projected(record.string)
        elif isinstance(record, laspy.vlrs.known.GeoKeyDirectoryVlr):
            keys = {key.id: key.value_offset for key in record.geo_keys}
            is_geographic = keys.get(_MODEL_TYPE, 2 * (_GEOGRAPHIC_SYSTEM in keys)) == 2
            if is_geographic and _PROJECTED_SYSTEM not in keys:
                code = keys.get(_GEOGRAPHIC_SYSTEM)
                raise in_degrees(f"EPSG:{code}" if code else "a geographic coordinate system")


def write(path: Path, cloud: PointCloud, note: str) -> None:
    header = _new_header(cloud) if cloud.las_header is None else _kept_header(cloud.las_header)
    if note:
        header.vlrs.append(laspy.VLR("skeletail", 1, "Provenance", note.encode()[:65535]))
    values = _dimensions(cloud, header)
    is_laz = path.suffix.lower() == ".laz"
    try:
        # After a failure laspy would leave its own file open, which Windows cannot then delete.
        with (
            path.open("wb+") as file,
            laspy.LasWriter(file, header, is_laz, _BACKEND, closefd=False) as writer,
        ):
            for rows in _records(cloud.points, values, header):
                writer.write_points(rows)
            if header.evlrs:
                writer.write_evlrs(header.evlrs)
    except LaszipError as error:  # it hides the system's own error
        raise SkeletailError(f"cannot be written: the disk may be full ({error})") from error


def _records(
    points: np.ndarray, values: dict[str, np.ndarray], header: laspy.LasHeader
) -> Iterator[laspy.ScaleAwarePointRecord]:
    for span in spans(len(points)):
        steps = np.rint((points[span] - header.offsets) / header.scales)
        if abs(steps).max() >= 2**31:
            raise SkeletailError("the points reach past what the source's LAS scale can hold")
        rows = laspy.ScaleAwarePointRecord.zeros(len(steps), header=header)
        rows["X"], rows["Y"], rows["Z"] = steps.T
        for name, column in values.items():
            rows[name] = column[span]
        yield rows


def _kept_header(source: laspy.LasHeader) -> laspy.LasHeader:
    header = copy.deepcopy(source)
    # These describe the source's own bytes: its index, its compression, how it was made.
    stale = ("copc", "laszip encoded", "LAStools", "skeletail")
    for records in (header.vlrs, header.evlrs or []):
        records[:] = [record for record in records if record.user_id not in stale]
        for record in records:
            record._description = _ascii(record.description)
    header.system_identifier = _ascii(header.system_identifier)
    if header.version.minor == 0:
        header.version = laspy.header.Version(1, 1)  # the oldest that laspy writes
    # Bytes without a description cannot stand before new ones; they return as one field each.
    if bare := [d.name for d in header.point_format.extra_dimensions if d.num_elements > 3]:
        header.remove_extra_dims(bare)
    header.start_of_waveform_data_packet_record = 0
    header.global_encoding.waveform_data_packets_internal = False
    header.generating_software = "Skeletail"
    return header


def _ascii(text: str | bytes) -> str:
    """laspy reads any header text, but writes only ASCII."""
    return (text if isinstance(text, bytes) else text.encode()).decode("ascii", "ignore")


def _new_header(cloud: PointCloud) -> laspy.LasHeader:
    header = laspy.LasHeader(version="1.4", point_format=6 if cloud.colors is None else 7)
    low = cloud.points.min(0)
    digits = math.ceil(math.log10((cloud.points.max(0) - low).max() or 1))
    # Seven digits across the cloud, and more where it takes that to resolve 0.0001.
    exponent = max(min(digits - 7, -4), digits - 9)
    header.scales, header.offsets = np.full(3, 10.0**exponent), low.round(-exponent - 4)
    header.global_encoding.wkt = True
    header.generating_software = "Skeletail"
    return header


def _dimensions(cloud: PointCloud, header: laspy.LasHeader) -> dict[str, np.ndarray]:
    """Values by the header's dimension names. It gains extra bytes for those that it lacks."""
    rest = dict(cloud.attributes)
    values: dict[str, np.ndarray] = {}
    own = {dimension.name: dimension for dimension in header.point_format.dimensions[3:]}
    if "red" in own and all(name in rest for name in DEEP_COLORS):
        values |= {color: rest.pop(deep) for color, deep in zip(COLORS, DEEP_COLORS, strict=True)}
    elif "red" in own and cloud.colors is not None:
        values |= dict(zip(COLORS, cloud.colors.T.astype(np.uint16) * 257, strict=True))
    if (normals := find(NORMALS, own)) and all(name in rest for name in NORMALS):
        values |= {name: rest.pop(ours) for name, ours in zip(normals, NORMALS, strict=True)}

    for name, dimension in own.items():
        parts = [f"{name}_{index}" for index in range(dimension.num_elements)]
        if len(parts) > 1 and all(part in rest for part in parts):
            values[name] = np.stack([rest.pop(part) for part in parts], axis=1)
        for given in [each for each in (name, *rest) if _folded(each) == _folded(name)]:
            if name not in values and given in rest and _fits(rest[given], dimension):
                column = rest.pop(given)
                values[name] = column.astype(np.uint8) if dimension.dtype is None else column
        if name in values and dimension.is_scaled and dimension.dtype.base.kind in "iu":
            # The zero that an invented point carries may lie outside what the field can hold.
            ends = np.iinfo(dimension.dtype.base)
            low, high = (end * dimension.scales + dimension.offsets for end in (ends.min, ends.max))
            values[name] = values[name].clip(low, high)

    taken = {*own, *"xyzXYZ"}
    extra = {
        f"source_{name}" if name in taken else name: column
        for name, column in header_safe(rest, _NAME_LENGTH).items()
    }
    if extra:
        header.add_extra_dims([laspy.ExtraBytesParams(k, v.dtype) for k, v in extra.items()])
    invented = cloud.attributes.get(INVENTED, np.zeros(len(cloud))) != 0
    values["synthetic"] = values.get("synthetic", 0) | invented.astype(np.uint8)
    for name in ("return_number", "number_of_returns"):
        values[name] = np.where(invented | (name not in values), 1, values.get(name, 1))
    return values | extra


def _folded(name: str) -> str:
    return re.sub(r"^scalar_|[_ ]", "", name.lower())


def _fits(values: np.ndarray, dimension: laspy.DimensionInfo) -> bool:
    if dimension.kind == laspy.DimensionKind.FloatingPoint or dimension.is_scaled:
        return True
    return is_whole(values) and dimension.min <= values.min() and values.max() <= dimension.max
