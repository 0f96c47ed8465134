"""Where a set of shapes is from and on what terms, for the card of the weights that it trains."""

import csv
import re
from collections import defaultdict
from itertools import dropwhile
from pathlib import Path

from skeletail.core.errors import SkeletailError
from skeletail.core.io.faults import naming
from skeletail.core.io.text import open_text

_COLUMNS = ("source", "terms")
_UNKNOWN = "terms unknown"


def credit_line(dataset: Path) -> str:
    """From the `source` and `terms` columns of the folder's credits.csv, if it has one."""
    listing = dataset / "credits.csv"
    terms = _terms_by_source(listing) if listing.is_file() else {}
    parts = (f"{source} ({', '.join(sorted(terms[source]))})" for source in sorted(terms))
    return "; ".join(parts) or uncredited(dataset)


def uncredited(dataset: Path) -> str:
    return f"{dataset.resolve().name} ({_UNKNOWN})"


def _terms_by_source(listing: Path) -> dict[str, set[str]]:
    terms = defaultdict(set)
    with naming(listing), open_text(listing) as file:
        lines = list(dropwhile(lambda line: not _is_header(line), file))
        if not lines:
            raise SkeletailError("needs a row that names the columns source and terms")
        separator = max(",;\t|", key=lines[0].count)
        names, *rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        places = [[name.strip().lower() for name in names].index(each) for each in _COLUMNS]
        for row in rows:
            source, term = (" ".join("".join(row[at : at + 1]).split()) for at in places)
            if source and source.lower() != "source":
                terms[source].add(term or _UNKNOWN)
    return terms


def _is_header(line: str) -> bool:
    return {cell.strip(' "\n') for cell in re.split("[,;\t|]", line.lower())} >= set(_COLUMNS)
