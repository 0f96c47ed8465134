"""What every architecture provides."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from torch import Tensor, nn

from skeletail.core.layers.attention import Recorder
from skeletail.core.ops.batched import farthest, take


class Network(nn.Module):
    """A trainable network, built from a frozen config dataclass alone.

    Attributes:
        architecture: its name in commands and weight files.
        revision: raised whenever older weights no longer mean the same.
        presets: configs by name; "compact" trains on a CPU.
    """

    architecture: ClassVar[str]
    revision: ClassVar[int] = 1
    summary: ClassVar[str]
    presets: ClassVar[dict[str, Any]]

    def __init__(self, config: Any) -> None:
        super().__init__()
        self.config = config

    def stored_config(self) -> Any:
        """The config that a weight file holds, and so that a run from those weights takes."""
        return self.config


class Completer(Network, ABC):
    """A network that completes scans in the model frame."""

    @property
    @abstractmethod
    def point_range(self) -> tuple[int, int]:
        """The fewest and the most points that it can return."""

    @abstractmethod
    def forward(
        self, scans: Tensor, count: int, *, exact: bool = True, recorder: Recorder | None = None
    ) -> dict[str, Tensor]:
        """Stages by name, from "skeleton" to the [B, count, 3] "result", for [B, N, 3] scans.

        N is 16 or more, in any order. `exact` is false when the frame is only an estimate.
        """


def at_most(points: Tensor, count: int) -> Tensor:
    """[B, n, 3] points, thinned evenly to `count` if there are more."""
    return take(points, farthest(points, count)) if points.shape[1] > count else points
