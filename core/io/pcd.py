"""The Point Cloud Library's PCD: ASCII, binary and LZF-compressed, from version .5 on."""

import io
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np

from skeletail.core.cloud import NORMALS, PointCloud
from skeletail.core.errors import SkeletailError
from skeletail.core.io import records
from skeletail.core.io.columns import (
    AXES,
    COLORS,
    Columns,
    distinct,
    from_columns,
    header_safe,
    to_columns,
)
from skeletail.core.io.limits import MAX_WHOLE_BYTES, check_size, cut_off, spans
from skeletail.core.io.options import ReadOptions

_PCL_NAMES = dict(zip(NORMALS, ("normal_x", "normal_y", "normal_z"), strict=True))
_SHIFTS = (16, 8, 0)
_LZF_BEST_RATIO = 88  # three bytes stand for 264 at most


def read(path: Path, options: ReadOptions) -> Iterator[PointCloud]:
    with path.open("rb") as file:
        header = {words[0].upper(): words[1:] for words in records.header_lines(file, "DATA")}
        dtype, count = _layout(header)
        match " ".join(header["DATA"]).lower():
            case "ascii":
                chunks = _ascii(file, dtype, count)
            case "binary":
                chunks = records.binary_rows(file, dtype, count)
            case "binary_compressed":
                chunks = _compressed(file, dtype, count)
            case other:
                raise SkeletailError(f"the PCD encoding {other[:40]!r} cannot be decoded")
        options.expect(count)
        for chunk in chunks:
            yield from_columns(_unpacked(chunk))


def _layout(header: dict[str, list[str]]) -> tuple[np.dtype, int]:
    try:
        names = distinct(header.get("FIELDS") or header["COLUMNS"])
        sizes, kinds, counts = (
            header.get(key, [default] * len(names))
            for key, default in (("SIZE", "4"), ("TYPE", "F"), ("COUNT", "1"))
        )
        layout = [
            (name, f"<{kind.lower()}{size}", () if count == "1" else (int(count),))
            for name, size, kind, count in zip(names, sizes, kinds, counts, strict=True)
        ]
        factors = header.get("POINTS") or header["WIDTH"] + header.get("HEIGHT", ["1"])
        return np.dtype(layout), int(np.prod([int(word) for word in factors], dtype=object))
    except KeyError as error:
        raise SkeletailError("not a PCD file: its header lacks FIELDS or POINTS") from error
    except (TypeError, ValueError) as error:
        raise SkeletailError("the header's FIELDS, SIZE, TYPE and COUNT do not agree") from error


def _ascii(file: BinaryIO, dtype: np.dtype, count: int) -> Iterator[Columns]:
    if count > records.bytes_left(file):
        raise cut_off(count)

    def chunks() -> Iterator[Columns]:
        with io.TextIOWrapper(file, "latin-1") as text:
            lines = records.filled_lines(text)
            yield from records.ascii_rows(lines, dtype, count)
            records.check_finished(lines)

    return chunks()


def _compressed(file: BinaryIO, dtype: np.dtype, count: int) -> Iterator[Columns]:
    import lzf

    if not count:
        return iter(())
    packed, size = struct.unpack("<II", file.read(8).ljust(8, b"\xff"))
    if packed > records.bytes_left(file) or not (
        count * dtype.itemsize == size <= packed * _LZF_BEST_RATIO
    ):
        raise cut_off(count)
    check_size(size, MAX_WHOLE_BYTES, "compressed PCD")
    data = lzf.decompress(file.read(packed), size)
    if data is None or len(data) != size:
        raise cut_off(count)
    # All the values of one field come before those of the next.
    layout = [(name, dtype[name].base, (count, *dtype[name].shape)) for name in dtype.names or ()]
    whole = np.frombuffer(data, layout)
    columns = records.flattened({name: whole[name][0] for name, *_ in layout})
    return ({name: values[span] for name, values in columns.items()} for span in spans(count))


def _unpacked(chunk: Columns) -> Columns:
    """Without the fields that only pad, and with the packed colour split into channels."""
    columns = {name: values for name, values in chunk.items() if name.strip("_0123456789")}
    for name in [name for name in columns if name.lower() in ("rgb", "rgba")]:
        packed = columns.pop(name)
        if packed.dtype == np.float64:
            # In ASCII, a field of type F holds either the integer or the float with its bits.
            is_integer = (packed >= 1) & (packed < 2**32)
            bits = packed.astype(np.float32).view(np.uint32)
            packed = np.where(is_integer, packed, bits).astype(np.uint32)
        bits = np.ascontiguousarray(packed).view("<u4")
        for channel, shift in zip(COLORS, _SHIFTS, strict=True):
            columns[channel] = (bits >> shift).astype(np.uint8)
    return columns


def write(path: Path, cloud: PointCloud, note: str) -> None:
    columns = {_PCL_NAMES.get(k, k): v for k, v in header_safe(to_columns(cloud)).items()}
    # PCL's point types need single precision, and Open3D reads binary doubles as zeros.
    is_binary = records.fits_single_precision(cloud.points)
    if is_binary:
        columns |= {axis: columns[axis].astype(np.float32) for axis in AXES}
    if cloud.colors is not None:
        channels = zip(COLORS, _SHIFTS, strict=True)
        packed = np.bitwise_or.reduce([columns.pop(c).astype("u4") << s for c, s in channels])
        columns["rgb"] = packed.view(np.float32) if is_binary else packed
    types = [values.dtype for values in columns.values()]
    header = [
        "# .PCD v0.7 - Point Cloud Data file format",
        *([f"# {note}"] if note else []),
        "VERSION 0.7",
        "FIELDS " + " ".join(columns),
        "SIZE " + " ".join(str(dtype.itemsize) for dtype in types),
        "TYPE " + " ".join(dtype.kind.upper() for dtype in types),
        "COUNT" + " 1" * len(types),
        f"WIDTH {len(cloud)}",
        "HEIGHT 1",
        "VIEWPOINT 0 0 0 1 0 0 0",
        f"POINTS {len(cloud)}",
        f"DATA {'binary' if is_binary else 'ascii'}\n",
    ]
    with path.open("wb") as file:
        file.write("\n".join(header).encode("ascii"))
        (records.write_binary if is_binary else records.write_ascii)(file, columns)
