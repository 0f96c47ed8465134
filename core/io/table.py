"""Working out a text table's layout from its first lines: separator, numbers, header, columns."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from skeletail.core.errors import SkeletailError
from skeletail.core.io.columns import (
    AXES,
    distinct,
    find,
    given_names,
    guess_names,
    is_whole,
    names_an_axis,
)

_SEPARATORS = ("\t", ";", "|", ",", None, ":")  # None stands for runs of spaces
_MISSING = re.compile(
    r"(?i)|-+|[\u2013\u2014?.]|#?n/?a|none|null|nil|missing|\\N|[-+]?nan(\(ind\))?|[-+]?1[.,]#[a-z]+0*|#[a-z/0]+[!?]"
)
_GROUPS = " '\u2019\u00a0\u202f\u2009"
_NUMBER = {
    mark: re.compile(
        rf"(?i)[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other}{_GROUPS}]\d{{3}})+)(?:[{mark}]\d*)?"
        rf"|[{mark}]\d+|inf(?:inity)?)(?:[ed][-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_TO_PLAIN = {
    ".": str.maketrans("dD", "ee", "," + _GROUPS),
    ",": str.maketrans("dD,", "ee.", "." + _GROUPS),
}
_CLEANUP = str.maketrans("\u2212“”„", '-"""', "\ufeff\u200b\x1a")


_SUMMARY = re.compile(
    r"(?im)(?:^|[,;\t|])[ \"]*(?:(?:grand |sub)?totals?|sum(?:me)?|gesamt|average|mean)\b[ \":]*[,;\t|\d-]"
)


def has_summary(text: str) -> bool:
    """Whether any line is a spreadsheet's row of totals."""
    return bool(_SUMMARY.search(text))


def is_comment(line: str) -> bool:
    start = line.lstrip(' \t"')
    return start.startswith(("#", "//", "%")) and not re.match(
        r"#[A-Z/0]+[!?]|#N/A|#\d+[,;\t]", start
    )


@dataclass(frozen=True)
class Dialect:
    """What stands between cells, and the decimal mark."""

    separator: str | None
    decimal: str

    def cells(self, line: str) -> list[str]:
        """A line's cells, without the empty ones at its end."""
        line = line.translate(_CLEANUP)
        line = re.split(r"\s(?:#|//)(?!N/A|[A-Z/0]+[!?]|\d)[^\"]*$", line)[0]
        if self.separator is None:
            cells = [quoted or bare for quoted, bare in re.findall(r'"([^"]*)"|(\S+)', line)]
        else:
            cells = next(csv.reader([line], delimiter=self.separator, skipinitialspace=True), [])
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        return cells

    def number(self, cell: str) -> float | None:
        """A cell's value: NaN if it is marked as missing, and None if it is text."""
        cell = cell.strip("'=\"").replace("\u2013", "-", 1) if len(cell) > 1 else cell
        if _NUMBER[self.decimal].fullmatch(cell):
            return float(cell.translate(_TO_PLAIN[self.decimal]))
        return np.nan if _MISSING.fullmatch(cell) else None

    def count_numbers(self, cells: Sequence[str]) -> int:
        return sum(bool(cell) and self.number(cell) is not None for cell in cells)


@dataclass(frozen=True)
class Layout:
    """How to read a table.

    Attributes:
        first_row: how many lines come before the data.
        names: of every column.
        text_columns: those that hold words.
        header: the cells of the header line, if there is one.
    """

    dialect: Dialect
    first_row: int
    names: list[str]
    text_columns: frozenset[int]
    header: list[str]

    @cached_property
    def axes(self) -> list[int]:
        return [self.names.index(name) for name in find(AXES, self.names) or ()]


def sniff(lines: list[str], columns: Sequence[str] | None) -> Layout:
    dialect = _dialect(lines)
    rows = [[] if is_comment(line) else dialect.cells(line) for line in lines]
    is_data = [dialect.count_numbers(row) >= 3 for row in rows]
    usual = Counter(len(row) for row, data in zip(rows, is_data, strict=True) if data)
    width = usual.most_common(1)[0][0]
    sample = [row for row, data in zip(rows, is_data, strict=True) if data and len(row) == width]
    values = [[dialect.number(cell) for cell in row] for row in sample]
    words = {c for c in range(width) if 2 * sum(row[c] is None for row in values) > len(values)}

    headers = [_header_cells(line, dialect) for line in lines[: is_data.index(True) + 20]]
    named = next((i for i, cells in enumerate(headers) if _names_axes(cells, width, usual)), None)
    if named is not None and not (is_comment(lines[named]) and any(is_data[:named])):
        first, header = named + 1, headers[named]
        if first < len(rows) and not any(re.search(r"\d", cell) for cell in rows[first]):
            first += 1  # units
    else:
        starts = (is_data[i] and _fits(row, dialect, words, width) for i, row in enumerate(rows))
        first = next((i for i, is_start in enumerate(starts) if is_start), is_data.index(True))
        header = next((row for row in reversed(rows[:first]) if row), [])
        header = header if len(header) == width else []
        if sample[0] == [str(c) for c in range(width)] and not is_whole(
            np.array(values[1:2], float)
        ):
            first += 1  # pandas numbers the columns that have no names
    if len(header) == width - 1 and named is not None:
        header = ["", *header]  # R leaves the column of row names without one

    if columns is not None:
        names = given_names(columns, max(width, len(header)))
    elif named is not None and header:
        names = distinct(header + [""] * (max(usual) - len(header)))
    else:
        names = _unnamed(np.array(values, float), words, header)
    return Layout(dialect, first, names, frozenset(words), header)


def _dialect(lines: list[str]) -> Dialect:
    """The one under which most lines are wholly explained as three or more numbers."""
    sample = [line for line in lines if line.strip() and not is_comment(line)]
    sample = sample[:: len(sample) // 100 + 1]

    def score(dialect: Dialect) -> float:
        rows = [[cell for cell in dialect.cells(line) if cell] for line in sample]
        counts = [dialect.count_numbers(row) for row in rows]
        # Cells that mix digits with separators were split wrongly; plain words were not.
        leftovers = [
            sum(dialect.number(c) is None and bool(re.search(r"\d[\s,;|]|[,;]$", c)) for c in row)
            for row in rows
        ]
        return sum(1 / (1 + left) for n, left in zip(counts, leftovers, strict=True) if n >= 3)

    dialects = [Dialect(separator, mark) for separator in _SEPARATORS for mark in ".,"]
    scores = {dialect: score(dialect) for dialect in dialects}
    best = max(scores, key=scores.__getitem__)
    if not scores[best]:
        shown = next((line for line in sample if re.search(r"\d", line)), "".join(sample[:1]))
        raise SkeletailError(f"holds no rows of three or more numbers: {shown.strip()[:60]!r}")
    comma = Dialect(best.separator, ",")
    cells = [cell for line in sample for cell in best.cells(line)]
    # "1,234" reads both ways. Thousands are only grouped where other numbers have a point.
    has_points = any("." in cell and best.number(cell) is not None for cell in cells)
    if best.decimal == "." and scores[comma] == scores[best] and not has_points:
        return comma if any("," in cell for cell in cells) else best
    readable = {d: sum(d.number(c) is not None for c in cells) for d in (best, comma)}
    return max(readable, key=readable.__getitem__)


def _header_cells(line: str, dialect: Dialect) -> list[str]:
    line = line.lstrip(" #/%\ufeff")
    if dialect.separator is None:
        line = re.sub(r"[,;]|\s+(?=[\[(])", lambda found: " " * (found[0] in ",;"), line)
    return dialect.cells(line)


def _names_axes(cells: list[str], width: int, widths: Counter[int]) -> bool:
    fits = width - 1 <= len(cells) and not any(len(cell) > 60 for cell in cells)
    if fits and len(cells) not in (width, *widths) and any(" " in cell for cell in cells[:1]):
        return False
    return fits and (find(AXES, cells) is not None or sum(map(names_an_axis, cells)) >= 2)


def _fits(row: list[str], dialect: Dialect, words: set[int], width: int) -> bool:
    """Whether a row is a point, not a title with numbers in it or a line of counts."""
    if len(row) != width and all(cell.isdecimal() for cell in row):
        return False
    return all(c in words or dialect.number(cell) is not None for c, cell in enumerate(row))


def _unnamed(table: np.ndarray, words: set[int], header: list[str]) -> list[str]:
    """Names for an [n, k] table whose header, if it has one, does not say where x, y and z are."""
    numeric = [c for c in range(table.shape[1]) if c not in words]
    table = np.nan_to_num(table)
    whole = [is_whole(table[:, c]) for c in numeric]
    steps = np.diff(table[:, numeric[0]])
    if len(numeric) > 3 and whole[0] and len(steps) > 2 and (steps > 0).all():
        numeric, whole = numeric[1:], whole[1:]  # point numbers
    names = guess_names(table[:, numeric])
    is_plain = not any(name.startswith("column") for name in names) and "nx" in names[3:4]
    later_fractions = any(not any(whole[c : c + 3]) for c in range(1, len(numeric) - 2))
    if len(numeric) < 3 or (whole[0] and later_fractions and not is_plain):
        raise SkeletailError(
            "it is unclear which columns are x, y and z; add a header, or give --columns id,x,y,z"
        )
    guessed = dict(zip(numeric, names, strict=True))
    return distinct(
        guessed[c] if guessed.get(c) in AXES else header[c] if header else guessed.get(c, "")
        for c in range(table.shape[1])
    )
