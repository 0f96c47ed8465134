"""Which scores an evaluation takes, what each is called and means, and taking them."""

from collections.abc import Collection
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from skeletail.core.data.benchmarks import Benchmark
from skeletail.core.errors import SkeletailError
from skeletail.core.metrics import EMD_POINTS, F_THRESHOLD, Gaps, as_tree, emd, fidelity
from skeletail.core.ops.search import Tree

# Unscaled scores by key.
Values = dict[str, float]

_NEED_TRUTH = ("cd_l1", "cd_l2", "f_score", "dcd", "emd")
_NEED_REFERENCES = ("mmd", "mmd_l2")


@dataclass(frozen=True)
class Metric:
    """Tables, JSON and CSV all show its value times `scale`."""

    key: str
    name: str
    definition: str
    scale: int = 1000
    decimals: int = 2

    @property
    def label(self) -> str:
        return self.name if self.scale == 1 else f"{self.name} x {self.scale}"


class Measures:
    """The scores to take on a benchmark: all the quick ones that it allows, and any of `extra`.

    Args:
        extra: keys of further scores: "emd", or PoinTr's "fidelity_l2" and "mmd_l2".
        references: a data set or a folder of shapes. It adds "mmd".
    """

    def __init__(
        self,
        benchmark: Benchmark,
        extra: Collection[str] = (),
        *,
        references: Path | None = None,
        emd_points: int = EMD_POINTS,
    ) -> None:
        self.emd_points, self.library = emd_points, None
        wanted = {"fidelity", *extra}
        if benchmark.has_truth:
            wanted |= {"cd_l1", "cd_l2", "f_score", "dcd"}
        elif wanted.intersection(_NEED_TRUTH):
            raise SkeletailError(
                f"these {benchmark.layout} scans have no true shapes: only Fidelity and MMD apply"
            )
        if references is not None:
            from skeletail.core.evaluation.references import Library  # scipy is slow to import

            if not benchmark.normalised:
                raise SkeletailError("MMD needs scans in a common frame, which plain pairs lack")
            self.library = Library(references)
            for pair in benchmark.pairs:
                self.library.shapes(pair.category)
            wanted |= set() if "mmd_l2" in wanted else {"mmd"}
        elif wanted.intersection(_NEED_REFERENCES):
            raise SkeletailError("MMD needs --references: a data set, or a folder of whole shapes")

        known = self._all(benchmark)
        if unknown := wanted - known.keys():
            raise SkeletailError(f"no score is called {min(unknown)!r}; try {', '.join(known)}")
        self.metrics = {key: metric for key, metric in known.items() if key in wanted}
        order = (benchmark.leading, *_NEED_REFERENCES, "fidelity")
        self.leading = next(self.metrics[key] for key in order if key in wanted)

    def take(
        self, result: np.ndarray, scan: np.ndarray, truth: Tree | None, category: str, seed: int
    ) -> Values:
        tree = as_tree(result)
        values = {"fidelity": fidelity(scan, tree)}
        if "fidelity_l2" in self.metrics:
            values["fidelity_l2"] = fidelity(scan, tree, squared=True)
        if truth is not None:
            gaps = Gaps(tree, truth)
            values |= asdict(gaps.scores()) | {"dcd": gaps.dcd()}
            if "emd" in self.metrics:
                values["emd"] = emd(tree.points, truth.points, self.emd_points, seed)
        for key in self.metrics.keys() & _NEED_REFERENCES:
            assert self.library is not None
            values[key] = self.library.references(category).mmd(result, squared=key == "mmd_l2")
        return {key: values[key] for key in self.metrics}

    def _all(self, benchmark: Benchmark) -> dict[str, Metric]:
        near = f"{F_THRESHOLD}" if benchmark.normalised else "1% of the complete shape's diagonal"
        references = (
            f"any reference shape of its category in {self.library and self.library.folder}"
        )
        metrics = (
            Metric("cd_l1", "CD-L1", "mean nearest distance, averaged over both directions"),
            Metric(
                "cd_l2",
                "CD-L2",
                "mean squared nearest distance, summed over both directions",
                benchmark.cd_l2_scale,
                3,
            ),
            Metric("f_score", "F-score", f"harmonic mean of precision and recall at {near}", 1, 3),
            Metric(
                "dcd",
                "DCD",
                "mean of 1 - exp(-1000 d^2) / n, where n points share a nearest neighbour",
                1,
                3,
            ),
            Metric(
                "emd",
                "EMD",
                "mean distance under the exact best matching of "
                f"{self.emd_points:,} random points of each cloud",
            ),
            Metric("fidelity", "Fidelity", "mean distance from the scan to the result, one way"),
            Metric("fidelity_l2", "Fidelity-L2", "as Fidelity, with squared distances", 1000, 3),
            Metric("mmd", "MMD", f"least CD-L1 between the result and {references}"),
            Metric("mmd_l2", "MMD-L2", f"least CD-L2 between the result and {references}", 1000, 3),
        )
        return {metric.key: metric for metric in metrics}
