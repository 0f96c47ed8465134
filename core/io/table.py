"""A text table's layout, from its first lines: where the data starts, and its columns."""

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
from skeletail.core.io.dialect import Dialect, detect, is_comment

# A title with numbers in it can look like data, so the header may come a little after that.
_HEADER_REACH = 20


@dataclass(frozen=True)
class Layout:
    """How to read a table.

    Attributes:
        first_row: how many lines come before the data.
        width: how many cells most rows fill.
        names: of every column.
        text_columns: those that hold words.
    """

    dialect: Dialect
    first_row: int
    width: int
    names: list[str]
    text_columns: frozenset[int]

    @cached_property
    def axes(self) -> list[int]:
        return [self.names.index(name) for name in find(AXES, self.names) or ()]


def sniff(lines: list[str], columns: Sequence[str] | None) -> Layout:
    """The layout of a table that starts with `lines`. `columns` overrides its names."""
    dialect = detect(lines)
    rows = [[] if is_comment(line) else dialect.cells(line) for line in lines]
    data = [index for index, row in enumerate(rows) if dialect.count_numbers(row) >= 3]
    widths = Counter(len(rows[index]) for index in data)
    width = max(widths, key=lambda each: (widths[each], each))
    sample = [rows[index] for index in data if len(rows[index]) == width]
    values = [[dialect.number(cell) for cell in row] for row in sample]
    words = {c for c in range(width) if 2 * sum(row[c] is None for row in values) > len(values)}
    table = np.array(values, float)

    first = next(
        (index for index in data if _is_point(rows[index], dialect, words, width)), data[0]
    )
    while first and _is_faulty_point(rows[first - 1], dialect, width):
        first -= 1
    header = next((row for row in reversed(rows[:first]) if row), [])
    header, is_named = header if len(header) == width else [], False
    for index, line in enumerate(lines[: data[0] + _HEADER_REACH]):
        if index in data and (
            is_named or (index >= first and not all(map(str.isdecimal, rows[index])))
        ):
            break
        if cells := _named_header(line, dialect, width):
            header, is_named, first = cells, True, index + 1
    if first < len(lines) and lines[first].strip().isdecimal():
        first += 1  # the number of points
    numbered = [[*start, *map(str, range(width - len(start)))] for start in ([], [""])]
    if not is_named and sample[0] in numbered and not is_whole(table[1:2]):
        first, table = first + 1, table[1:]  # pandas numbers the columns that have no names
    if is_named and len(header) == width - 1 and (0 in words or _counts_up(table[:, 0])):
        header = ["", *header]  # R gives the column of row names no name

    if columns is not None:
        names = given_names(columns, max(width, len(header)))
    elif is_named:
        widest = max(len(rows[index]) for index in data if index >= min(first, data[-1]))
        names = distinct(header + [""] * (widest - len(header)))
    else:
        names = _unnamed(table, words, header)
    layout = Layout(dialect, first, width, names, frozenset(words))
    if columns is None:
        _check_marks(sample, layout, len(header))
    return layout


def _is_point(row: list[str], dialect: Dialect, words: set[int], width: int) -> bool:
    """Whether a row is a point, not a title with numbers in it or a line of counts."""
    if len(row) != width and all(cell.isdecimal() for cell in row):
        return False
    return all(c in words or dialect.number(cell) is not None for c, cell in enumerate(row))


def _is_faulty_point(row: list[str], dialect: Dialect, width: int) -> bool:
    """Whether a row above the first sound one is a point too, to be reported and not skipped."""
    fractions = [cell for cell in row if dialect.decimal in cell]
    return len(row) == width and dialect.count_numbers(fractions) >= 2


def _named_header(line: str, dialect: Dialect, width: int) -> list[str] | None:
    """A line's cells, if they name the columns of the coordinates."""
    line = re.sub(r"(?i)^[ #/%\ufeff]*(?:(?:columns?|fields|format)\b:? +)?", "", line)
    cells = dialect.cells(line)
    if dialect.separator is None or len(cells) == 1:
        # A unit in brackets belongs to the name before it.
        line = re.sub(r"[,;]", " ", re.sub(r" +(?=[\[(])", "", line))
        cells = Dialect(None, dialect.decimal).cells(line)
        axes, extra = find(AXES, cells) or [], len(cells) - width
        if extra > 0:  # a name of several words, or a sentence
            places = [cells.index(name) for name in axes]
            if sorted(places) == [0, 1, 2]:
                return [*cells[: width - 1], " ".join(cells[width - 1 :])] if width > 3 else axes
            starts = [place - extra for place in sorted(places)] == [1, 2, 3] and cells[-1] in axes
            return [" ".join(cells[: extra + 1]), *cells[extra + 1 :]] if starts else None
    is_header = find(AXES, cells) is not None or sum(map(names_an_axis, cells)) >= 2
    return cells if is_header and not dialect.count_numbers(cells) else None


def _counts_up(values: np.ndarray) -> bool:
    steps = np.diff(values)
    return len(steps) > 2 and is_whole(values) and bool(steps.min() > 0 and np.median(steps) == 1)


def _unnamed(table: np.ndarray, words: set[int], header: list[str]) -> list[str]:
    """Names for an [n, k] table whose header, if it has one, does not say where x, y and z are."""
    numeric = [c for c in range(table.shape[1]) if c not in words]
    table = np.nan_to_num(table)
    if len(numeric) > 3 and _counts_up(table[:, numeric[0]]):
        numeric = numeric[1:]  # point numbers
    names = guess_names(table[:, numeric])
    whole = [is_whole(table[:, c]) for c in numeric]
    later_fractions = any(not any(whole[c : c + 3]) for c in range(1, len(numeric) - 2))
    if len(numeric) < 3 or (whole[0] and later_fractions and names[3] != "nx"):
        raise SkeletailError(
            "it is unclear which columns are x, y and z; add a header, or give --columns id,x,y,z"
        )
    guessed = dict(zip(numeric, names, strict=True))
    return distinct(
        guessed[c] if guessed.get(c) in AXES else header[c] if header else guessed.get(c, "")
        for c in range(table.shape[1])
    )


def _check_marks(sample: list[list[str]], layout: Layout, named: int) -> None:
    """Refuse a table whose commas or points can be read in two ways."""
    if layout.dialect.separator == "," and layout.width >= 6:
        cells = [cell for row in sample for cell in row[:6]]
        are_halves = 0 < named <= layout.width - 3 or any(re.match(r"0\d|-0$", c) for c in cells)
        if are_halves and not layout.text_columns and not any("." in cell for cell in cells):
            raise SkeletailError(
                f"commas seem to be both separator and decimal mark in {','.join(sample[0])!r}; "
                "save it with semicolons between the columns"
            )
    for column in (c for c in layout.axes if c < layout.width):
        cells = [row[column].lstrip("-") for row in sample]
        grouped = [cell for cell in cells if re.fullmatch(r"[1-9]\d?\d?[.,]\d{3}", cell)]
        plain = [cell for cell in cells if cell.isdecimal()]
        is_mixed = len(grouped) + len(plain) == len(cells) and min(len(grouped), len(plain)) > 2
        if is_mixed and layout.dialect.decimal in grouped[0] and max(map(len, plain)) == 3:
            raise SkeletailError(
                f"it is unclear whether {grouped[0]!r}, beside {max(plain, key=len)!r}, has "
                "decimals or grouped thousands; save it without grouping"
            )
