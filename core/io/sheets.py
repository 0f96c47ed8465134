"""CSV for spreadsheets, in which a name stays text."""

import csv
from collections.abc import Iterable
from pathlib import Path

from skeletail.core.files import atomic_path


def inert(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text


def write_sheet(path: Path, rows: Iterable[Iterable[str | float | None]]) -> None:
    with (
        atomic_path(path) as scratch,
        scratch.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file,
    ):
        csv.writer(file).writerows(
            [inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
        )
