"""A whole evaluation, at several input and output sizes, as plain data for JSON and CSV."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from heapq import nlargest
from itertools import product
from typing import Any

from skeletail.core.data.benchmarks import Benchmark, Pair
from skeletail.core.errors import SkeletailError
from skeletail.core.evaluation.measures import Measures, Values
from skeletail.core.evaluation.report import Entry, Report
from skeletail.core.evaluation.running import Contender, evaluate
from skeletail.core.evaluation.saved import SavedResults
from skeletail.core.evaluation.trial import Framing, Pose, choose_framing
from skeletail.core.limits import check_points
from skeletail.core.models.catalog import describe

FRAMINGS = {
    "auto": "found from each scan alone",
    "canonical": "the benchmark's own coordinates",
    "truth": "centred and scaled by each true shape's box",
    "given": "the box that comes with each scan",
}


@dataclass(frozen=True)
class Study:
    """The options are those of `evaluate`. `run` fills in the reports and the input's baselines.

    `worst_count` is how many scans `worst` lists.
    """

    dataset: str
    benchmark: Benchmark
    contenders: Sequence[Contender]
    measures: Measures
    points: Sequence[int]
    input_points: Sequence[int | None] = (None,)
    pose: Pose | None = None
    frame: Framing | None = None
    thin_truth: bool = False
    seed: int = 0
    worst_count: int = 0
    reports: list[Report] = field(default_factory=list)
    baselines: list[Report] = field(default_factory=list)

    def __post_init__(self) -> None:
        """A mistake stops the run now, rather than hours in."""
        choose_framing(self.benchmark, self.frame, self.pose)
        is_altered = self.pose or any(self.input_points) or len(self.points) > 1
        for contender, count in product(self.contenders, self.points):
            if not isinstance(contender, SavedResults):
                info = describe(contender)
                if info.max_points:  # a placer has no range, and the pipeline says what it is
                    check_points(info.name, info.min_points, info.max_points, count)
            elif is_altered:
                raise SkeletailError(
                    "saved results are for the scans as they are, at one size: --results takes "
                    "no --pose, no --input-points and at most one --points"
                )

    @property
    def framing(self) -> Framing:
        return choose_framing(self.benchmark, self.frame, self.pose)

    @property
    def steps(self) -> int:
        scans = sum(pair.views for pair in self.benchmark.pairs)
        return scans * len(self.points) * len(self.input_points)

    def run(self, device: str = "auto", advance: Callable[[], None] = lambda: None) -> None:
        rounds, baselines = [], {}
        for input_points, points in product(self.input_points, self.points):
            reports, baseline = evaluate(
                self.benchmark,
                self.contenders,
                points=points,
                input_points=input_points,
                pose=self.pose,
                frame=self.frame,
                thin_truth=self.thin_truth,
                measures=self.measures,
                device=device,
                seed=self.seed,
                advance=advance,
            )
            rounds.append(reports)
            baselines[input_points, baseline.count("truth_points")] = baseline
        self.reports[:] = [report for model in zip(*rounds, strict=True) for report in model]
        self.baselines[:] = baselines.values()

    def worst(self) -> list[list[Entry]]:
        """The first report's worst scans, the worst first, each with its entry in every report."""
        key = self.measures.leading.key
        scans = map(list, zip(*(report.entries for report in self.reports), strict=True))
        return nlargest(self.worst_count, scans, key=lambda entries: entries[0].values[key])

    def scaled(self, values: Values) -> Values:
        return {key: metric.scale * values[key] for key, metric in self.measures.metrics.items()}

    def as_json(self) -> dict[str, Any]:
        benchmark, metrics, baseline = self.benchmark, self.measures.metrics, self.baselines[0]
        return {
            "dataset": self.dataset,
            "layout": benchmark.layout,
            "split": benchmark.split,
            "scans": len(baseline.entries),
            "skipped": baseline.skipped,
            "points": _one_or_all(self.points),
            "input_points": _one_or_all(self.input_points),
            "pose": self.pose,
            "frame": self.framing,
            "average": benchmark.average,
            "seed": self.seed,
            "metrics": {key: f"{it.label}: {it.definition}" for key, it in metrics.items()},
            "scales": {key: metric.scale for key, metric in metrics.items()},
            "models": [self._report_json(report) for report in self.reports],
            "input_alone": self._report_json(baseline),
            "inputs_alone": [self._report_json(each, scans=False) for each in self.baselines],
            "worst": [_files_json(entry.scan) for entry, *_ in self.worst()],
        }

    def as_rows(self) -> Iterator[list[str | float | None]]:
        """A header, then each report's mean, levels, categories and scans."""
        yield [
            *("model", "training data", "input points", "output points", "truth points"),
            *("scope", "name", "scans"),
            *(metric.label for metric in self.measures.metrics.values()),
        ]
        for report in (*self.reports, *self.baselines):
            scans = [entry.scan for entry in report.entries]
            scopes = {
                "mean": ({"": report.overall()}, Counter("" for _ in scans)),
                "level": (report.levels(), Counter(scan.level for scan in scans)),
                "category": (report.categories(), Counter(scan.category for scan in scans)),
                "scan": (_by_scan(report), Counter(scan.name for scan in scans)),
            }
            about = [report.name, "; ".join(report.training_data), report.input_points]
            about += [report.count("points_out"), report.count("truth_points") or None]
            for scope, (groups, counts) in scopes.items():
                for name, values in groups.items():
                    yield [*about, scope, name, counts[name], *self.scaled(values).values()]

    def _report_json(self, report: Report, scans: bool = True) -> dict[str, Any]:
        groups = {"categories": report.categories(), "levels": report.levels()}
        groups |= {"scans": _by_scan(report)} if scans else {}
        return {
            "model": report.name,
            "training_data": report.training_data,
            "input_points": report.input_points,
            "mean_input_points": report.count("points_in"),
            "points": report.count("points_out"),
            "truth_points": report.count("truth_points") or None,
            **self.scaled(report.overall()),
            **{
                key: {name: self.scaled(values) for name, values in group.items()}
                for key, group in groups.items()
            },
        }


def _files_json(scan: Pair) -> dict[str, str | None]:
    truth = str(scan.complete) if scan.complete else None
    return {"scan": scan.name, "partial": str(scan.partial), "complete": truth}


def _by_scan(report: Report) -> dict[str, Values]:
    return {entry.scan.name: entry.values for entry in report.entries}


def _one_or_all(values: Sequence[int | None]) -> int | list[int | None] | None:
    return values[0] if len(values) == 1 else list(values)
