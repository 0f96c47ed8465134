"""Text tables: XYZ, TXT, CSV and PTS."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TextIO

import numpy as np

from skeletail.core.cloud import PointCloud
from skeletail.core.errors import SkeletailError
from skeletail.core.io import records
from skeletail.core.io.columns import from_columns, is_numeric, to_columns
from skeletail.core.io.dialect import has_remarks, is_comment, is_summary
from skeletail.core.io.limits import CHUNK_CHARACTERS, MAX_TEXT_BYTES, check_size, cut_off
from skeletail.core.io.options import ReadOptions
from skeletail.core.io.sheets import inert
from skeletail.core.io.table import Layout, sniff

_SAMPLE_BYTES, _SAMPLE_LINES = 1 << 16, 500
_MAX_LINE = 1 << 16
_SWAP_MARKS = str.maketrans(",.", ".,")
_EMPTY = "+nAn"  # stands in an empty cell; numpy reads it, and no text is likely to hold it
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]


def open_text(path: Path) -> TextIO:
    import charset_normalizer

    with path.open("rb") as file:
        head = file.read(2 * _SAMPLE_BYTES)
    # The sample must end between characters: on a multiple of four, before an ASCII byte.
    end = next((at for at in range(_SAMPLE_BYTES, len(head), 4) if head[at] < 128), None)
    found = charset_normalizer.from_bytes(head[:end], cp_isolation=_ENCODINGS, threshold=1).best()
    if found is None:
        raise SkeletailError("not a text file")
    return path.open(encoding=found.encoding.replace("utf_8", "utf_8_sig"), errors="replace")


def read(path: Path, options: ReadOptions) -> Iterator[PointCloud]:
    if not options.cropped:
        check_size(path.stat().st_size, MAX_TEXT_BYTES, "text")
    with open_text(path) as file:
        head = [line for _ in range(_SAMPLE_LINES) if (line := file.readline(_MAX_LINE))]
        if any(len(line) == _MAX_LINE or "\0" in line for line in head):
            raise SkeletailError("not a text table with a point on each line")
        layout = sniff(head, options.columns)
        # A PTS file has the number of points above each of its scans.
        has_counts = path.suffix.lower() == ".pts"
        lines, line_number = head[layout.first_row :], layout.first_row + 1
        claimed = sum(map(_count, head[: layout.first_row])) if has_counts else 0
        found = 0
        while lines := lines + file.readlines(CHUNK_CHARACTERS):
            if not lines[-1].endswith("\n"):
                records.check_ending(lines)
            columns = _regular(lines, layout)
            if columns is None:
                claimed += sum(map(_count, lines)) if has_counts else 0
                columns = _irregular(lines, layout, line_number, has_counts)
            found += len(columns[0])
            yield from_columns(
                {
                    name: records.as_integers(values, np.dtype("i4"))
                    if is_numeric(values)
                    else values
                    for name, values in zip(layout.names, columns, strict=True)
                }
            )
            lines, line_number = [], line_number + len(lines)
        if found < claimed:
            raise cut_off(claimed)


def _count(line: str) -> int:
    return int(line) if line.strip().isdecimal() else 0


def _regular(lines: list[str], layout: Layout) -> list[np.ndarray] | None:
    """Each column's values at numpy's speed, or None if any line needs a closer look."""
    text, separator = "".join(lines), layout.dialect.separator
    if not text.strip() or (layout.text_columns and has_remarks(text)):
        return None
    if has_commas := layout.dialect.decimal == ",":
        text, separator = (
            text.translate(_SWAP_MARKS),
            separator and separator.translate(_SWAP_MARKS),
        )
    if separator:
        if lines[0].count(layout.dialect.separator or "") >= len(layout.names):
            text = text.replace(f"{separator}\n", "\n")
        for gap in (2 * separator, 2 * separator, f"{separator}\n", f"\n{separator}"):
            text = text.replace(gap, gap[0] + _EMPTY + gap[1])
    dtype = [(f"f{c}", "O" if c in layout.text_columns else "f8") for c in range(len(layout.names))]
    try:
        rows = np.loadtxt(text.split("\n"), dtype, None, separator, quotechar='"', ndmin=1)
    except ValueError:
        return None

    def words(cells: np.ndarray) -> np.ndarray:
        stripped = [cell.replace(_EMPTY, "").strip() for cell in cells]
        return np.array(
            [c.translate(_SWAP_MARKS) for c in stripped] if has_commas else stripped, "T"
        )

    return [words(rows[name]) if kind == "O" else rows[name] for name, kind in dtype]


def _irregular(lines: list[str], layout: Layout, start: int, has_counts: bool) -> list[np.ndarray]:
    """Each column's values, past comments, empty rows, repeated headers and missing cells."""
    dialect, width = layout.dialect, len(layout.names)
    rows = []
    for number, line in enumerate(lines, start):
        cells = [] if is_comment(line) or is_summary(line) else dialect.cells(line)
        if not cells or (has_counts and _count(line)):
            continue
        is_short = len(cells) < width and (
            dialect.separator is None  # nothing shows which cell is missing
            or len(cells) <= max(layout.axes, default=0)
            or (len(cells) < layout.width and not line.endswith("\n"))
        )
        if dialect.separator and line.count(dialect.separator) >= width - 1:
            is_short = False
        cells += [""] * (width - len(cells))
        bad = [cells[c] for c in layout.axes if dialect.number(cells[c]) is None]
        if (bad or is_short) and _is_remark(cells, layout):
            continue
        if bad:
            raise SkeletailError(
                f"line {number}: {bad[0][:40]!r} is not a number"
                f" (the decimal mark of this file is {dialect.decimal!r})"
            )
        if is_short or len(cells) > width:
            fault = "is cut off: it lacks some" if is_short else "has more cells than all"
            raise SkeletailError(
                f"line {number} {fault} of the {width} columns: {line.strip()[:60]!r}"
            )
        rows.append(cells)

    columns = []
    for c in range(width):
        cells = [row[c] for row in rows]
        values = [None] if c in layout.text_columns else list(map(dialect.number, cells))
        columns.append(np.array(cells, "T") if None in values else np.array(values, float))
    return columns


def _is_remark(cells: list[str], layout: Layout) -> bool:
    """Whether a line is words, such as a footer, rather than a point with a fault."""
    if not re.search(r"\d", "".join(cells)):
        return True
    starts_with_word = re.match(r"[^\d+.,-]|--", next(cell for cell in cells if cell))
    has_coordinate = any(re.fullmatch(r"-?\d*[.,]\d+", cells[c]) for c in layout.axes)
    return bool(starts_with_word) and not has_coordinate and layout.dialect.count_numbers(cells) < 2


def write_xyz(path: Path, cloud: PointCloud, note: str) -> None:
    with path.open("wb") as file:
        records.write_ascii(file, _without_booleans(cloud))


def write_csv(path: Path, cloud: PointCloud, note: str) -> None:
    texts = {
        name: np.array([_inert(cell) for cell in values.tolist()], "T")
        for name, values in cloud.attributes.items()
        if not is_numeric(values)
    }
    columns = _without_booleans(replace(cloud, attributes=cloud.attributes | texts))
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(_inert, columns))
        writer.writerows(records.as_text(columns))


def _without_booleans(cloud: PointCloud) -> dict[str, np.ndarray]:
    return {k: v.astype("u1") if v.dtype == bool else v for k, v in to_columns(cloud).items()}


def _inert(cell: str) -> str:
    return inert(" ".join(str(cell).split()))
