"""A benchmark's pairs as training shapes, each with one of its own scans."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from skeletail.core.data.benchmarks import Pair
from skeletail.core.data.benchmarks.base import box_frame
from skeletail.core.data.shape import Shape
from skeletail.core.data.simplify import simplified
from skeletail.core.data.source import digest, spread
from skeletail.core.errors import SkeletailError
from skeletail.core.limits import MIN_POINTS


@dataclass(frozen=True)
class PairedShape:
    """`turn` is [3, 3], from the benchmark's axes to those of the model frame."""

    pair: Pair
    turn: np.ndarray = field(default_factory=lambda: np.eye(3), compare=False)

    @property
    def name(self) -> str:
        return self.pair.name

    @property
    def category(self) -> str:
        return self.pair.category

    @property
    def path(self) -> Path:
        return self.pair.partial

    def load(self, rng: np.random.Generator) -> Shape:
        shape = self.as_saved(int(rng.integers(self.pair.views)))[0]
        return shape.mapped(lambda points: points @ self.turn.T)

    def as_saved(self, view: int = 0) -> tuple[Shape, np.ndarray]:
        """Centred and scaled, but not turned; and [3] where the files' origin then lies."""
        truth, scan = self.pair.read_complete(), self.pair.read_partial(view)
        if truth is None or min(len(truth), len(scan)) < MIN_POINTS:
            raise SkeletailError(f"{self.path}: it or its true shape has under {MIN_POINTS} points")
        frame = box_frame(truth.points)
        local = frame.to_model(scan.points) if frame.size else None
        if local is None or np.median(np.abs(local).max(1)) > 1:
            raise SkeletailError(f"{self.path}: does not lie on its true shape")
        shape = Shape(self.name, self.category, frame.to_model(truth.points), np.empty((0, 3), int))
        return replace(simplified(shape), scan=local), -frame.origin / frame.size


def pairs_fingerprint(pairs: list[Pair]) -> str:
    sizes = [file.stat().st_size for pair in spread(pairs, 200) for file in pair.files]
    truths = (pair.read_complete() for pair in spread(pairs, 3))
    corners = [truth.points[:4].tolist() for truth in truths if truth]
    return digest(([(pair.name, pair.views) for pair in pairs], sizes, corners))
