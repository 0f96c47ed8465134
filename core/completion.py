"""What completing a scan returns: the one type that window, commands and API read."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from skeletail.core.cloud import PointCloud
from skeletail.core.errors import SkeletailError
from skeletail.core.frame import Floor, Frame
from skeletail.core.ops.search import nearest

if TYPE_CHECKING:
    from skeletail.core.layers.attention import AttentionTrace


@dataclass(frozen=True, eq=False)
class Completion:
    """A completed scan. All points are float64, in the scan's own coordinates and units.

    Attributes:
        scan: the input, whole.
        stages: [n, 3] points by name, from "skeleton" to "result".
        measured: [n] whether each result point is a point of the scan, rather than invented.
        frame: where the object was taken to stand.
        other_frames: the next-best poses, best first; none if the frame was given.
        floor: the plane below which nothing was invented.
        attention: the queries and keys of each attention layer, by name, in running order.
        warnings: reasons to doubt the result, each a sentence fit to show.
        timings: seconds by step.
        device: the name of the device that ran the network.
        provenance: model, hash of its weights and options; ready for JSON.
    """

    scan: PointCloud
    stages: dict[str, np.ndarray]
    measured: np.ndarray
    frame: Frame
    other_frames: tuple[Frame, ...]
    floor: Floor | None
    attention: dict[str, "AttentionTrace"]
    warnings: tuple[str, ...]
    timings: dict[str, float]
    device: str
    provenance: dict[str, Any]

    @property
    def skeleton(self) -> np.ndarray:
        return self.stages["skeleton"]

    @property
    def points(self) -> np.ndarray:
        return self.stages["result"]

    @property
    def has_cross_attention(self) -> bool:
        return "cross" in self.attention

    def heatmap(self, query: int, rows: np.ndarray | None = None) -> np.ndarray:
        """[N] cross-attention of skeleton point `query` on each scan point, scaled to 0..1.

        A scan point takes the weight of its nearest key. Heads are averaged. `rows` restricts
        the answer to those scan points, such as the ones on display.
        """
        if not self.has_cross_attention:
            raise SkeletailError(f"{self.provenance['model']} has no cross-attention")
        if not 0 <= query < len(self.skeleton):
            raise SkeletailError(
                f"there is no skeleton point {query}: they run from 0 to {len(self.skeleton) - 1}"
            )
        keys = self._nearest_keys if rows is None else self._keys_of(self.scan.points[rows])
        weights = self.attention["cross"].row(query).mean(0)[keys]
        weights -= weights.min()
        return weights / max(weights.max(), np.finfo(weights.dtype).tiny)

    @cached_property
    def _nearest_keys(self) -> np.ndarray:
        return self._keys_of(self.scan.points)

    def _keys_of(self, points: np.ndarray) -> np.ndarray:
        key_points = self.attention["cross"].key_points[0].numpy()
        return nearest(self.frame.to_model(points), key_points)[1]
