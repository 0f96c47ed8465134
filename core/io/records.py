"""Rows of numbers after a header, in binary or ASCII: the bodies of PLY, PCD, OFF and BIN."""

import os
import re
from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO, TextIO

import numpy as np

from skeletail.core.errors import SkeletailError
from skeletail.core.io.columns import Columns, is_whole
from skeletail.core.io.limits import CHUNK_ROWS, cut_off, spans

_MAX_HEADER_BYTES = 1 << 20
_TEXT_ROWS = CHUNK_ROWS // 8


def header_lines(file: BinaryIO, last: str) -> list[list[str]]:
    """The words of each line up to the one that starts with `last`. The file is left after it."""
    head = file.read(_MAX_HEADER_BYTES)
    end = re.search(rf"(?i)[\r\n][ \t]*{last}\b[^\r\n]*(\r*\n|\r|\Z)".encode(), head)
    if end is None:
        raise SkeletailError(f"cut off, or of another format: no ASCII header that ends in {last}")
    file.seek(end.end())
    lines = re.split("[\r\n]", head[: end.end()].decode("utf-8-sig", "replace"))
    return [words for line in lines if (words := line.split())]


def bytes_left(file: BinaryIO) -> int:
    return os.fstat(file.fileno()).st_size - file.tell()


def fields(rows: np.ndarray) -> dict[str, np.ndarray]:
    """The columns of a structured array."""
    return flattened({name: rows[name] for name in rows.dtype.names or ()})


def flattened(arrays: Columns) -> dict[str, np.ndarray]:
    """[n] arrays as they are, and the columns of each [n, k] array as `name_0`, `name_1`..."""
    columns = {}
    for name, values in arrays.items():
        if values.ndim == 1:
            columns[name] = values
        else:
            flat = values.reshape(len(values), -1)
            columns |= {f"{name}_{index}": column for index, column in enumerate(flat.T)}
    return columns


def binary_rows(file: BinaryIO, dtype: np.dtype, count: int) -> Iterator[Columns]:
    if count * dtype.itemsize > bytes_left(file):
        raise cut_off(count)
    return (fields(np.fromfile(file, dtype, span.stop - span.start)) for span in spans(count))


def filled_lines(file: TextIO) -> Iterator[str]:
    """The lines that hold more than space and comments."""
    return (line for line in file if line.lstrip()[:1] not in "#\x1a")


def take_lines(lines: Iterator[str], count: int, what: str) -> Iterator[list[str]]:
    """Exactly `count` lines, a chunk at a time."""
    for span in spans(count, _TEXT_ROWS):
        chunk = list(islice(lines, span.stop - span.start))
        if len(chunk) < span.stop - span.start:
            raise cut_off(count, what)
        check_ending(chunk)
        yield chunk


def check_ending(lines: list[str]) -> None:
    """Refuse a last line that stops short of the cell or decimals that all before it have."""
    if lines[-1].endswith("\n") or len(lines) < 9 or not re.search(r"\d", lines[-1]):
        return
    if re.search(r"\d[,;|\t]$", lines[-1]) and not re.search(r"[,;|\t]\n", "".join(lines[-50:])):
        raise SkeletailError(f"cut off before its last number: {lines[-1][-60:].strip()!r}")
    *others, last = (re.search(r"(?:[.,](\d*))?[\s\"]*$", line[-60:]) for line in lines[-50:])
    decimals = [found[1] or "" for found in others if found]
    # A final zero shows that the writer pads; a spreadsheet does not.
    is_padded = len(set(map(len, decimals))) == 1 and any(d.endswith("0") for d in decimals)
    if is_padded and last and len(last[1] or "") < len(decimals[0]):
        raise SkeletailError(f"cut off inside its last number: {lines[-1][-60:].strip()!r}")


def check_finished(lines: Iterator[str]) -> None:
    if re.match(r"\s*[-+.\d]", next(lines, "")):
        raise SkeletailError("holds more rows than its header says")


def number_table(lines: list[str], width: int) -> np.ndarray:
    """[n, width] float64 from lines of numbers with spaces between."""
    # Programs that follow the locale write decimal commas even here.
    text = "".join(lines).replace(", ", " ").replace(",", ".")
    try:
        table = np.loadtxt(text.split("\n"), ndmin=2)
        if table.shape[1] == width:
            return table
    except ValueError:
        pass
    for line in lines:
        if len(line.split()) != width or re.search(r"(?i)[^\s\d.,+\-einaf]", line):
            break
    raise SkeletailError(f"cut off or damaged: {line.strip()[:60]!r} is not {width} numbers")


def tables_by_width(lines: list[str]) -> Iterator[np.ndarray]:
    """Lines of several lengths, such as triangles among quads, as one table for each length."""
    groups: dict[int, list[str]] = {}
    for line in lines:
        groups.setdefault(len(line.partition("#")[0].split()), []).append(line)
    return (number_table(group, width) for width, group in groups.items())


def ascii_rows(lines: Iterator[str], dtype: np.dtype, count: int) -> Iterator[Columns]:
    """Floats keep every digit that was written, whatever size the header gives them."""
    types = {name: values.dtype for name, values in fields(np.zeros(1, dtype)).items()}
    for chunk in take_lines(lines, count, "points"):
        table = number_table(chunk, len(types))
        yield {
            name: as_integers(values, kind)
            for (name, kind), values in zip(types.items(), table.T, strict=True)
        }


def as_integers(values: np.ndarray, dtype: np.dtype) -> np.ndarray:
    """Floats as `dtype`, if that is an integer type that holds them all."""
    if dtype.kind not in "iu" or not len(values) or not is_whole(values):
        return values
    fits = np.iinfo(dtype).min <= values.min() and values.max() <= np.iinfo(dtype).max
    return values.astype(dtype) if fits else values


def fits_single_precision(points: np.ndarray) -> bool:
    """Whether float32 moves no point by more than 0.0001 units or 0.001% of the cloud's extent."""
    error = max(abs(axis.astype(np.float32) - axis).max() for axis in points.T)
    return bool(error <= min(1e-4, 1e-5 * max(np.ptp(axis) for axis in points.T)))


def write_binary(file: BinaryIO, columns: Columns) -> None:
    dtype = np.dtype([(name, values.dtype.newbyteorder("<")) for name, values in columns.items()])
    for span in spans(len(columns["x"])):
        chunk = [values[span] for values in columns.values()]
        file.write(np.rec.fromarrays(chunk, dtype=dtype).tobytes())


def as_text(columns: Columns) -> Iterator[tuple[str, ...]]:
    """Each row's cells, with the fewest digits that read back as the same number."""
    for span in spans(len(columns["x"]), _TEXT_ROWS):
        cells = (values[span].astype("T").tolist() for values in columns.values())
        yield from zip(*cells, strict=True)


def write_ascii(file: BinaryIO, columns: Columns) -> None:
    file.writelines(f"{' '.join(row)}\n".encode() for row in as_text(columns))
