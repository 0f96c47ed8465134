"""Working through a benchmark's scans, with the same pipeline that completes any scan."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from skeletail.core.data.benchmarks import Benchmark, Pair
from skeletail.core.data.benchmarks.base import box_frame
from skeletail.core.errors import SkeletailError
from skeletail.core.evaluation.measures import Measures
from skeletail.core.evaluation.report import Entry, Report
from skeletail.core.evaluation.saved import SavedResults
from skeletail.core.evaluation.trial import Framing, Pose, Trial, choose_framing
from skeletail.core.io import read
from skeletail.core.limits import MIN_POINTS
from skeletail.core.metrics import as_tree
from skeletail.core.models.catalog import describe
from skeletail.core.ops.search import distinct_rows

Contender = str | Path | SavedResults


def evaluate(
    benchmark: Benchmark,
    models: Sequence[Contender],
    *,
    points: int | None = None,
    input_points: int | None = None,
    pose: Pose | None = None,
    frame: Framing | None = None,
    thin_truth: bool = False,
    measures: Measures | None = None,
    device: str = "auto",
    seed: int = 0,
    advance: Callable[[], None] = lambda: None,
) -> tuple[list[Report], Report]:
    """A report for each model, all on identical input, and one for the input alone.

    Args:
        points: in each result; by default, the benchmark's own number.
        input_points: keep this many random points of each scan.
        pose: move, scale and turn each scan at random, about y with up known or any way at all,
            and leave it to placement. Results are scored back in the benchmark's coordinates.
        frame: how scans get into the model frame; see `choose_framing`.
        thin_truth: score against `points` random points of the truth.
        advance: called after each scan.
    """
    points, measures = points or benchmark.points, measures or Measures(benchmark)
    framing = choose_framing(benchmark, frame, pose)
    baseline = Report("input alone", benchmark.average, input_points)
    reports = [_empty_report(model, baseline) for model in models]
    for index, pair, truth in _scans(benchmark, points):
        rng, scan = np.random.default_rng([seed, index]), pair.read_partial()
        if len(distinct_rows(scan.points - scan.points[0])) < MIN_POINTS:
            baseline.skipped.append(pair.name)
            advance()
            continue
        trial = Trial(benchmark, pair, scan, truth, input_points, framing, pose, rng)
        scan = trial.scan
        results = [
            read(model.files[pair.name]).points
            if isinstance(model, SavedResults)
            else trial.complete(model, points=points, device=device, seed=seed)
            for model in models
        ]

        unit, tree = 1.0, None
        if truth is not None:
            unit = 1.0 if benchmark.normalised else box_frame(truth).size
            if not unit:
                raise SkeletailError(f"{pair.complete}: all of its points are equal")
            tree = as_tree((rng.permutation(truth)[:points] if thin_truth else truth) / unit)
        for report, result in zip([*reports, baseline], [*results, scan.points], strict=True):
            values = measures.take(result / unit, scan.points / unit, tree, pair.category, seed)
            truth_points = 0 if tree is None else len(tree.points)
            report.entries.append(Entry(pair, values, len(scan), len(result), truth_points, index))
        advance()
    if not baseline.entries:
        raise SkeletailError(f"none of the scans has the {MIN_POINTS} points that are needed")
    return reports, baseline


def _empty_report(model: Contender, baseline: Report) -> Report:
    """It shares the baseline's list of skipped scans."""
    if isinstance(model, SavedResults):
        return replace(baseline, name=str(model.folder), entries=[])
    data = describe(model).card.get("data", [])
    sources = tuple(map(str, data)) if isinstance(data, list) else (str(data),)
    return replace(baseline, name=str(model), training_data=sources, entries=[])


def _scans(benchmark: Benchmark, points: int) -> Iterator[tuple[int, Pair, np.ndarray | None]]:
    """Each scan's number, itself and its truth, a category at a time as MMD's references load."""
    order = {name: at for at, name in enumerate(dict.fromkeys(p.category for p in benchmark.pairs))}
    index = 0
    for pair in sorted(benchmark.pairs, key=lambda pair: order[pair.category]):
        truth = pair.read_complete(points)
        for view in range(pair.views):
            yield index, pair.view(view), None if truth is None else truth.points
            index += 1
