"""What completing a scan returns: the one type that window, commands and API read."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from skeletail.core.attention import CROSS, AttentionLayer, Carrier
from skeletail.core.cloud import PointCloud
from skeletail.core.errors import SkeletailError
from skeletail.core.frame import Floor, Frame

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
    _layers: dict[str, AttentionLayer] = field(default_factory=dict, init=False, repr=False)

    @property
    def skeleton(self) -> np.ndarray:
        return self.stages["skeleton"]

    @property
    def points(self) -> np.ndarray:
        return self.stages["result"]

    @property
    def has_cross_attention(self) -> bool:
        return CROSS in self.attention

    @property
    def layers(self) -> dict[str, AttentionLayer]:
        """The attention layers by name, in running order."""
        return {name: self.layer(name) for name in self.attention}

    def layer(self, name: str = CROSS) -> AttentionLayer:
        """The attention layer of that name, which gives rows and columns."""
        model, names = self.provenance["model"], ", ".join(map(repr, self.attention))
        if not names:
            raise SkeletailError(f"{model} has no attention")
        if name not in self.attention:
            lacking = "cross-attention" if name == CROSS else f"layer {name!r}"
            raise SkeletailError(f"{model} has no {lacking}; its attention layers are {names}")
        if name not in self._layers:
            clouds: dict[Carrier, np.ndarray] = {
                "scan": self.scan.points,
                "skeleton": self.skeleton,
                "result": self.points,
            }
            self._layers[name] = AttentionLayer(name, self.attention[name], self.frame, clouds)
        return self._layers[name]

    def heatmap(self, query: int) -> np.ndarray:
        """[N] cross-attention of skeleton point `query` on each scan point, scaled to 0..1.

        A scan point takes the weight of its nearest key. Heads are averaged.
        """
        return self.layer().row(query).values
