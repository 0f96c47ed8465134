"""The two tables as plain data: models on one scan, and scans under each model."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from operator import itemgetter
from pathlib import Path
from statistics import fmean
from typing import Any

from skeletail.core.io.sheets import write_sheet
from skeletail.viewer.state.comparison import Model
from skeletail.viewer.state.contest import Entry, entries
from skeletail.viewer.state.document import Stopped
from skeletail.viewer.state.measurement import Grade
from skeletail.viewer.state.result import Result
from skeletail.viewer.state.sources import Source
from skeletail.viewer.state.workspace import Workspace

Value = str | float | None

TIMES = "\N{MULTIPLICATION SIGN}"
FIDELITY_LIMITS = (
    "Fidelity only tells how closely a result keeps to the scan. It cannot tell whether the gaps "
    "were filled rightly: a copy of the scan scores a perfect 0."
)


@dataclass(frozen=True)
class Column:
    """`style` formats a number; a column without one holds text. `best` is `min` or `max`.

    `descends` says that a first click sorts it from the greatest down.
    """

    title: str
    tip: str = ""
    style: str = ""
    best: Callable[[list[float]], float] | None = None
    descends: bool = False


@dataclass(frozen=True)
class Table:
    """A row for each key, a contender or a scan. A cell is worked out only when it is asked for."""

    columns: tuple[Column, ...] = ()
    keys: tuple[Any, ...] = ()
    cell: Callable[[Any, int], Value] = lambda key, column: None

    @property
    def rows(self) -> dict[Any, tuple[Value, ...]]:
        places = range(len(self.columns))
        return {key: tuple(self.cell(key, place) for place in places) for key in self.keys}

    def sorted_by(self, column: int, descending: bool) -> "Table":
        """Rows without a value come last, either way."""
        cells: list[tuple[Any, Any]] = [(key, self.cell(key, column)) for key in self.keys]
        known = [cell for cell in cells if cell[1] is not None]
        known.sort(key=itemgetter(1), reverse=descending)
        unknown = (cell for cell in cells if cell[1] is None)
        return replace(self, keys=tuple(key for key, _ in (*known, *unknown)))

    def write_csv(self, path: Path) -> None:
        write_sheet(path, [[column.title for column in self.columns], *self.rows.values()])


METRICS = {
    "cd_l1": Column(
        f"CD-L1 {TIMES}10³", "Mean distance between result and reference, both ways", ".2f", min
    ),
    "cd_l2": Column(f"CD-L2 {TIMES}10³", "Sum of the two mean squared distances", ".3f", min),
    "f_score": Column(
        "F-score", "Precision and recall within 1% of the diagonal", ".3f", max, True
    ),
    "fidelity": Column(f"Fidelity {TIMES}10³", FIDELITY_LIMITS, ".2f", min),
}
COSTS = (
    Column("Time (ms)", "The network alone, without loading or placement", ",.0f", min),
    Column("Parameters", "Of the network", ",.0f"),
    Column("File (MB)", "Size of the weight file", ".1f"),
    Column("Points", "In the result", ",.0f"),
)


def value_of(metric: str, grade: Grade | Stopped | None) -> float | None:
    """As the metric's column shows it."""
    if not isinstance(grade, Grade):
        return None
    if metric == "fidelity":
        return 1000 * grade.fidelity
    scale = 1 if metric == "f_score" else 1000
    return scale * getattr(grade.scores, metric) if grade.scores else None


def headline(grade: Grade) -> str:
    """The score that goes under a result in a figure."""
    metric = "cd_l1" if grade.scores else "fidelity"
    return f"{METRICS[metric].title}: {value_of(metric, grade):.2f}"


def model_table(workspace: Workspace) -> Table:
    metrics = list(METRICS) if workspace.has_reference else ["fidelity"]

    def row(entry: Entry) -> tuple[Value, ...]:
        if entry.status or entry.shape is None:
            return entry.name, *[None] * (len(metrics) + len(COSTS))
        grade, result = entry.measurement.grade if entry.measurement else None, entry.shape
        costs: tuple[Value, ...] = (None, None, None)
        if isinstance(result, Result):
            costs = (1000 * result.network_seconds, result.parameters, result.megabytes)
        return entry.name, *(value_of(name, grade) for name in metrics), *costs, len(result.points)

    columns = (Column("Model"), *(METRICS[name] for name in metrics), *COSTS)
    rows = {entry.contender: row(entry) for entry in entries(workspace)}
    return Table(columns, tuple(rows), lambda contender, place: rows[contender][place])


def scan_table(workspace: Workspace, metric: str, pair: tuple[Model, Model] | None) -> Table:
    """One metric for each scan and model, and the first of `pair` less the second."""
    names, contest = workspace.model_names, {each.model: each for each in workspace.contest}

    def score(source: Source, model: Model) -> float | None:
        return value_of(metric, workspace.grades.of(source).get(contest[model]))

    def difference(first: Model, second: Model, source: Source) -> float | None:
        one, other = score(source, first), score(source, second)
        return None if one is None or other is None else one - other

    def problem(source: Source) -> str | None:
        grades = map(workspace.grades.of(source).get, contest.values())
        return next((grade.reason for grade in grades if isinstance(grade, Stopped)), None)

    scores = replace(
        METRICS[metric], best=None, descends=METRICS[metric].best is min
    )  # worst first
    cells: list[tuple[Column, Callable[[Source], Value]]] = [
        (Column(f"{scores.title} of scan"), workspace.scans.name_of),
        *((replace(scores, title=names[model]), partial(score, model=model)) for model in contest),
    ]
    if pair:
        tip = f"{names[pair[0]]} less {names[pair[1]]}"
        column = Column("Difference", tip, f"+{scores.style}", descends=scores.descends)
        cells.append((column, partial(difference, *pair)))
    cells.append((Column("Problem"), problem))
    columns = tuple(column for column, _ in cells)
    return Table(columns, workspace.scans.sources, lambda source, place: cells[place][1](source))


def means(workspace: Workspace, metric: str) -> str:
    """Each model's, over the scans that all of them have a score for, if those are several."""
    contest, names = workspace.contest, workspace.model_names
    graded = filter(None, map(workspace.grades.of, workspace.grades.sources))
    rows = [[value_of(metric, known.get(each)) for each in contest] for known in graded]
    whole: list[Any] = [row for row in rows if None not in row]
    if len(whole) < 2:
        return ""
    scores = zip(contest, map(fmean, zip(*whole, strict=True)), strict=True)
    said = (f"{names[each.model]} {mean:{METRICS[metric].style}}" for each, mean in scores)
    return f"Mean of {len(whole):,}: {' · '.join(said)}"
