"""The two tables as plain data: models on one scan, and scans under each model."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from pathlib import Path

from skeletail.core.io.sheets import write_sheet
from skeletail.viewer.state.comparison import Model
from skeletail.viewer.state.contest import Entry, entries
from skeletail.viewer.state.document import Stopped
from skeletail.viewer.state.measurement import Grade
from skeletail.viewer.state.result import Result
from skeletail.viewer.state.workspace import Workspace

Value = str | float | None

TIMES = "\N{MULTIPLICATION SIGN}"
FIDELITY_LIMITS = (
    "Fidelity only tells how closely a result keeps to the scan. It cannot tell whether the gaps "
    "were filled rightly: a copy of the scan scores a perfect 0."
)


@dataclass(frozen=True)
class Column:
    """`style` formats a number; a column without one holds text. `best` is `min` or `max`."""

    title: str
    tip: str = ""
    style: str = ""
    best: Callable[[list[float]], float] | None = None


@dataclass(frozen=True)
class Table:
    """`rows` has a value for each column, by the contender or scan that the row is about."""

    columns: tuple[Column, ...]
    rows: dict[Hashable, tuple[Value, ...]]

    def sorted_by(self, column: int, descending: bool) -> "Table":
        """Rows without a value come last, either way."""
        known = [(key, row) for key, row in self.rows.items() if row[column] is not None]
        known.sort(key=lambda item: item[1][column], reverse=descending)  # type: ignore
        return replace(self, rows=dict(known) | self.rows)

    def write_csv(self, path: Path) -> None:
        write_sheet(path, [[column.title for column in self.columns], *self.rows.values()])


METRICS = {
    "cd_l1": Column(
        f"CD-L1 {TIMES}10³", "Mean distance between result and reference, both ways", ".2f", min
    ),
    "cd_l2": Column(f"CD-L2 {TIMES}10³", "Sum of the two mean squared distances", ".3f", min),
    "f_score": Column("F-score", "Precision and recall within 1% of the diagonal", ".3f", max),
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
    return Table(columns, {entry.contender: row(entry) for entry in entries(workspace)})


def scan_table(workspace: Workspace, metric: str, pair: tuple[Model, Model] | None) -> Table:
    """One metric for each scan and model, and the first of `pair` less the second."""
    names, contest = workspace.model_names, workspace.contest
    scores = replace(METRICS[metric], best=None)
    columns = [Column(f"{scores.title} of scan")]
    columns += [replace(scores, title=names[each.model]) for each in contest]
    if pair:
        tip = f"{names[pair[0]]} less {names[pair[1]]}"
        columns.append(Column("Difference", tip, f"+{scores.style}"))
    rows: dict[Hashable, tuple[Value, ...]] = {}
    for source, name in workspace.source_names.items():
        grades = {each.model: workspace.grade(source, each) for each in contest}
        values = {model: value_of(metric, grade) for model, grade in grades.items()}
        row: list[Value] = [name, *values.values()]
        if pair:
            first, second = values[pair[0]], values[pair[1]]
            row.append(None if first is None or second is None else first - second)
        failures = (grade.reason for grade in grades.values() if isinstance(grade, Stopped))
        rows[source] = (*row, next(failures, None))
    return Table((*columns, Column("Problem")), rows)
