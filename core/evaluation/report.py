"""One contender's scores on a benchmark, and their means."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, fields
from statistics import fmean

from skeletail.core.data.benchmarks import Pair
from skeletail.core.evaluation.measures import Values
from skeletail.core.metrics import Scores


@dataclass(frozen=True)
class Entry:
    """The scores on one scan, with the number of points in its input, result and truth.

    `number` is the scan's place in the evaluation, which seeds its thinning and pose.
    """

    scan: Pair
    values: Values
    points_in: int
    points_out: int
    truth_points: int
    number: int = 0


@dataclass(frozen=True)
class Report:
    """Unscaled scores, in the benchmark's coordinates or, for plain pairs, the truth's diagonal.

    Attributes:
        average: "category" averages within each category first; "scan" does not.
        input_points: what each scan was thinned to, if it was.
        training_data: the sources in the model's card.
        skipped: the ids of scans that have too few points to complete.
    """

    name: str
    average: str = "category"
    input_points: int | None = None
    training_data: tuple[str, ...] = ()
    entries: list[Entry] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)

    def overall(self) -> Values:
        return self._averaged(self.entries)

    def categories(self) -> dict[str, Values]:
        groups = _grouped(self.entries, lambda scan: scan.category)
        return {name: self._averaged(group) for name, group in groups.items()}

    def levels(self) -> dict[str, Values]:
        """By difficulty, where the benchmark has several."""
        groups = _grouped(self.entries, lambda scan: scan.level)
        return {name: self._averaged(group) for name, group in groups.items() if name}

    def count(self, which: str) -> int:
        """The mean of "points_in", "points_out" or "truth_points"."""
        return round(fmean(getattr(entry, which) for entry in self.entries))

    def mean(self) -> Scores:
        """The Chamfer distances and F-score of `overall`. They need true shapes."""
        values = self.overall()
        return Scores(*(values[each.name] for each in fields(Scores)))

    def _averaged(self, entries: list[Entry]) -> Values:
        groups = _grouped(entries, lambda scan: scan.category if self.average == "category" else "")
        return _mean([_mean([entry.values for entry in group]) for group in groups.values()])


def _grouped(entries: list[Entry], key: Callable[[Pair], str]) -> dict[str, list[Entry]]:
    groups = defaultdict(list)
    for entry in entries:
        groups[key(entry.scan)].append(entry)
    return groups


def _mean(values: Collection[Values]) -> Values:
    return {key: fmean(each[key] for each in values) for key in next(iter(values))}
