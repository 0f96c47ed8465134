"""One scan as the contenders get it, and the way into the model frame and back."""

from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from skeletail.core.cloud import PointCloud
from skeletail.core.data.benchmarks import Benchmark, Pair
from skeletail.core.data.benchmarks.base import box_frame
from skeletail.core.errors import SkeletailError
from skeletail.core.frame import Frame
from skeletail.core.ops.search import distinct_rows

Pose = Literal["heading", "any"]
# "auto" places the scan, "canonical" takes the benchmark's coordinates for the model frame, and
# "truth" centres and scales by the true shape's box. "given" is for a box that comes with the scan.
Framing = Literal["auto", "canonical", "truth", "given"]


def choose_framing(benchmark: Benchmark, frame: Framing | None, pose: Pose | None) -> Framing:
    """Without a choice, a model learns no more of the truth than the benchmark's files tell it."""
    if pose and frame not in (None, "auto"):
        raise SkeletailError(f"--pose leaves the frame to be found, so it takes no --frame {frame}")
    if frame == "truth" and not benchmark.has_truth:
        raise SkeletailError(
            f"--frame truth needs true shapes, which {benchmark.layout} lacks here"
        )
    if frame or pose:
        return frame or "auto"
    if benchmark.canonical:
        return "canonical"
    return "given" if benchmark.pairs[0].given_frame() else "auto"


def _thinned(scan: PointCloud, count: int, rng: np.random.Generator) -> PointCloud:
    """Up to `count` random points. Some sets fill a scan up with repeats, which count once."""
    is_first = np.zeros(len(scan), bool)
    is_first[distinct_rows(scan.points - scan.points[0])] = True
    order = rng.permutation(len(scan))
    return scan.select(order[is_first[order]][:count])


class Trial:
    """Gives every model the same points and the same placement.

    Attributes:
        scan: in the benchmark's coordinates, thinned to `input_points` if that is given.
        shown: the benchmark's coordinates, as a frame within those that the models are shown.
        up: the hint that the models get.
    """

    def __init__(
        self,
        benchmark: Benchmark,
        pair: Pair,
        scan: PointCloud,
        truth: np.ndarray | None,
        input_points: int | None,
        framing: Framing,
        pose: Pose | None,
        rng: np.random.Generator,
    ) -> None:
        self.scan = scan if input_points is None else _thinned(scan, input_points, rng)
        self.shown = _random_frame(pose, rng) if pose else Frame()
        self._frame: str | Frame = "auto" if framing == "auto" else "canonical"
        if framing == "truth":
            assert truth is not None
            box = box_frame(truth)
            self.shown = Frame(origin=-box.origin / box.size, size=1 / box.size)
        elif framing == "given":
            self._frame = pair.given_frame() or "auto"
        self.up = "y" if framing == "auto" and benchmark.normalised and pose != "any" else None

    def complete(self, model: str | Path, **options: Any) -> np.ndarray:
        """[N, 3] in the benchmark's coordinates."""
        from skeletail.core.pipeline import complete  # saved results need no torch

        scan = replace(self.scan, points=self.shown.to_scan(self.scan.points))
        done = complete(scan, model, frame=self._frame, up=self.up, **options)
        if self._frame == "auto":
            self._frame = done.frame
        return (done.points - self.shown.origin) @ self.shown.axes.T / self.shown.size


def _random_frame(pose: Pose, rng: np.random.Generator) -> Frame:
    from scipy.spatial.transform import Rotation

    heading = Rotation.from_rotvec([0, rng.uniform(0, 2 * np.pi), 0])
    turn = heading if pose == "heading" else Rotation.random(None, rng)
    size = 10 ** rng.uniform(-3, 3)
    return Frame(turn.as_matrix(), rng.normal(0, 100 * size, 3), size)
