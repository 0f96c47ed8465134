"""How far a result lies from the scan and from the true shape."""

from dataclasses import dataclass

import numpy as np

from skeletail.core.metrics import Scores, fidelity, score
from skeletail.core.ops.search import nearest
from skeletail.viewer.state.result import Shape
from skeletail.viewer.state.scan import Scan


@dataclass(frozen=True)
class Yardstick:
    """What results are measured against. A canonical scan is in the model frame."""

    scan: Scan
    reference: Shape | None = None
    is_canonical: bool = False

    @property
    def unit(self) -> float:
        """The length that scores count in. With a reference it is that of `skeletail evaluate`."""
        return 1.0 if self.is_canonical else (self.reference or self.scan).size


@dataclass(frozen=True)
class Grade:
    """A result's figures, in the yardstick's unit. `scores` need a reference."""

    fidelity: float
    scores: Scores | None


class Measurement:
    """A shape's grade, and distances in scan units for the points drawn. Build it in a worker.

    Attributes:
        to_scan: [n] from each point of the shape to the scan.
        error: [n] from each point of the shape to the reference.
        missed: [m] from each point of the reference to the shape.
    """

    def __init__(self, shape: Shape, yardstick: Yardstick) -> None:
        self.yardstick = yardstick
        seen, reference, unit = yardstick.scan.display.points, yardstick.reference, yardstick.unit
        self.to_scan = nearest(shape.dense.points, seen)[0]
        self.error: np.ndarray | None = None
        self.missed: np.ndarray | None = None
        scores = None
        if reference:
            self.error = nearest(shape.dense.points, reference.points)[0]
            self.missed = nearest(reference.dense.points, shape.points)[0]
            scores = score(shape.points / unit, reference.points / unit)
        self.grade = Grade(fidelity(seen, shape.points) / unit, scores)
