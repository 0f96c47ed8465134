"""PLY clouds and meshes.

The PLY libraries load a file whole, and each refuses or misreads files that scanners write.
"""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from skeletail.core.cloud import PointCloud, join
from skeletail.core.errors import SkeletailError
from skeletail.core.io import records
from skeletail.core.io.columns import AXES, Columns, from_columns, header_safe, to_columns
from skeletail.core.io.limits import check_mesh_size, cut_off
from skeletail.core.io.mesh import Mesh, triangles
from skeletail.core.io.options import ReadOptions

_NAMES = {
    "i1": "char",
    "u1": "uchar",
    "i2": "short",
    "u2": "ushort",
    "i4": "int",
    "u4": "uint",
    "f4": "float",
    "f8": "double",
}
_TYPES = {name: code for code, name in _NAMES.items()} | {"bool": "u1"}
_BYTE_ORDERS = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}
_CORNERS = ("vertex_indices", "vertex_index")


class _Property(NamedTuple):
    name: str
    dtype: np.dtype
    length_dtype: np.dtype | None  # only lists have one


@dataclass
class _Element:
    name: str
    count: int
    properties: list[_Property] = field(default_factory=list)

    @property
    def has_lists(self) -> bool:
        return any(each.length_dtype is not None for each in self.properties)

    @property
    def dtype(self) -> np.dtype:
        return np.dtype([(each.name, each.dtype) for each in self.properties])


def read(path: Path, options: ReadOptions) -> Iterator[PointCloud | Mesh]:
    with path.open("rb") as file:
        is_ascii, elements = _header(file)
        counts = {element.name: element.count for element in elements}
        for element in elements:
            least = len(element.properties) if is_ascii or element.has_lists else 0
            if element.count * (least or element.dtype.itemsize) > records.bytes_left(file):
                raise cut_off(element.count, "points" if element.name == "vertex" else "rows")
        options.expect(counts["vertex"])
        if is_mesh := counts.get("face", 0) > 0:
            check_mesh_size(path)

        text = io.TextIOWrapper(file, "latin-1")
        lines = records.filled_lines(text)
        vertices: list[PointCloud] = []
        polygons: list[np.ndarray] = []
        for element in elements:
            chunks = _ascii(lines, element) if is_ascii else _binary(file, element)
            for chunk in chunks:
                if element.name == "face":
                    polygons += [chunk[name] for name in _CORNERS if name in chunk]
                elif element.name == "vertex":
                    cloud = from_columns({k: v for k, v in chunk.items() if v.ndim == 1})
                    if is_mesh:
                        vertices.append(cloud)
                    else:
                        yield cloud
        if is_ascii:
            records.check_finished(lines)
        if vertices:
            yield Mesh(join(vertices), triangles(polygons))


def _header(file: BinaryIO) -> tuple[bool, list[_Element]]:
    lines = records.header_lines(file, "end_header")
    if lines[0][0].lower() != "ply":
        raise SkeletailError("not a PLY file: it does not start with 'ply'")
    encoding = next((words[1].lower() for words in lines if words[0] == "format"), "none")
    if encoding not in _BYTE_ORDERS:
        raise SkeletailError(f"the PLY format {encoding!r} cannot be decoded")

    def dtype(name: str) -> np.dtype:
        return np.dtype(_BYTE_ORDERS[encoding] + np.dtype(_TYPES.get(name, name)).str[1:])

    elements: list[_Element] = []
    for words in lines:
        try:
            match words:
                case ["element", name, count] if count.isdecimal():
                    elements.append(_Element(name, int(count)))
                case ["property", "list", length, kind, name, *_]:
                    elements[-1].properties.append(_Property(name, dtype(kind), dtype(length)))
                case ["property", kind, *name_words] if dtype(kind).kind in "iuf":
                    elements[-1].properties.append(
                        _Property(" ".join(name_words), dtype(kind), None)
                    )
                case ["element" | "property", *_]:
                    raise TypeError
        except (TypeError, IndexError):
            raise SkeletailError(f"the header line {' '.join(words)!r} is not PLY") from None
    if not any(element.name == "vertex" for element in elements):
        raise SkeletailError("the header has no vertex element")
    if any(each.name == "packed_position" for element in elements for each in element.properties):
        raise SkeletailError("compressed Gaussian splat PLY cannot be decoded")
    return encoding == "ascii", [element for element in elements if element.properties]


def _binary(file: BinaryIO, element: _Element) -> Iterator[Columns]:
    if not element.has_lists:
        yield from records.binary_rows(file, element.dtype, element.count)
        return
    start, data = file.tell(), file.read()
    offset, left, reach = 0, element.count, 1 << 12
    try:
        while left:
            # Rows are taken in runs whose lists are as long as those of the run's first row.
            layout: list[tuple] = []
            at = offset
            for name, dtype, length_dtype in element.properties:
                shape: tuple[int, ...] = ()
                if length_dtype is not None:
                    shape = (int(np.frombuffer(data, length_dtype, 1, at)[0]),)
                    layout.append((f"#{name}", length_dtype))
                    at += length_dtype.itemsize
                layout.append((name, dtype, shape))
                at += dtype.itemsize * (shape[0] if shape else 1)
            fitting = max((len(data) - offset) // (at - offset), 1)
            rows = np.frombuffer(data, layout, min(left, reach, fitting), offset)
            changes = [rows[name] != rows[name][0] for name, *_ in layout if name[0] == "#"]
            rows = rows[: np.logical_or.reduce(changes).argmax() or None]
            yield {each.name: rows[each.name] for each in element.properties}
            offset, left, reach = offset + rows.nbytes, left - len(rows), 2 * len(rows)
    except ValueError:
        raise cut_off(element.count, f"{element.name} rows") from None
    file.seek(start + offset)


def _ascii(lines: Iterator[str], element: _Element) -> Iterator[Columns]:
    if not element.has_lists:
        yield from records.ascii_rows(lines, element.dtype, element.count)
        return
    for chunk in records.take_lines(lines, element.count, f"{element.name} rows"):
        for table in records.tables_by_width(chunk):
            columns, at = {}, 0
            for name, dtype, length_dtype in element.properties:
                length = 0 if length_dtype is None else int(table[0, min(at, table.shape[1] - 1)])
                if at + length >= table.shape[1]:
                    raise cut_off(element.count, f"{element.name} rows")
                values = table[:, at] if length_dtype is None else table[:, at + 1 :][:, :length]
                columns[name] = records.as_integers(values, dtype)
                at += 1 + length
            yield columns


def write(path: Path, cloud: PointCloud, note: str, faces: np.ndarray | None = None) -> None:
    columns = header_safe(to_columns(cloud))
    singles = {axis: columns[axis].astype(np.float32) for axis in AXES}
    if all(np.array_equal(singles[axis], columns[axis]) for axis in AXES):
        columns |= singles
    header = chain(
        ["ply", "format binary_little_endian 1.0"],
        # Some readers look for the header's last word anywhere in a line.
        ["comment " + note.replace("end_header", r"end\u005fheader")] if note else [],
        [f"element vertex {len(cloud)}"],
        [f"property {_NAMES[values.dtype.str[1:]]} {name}" for name, values in columns.items()],
        [f"element face {len(faces)}\nproperty list uchar int vertex_indices"]
        if faces is not None
        else [],
        ["end_header\n"],
    )
    with path.open("wb") as file:
        file.write("\n".join(header).encode("ascii"))
        records.write_binary(file, columns)
        if faces is not None:
            rows = np.empty(len(faces), [("length", "u1"), ("corners", "<i4", 3)])
            rows["length"], rows["corners"] = 3, faces
            file.write(rows.tobytes())
