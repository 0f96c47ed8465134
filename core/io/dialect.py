"""How a text table writes its cells and numbers."""

import csv
import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from skeletail.core.errors import SkeletailError

_SEPARATORS = ("\t", ";", "|", ",", None, ":")  # None stands for runs of spaces
_SPREADSHEET_ERROR = r"#N/A|#[A-Z/0]+[!?]"
_MISSING = re.compile(
    r"(?i)|-+|[?.]|n/?a|none|null|nil|missing|\\N|[-+]?nan(\(ind\))?|[-+]?1[.,]#[a-z]+0*|"
    + _SPREADSHEET_ERROR
)
_COMMENT = rf"(?!{_SPREADSHEET_ERROR}|#\d+[,;\t])(?:#|//|%)"
_SUMMARY_WORDS = ("total", "sum", "gesamt", "average", "mean")
_SUMMARY = re.compile(
    rf'(?m)(?:^|[,;\t|])[ "]*(?:grand |sub)?(?:{"|".join(_SUMMARY_WORDS)})(?:s|me)?\b'
    r'[ ":]*[,;\t|\d-]'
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
# What word processors make of minus signs and quotes, and marks that take up no room.
_CLEANUP = str.maketrans("\u2212\u2013\u2014“”„", '---"""', "\ufeff\u200b\x1a")


def is_comment(line: str) -> bool:
    return bool(re.match(rf'[ \t"\ufeff]*{_COMMENT}', line))


def is_summary(line: str) -> bool:
    """Whether a line is a spreadsheet's row of totals."""
    lower = line.lower()
    return any(word in lower for word in _SUMMARY_WORDS) and bool(_SUMMARY.search(lower))


def has_remarks(text: str) -> bool:
    """Whether any of many lines is a comment or a row of totals."""
    return bool(re.search(rf'\n[ \t"]*{_COMMENT}', "\n" + text)) or is_summary(text)


@dataclass(frozen=True)
class Dialect:
    """What stands between cells, and the decimal mark."""

    separator: str | None
    decimal: str

    def cells(self, line: str) -> list[str]:
        """A line's cells, without a comment after them and the empty ones at its end."""
        line = line.translate(_CLEANUP)
        if ("#" in line or "//" in line) and (found := re.search(rf"\d +{_COMMENT}", line)):
            line = line[: found.start() + 1] if '"' not in line else line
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
        if cell.startswith("(") and cell.endswith(")"):
            cell = f"-{cell[1:-1]}"  # as accountants write it
        elif "nan(" not in cell:
            cell = cell.strip("'=\"()[]")
        if _NUMBER[self.decimal].fullmatch(cell):
            return float(cell.translate(_TO_PLAIN[self.decimal]))
        return math.nan if _MISSING.fullmatch(cell) else None

    def count_numbers(self, cells: Sequence[str]) -> int:
        return sum(bool(cell) and self.number(cell) is not None for cell in cells)

    def score(self, lines: Sequence[str]) -> float:
        """How many lines this explains as three or more numbers and perhaps some words."""
        total = 0.0
        for cells in map(self.cells, lines):
            if self.count_numbers(cells) >= 3:
                # Cells that mix digits with separators were split wrongly; words were not.
                words = [cell for cell in cells if self.number(cell) is None]
                total += 1 / (1 + sum(bool(re.search(r"\d[\s,;|]|[,;]$", w)) for w in words))
        return total


def detect(lines: Sequence[str]) -> Dialect:
    """The dialect that explains most of the lines."""
    sample = [line for line in lines if line.strip() and not is_comment(line)]
    sample = sample[:: len(sample) // 100 + 1]
    dialects = [Dialect(separator, mark) for separator in _SEPARATORS for mark in ".,"]
    scores = {dialect: dialect.score(sample) for dialect in dialects}
    best = max(scores, key=scores.__getitem__)
    if not scores[best]:
        shown = next((line for line in sample if re.search(r"\d", line)), "".join(sample[:1]))
        raise SkeletailError(f"holds no rows of three or more numbers: {shown.strip()[:60]!r}")

    rows = [cells for cells in map(best.cells, sample) if best.count_numbers(cells) >= 3]
    width = Counter(map(len, rows)).most_common(1)[0][0]
    cells = [cell for row in rows if len(row) == width for cell in row]

    def evidence(dialect: Dialect) -> tuple[int, int]:
        # "1,234" reads both ways; coordinates have decimals far more often than thousands.
        numbers = [cell for cell in cells if dialect.number(cell) is not None]
        return len(numbers), sum(dialect.decimal in cell for cell in numbers)

    return max((Dialect(best.separator, mark) for mark in ".,"), key=evidence)
