"""Scoring models on a benchmark, through the same pipeline that completes any scan."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np
from scipy.spatial.transform import Rotation

from skeletail.core.data.benchmarks import Benchmark, Pair
from skeletail.core.frame import Frame
from skeletail.core.io import read
from skeletail.core.limits import DEFAULT_POINTS
from skeletail.core.metrics import Scores, score
from skeletail.core.pipeline import complete

Pose = Literal["heading", "any"]


@dataclass(frozen=True)
class Report:
    """One model's scores on each pair, in units of the truth's diagonal."""

    name: str
    rows: list[tuple[Pair, Scores]]

    def by_category(self) -> dict[str, Scores]:
        groups = defaultdict(list)
        for pair, scores in self.rows:
            groups[pair.category].append(scores)
        return {category: _mean(group) for category, group in groups.items()}

    def mean(self) -> Scores:
        """Averaged within each category, then over categories."""
        return _mean(self.by_category().values())


def evaluate(
    benchmark: Benchmark,
    models: Sequence[str | Path],
    *,
    points: int = DEFAULT_POINTS,
    input_points: int | None = None,
    pose: Pose | None = None,
    device: str = "auto",
    seed: int = 0,
    advance: Callable[[], None] = lambda: None,
) -> tuple[list[Report], Report]:
    """A report for each model, all on identical input, and one for the input alone.

    `pose` moves, scales and turns each scan at random, about y with up known or any way at all,
    and leaves it to placement. Results are scored back in the benchmark's coordinates.
    """
    reports, baseline = [Report(str(model), []) for model in models], Report("input alone", [])
    for index, pair in enumerate(benchmark.pairs):
        rng = np.random.default_rng([seed, index])
        scan, truth = read(pair.partial), read(pair.complete).points
        if input_points is not None:
            scan = scan.select(rng.permutation(len(scan))[:input_points])
        unit = 1.0 if benchmark.canonical else float(np.linalg.norm(np.ptp(truth, axis=0)))
        baseline.rows.append((pair, score(scan.points / unit, truth / unit)))

        disguise = _random_frame(pose, rng) if pose else Frame()
        scan = replace(scan, points=disguise.to_scan(scan.points))
        frame: str | Frame = "canonical" if benchmark.canonical and not pose else "auto"
        up = "y" if pose == "heading" and benchmark.canonical else None
        for model, report in zip(models, reports, strict=True):
            done = complete(
                scan, model, points=points, frame=frame, up=up, device=device, seed=seed
            )
            if frame == "auto":
                frame = done.frame
            result = (done.points - disguise.origin) @ disguise.axes.T / disguise.size
            report.rows.append((pair, score(result / unit, truth / unit)))
        advance()
    return reports, baseline


def _random_frame(pose: Pose, rng: np.random.Generator) -> Frame:
    heading = Rotation.from_rotvec([0, rng.uniform(0, 2 * np.pi), 0])
    turn = heading if pose == "heading" else Rotation.random(None, rng)
    size = 10 ** rng.uniform(-3, 3)
    return Frame(turn.as_matrix(), rng.normal(0, 100 * size, 3), size)


def _mean(scores: Iterable[Scores]) -> Scores:
    return Scores(*np.mean([astuple(each) for each in scores], axis=0).tolist())
