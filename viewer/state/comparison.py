"""Which models stand side by side, what each pane shows of them, and on which colour scale."""

from dataclasses import dataclass, field, replace
from enum import Enum
from pathlib import Path

from skeletail.core.attention import CROSS
from skeletail.viewer.state.sources import Source

MAX_MODELS = 6
MAX_IMPORTS = 4
# The highest end of the scale of distances, as a part of the unit that scores count in.
MAX_DISTANCE = 0.2

# A shipped model's name or a weight file; and that or another tool's result.
Model = str | Path
Contender = Model | Source


class Show(Enum):
    """What a pane can show, by its title."""

    INPUT = "Input"
    REFERENCE = "Reference"
    RESULT = "Result"
    SKELETON = "Skeleton"
    ATTENTION = "Attention"
    DISTANCE = "Distance"
    ERROR = "Error"
    MISSED = "Missed"


MEANINGS = {
    Show.INPUT: "The scan, in the frame found for it",
    Show.REFERENCE: "The true shape",
    Show.RESULT: "The completed shape",
    Show.SKELETON: "The coarse shape that the network predicts first",
    Show.ATTENTION: "The parts of the scan that the chosen skeleton point draws on",
    Show.DISTANCE: "The result, coloured by its distance to the scan",
    Show.ERROR: "The result, coloured by its distance to the reference",
    Show.MISSED: "The reference, coloured by its distance to the result",
}
MEASURED_SHOWS = (Show.DISTANCE, Show.ERROR, Show.MISSED)
MODEL_SHOWS = (Show.RESULT, Show.SKELETON, Show.ATTENTION, *MEASURED_SHOWS)
IMPORT_SHOWS = (Show.RESULT, *MEASURED_SHOWS)


@dataclass(frozen=True)
class Comparison:
    """How the panes are used.

    Attributes:
        is_on: a pane for each contender, rather than one for each stage of one model.
        show: what every contender's pane shows, but for the `exceptions`.
        alone: what the result's pane shows while the comparison is off.
    """

    is_on: bool = False
    models: tuple[Model, ...] = ()
    show: Show = Show.RESULT
    exceptions: dict[Contender, Show] = field(default_factory=dict)
    alone: Show = Show.RESULT

    def show_of(self, contender: Contender) -> Show:
        show = self.exceptions.get(contender, self.show)
        return Show.RESULT if isinstance(contender, Source) and show not in IMPORT_SHOWS else show

    def showing(self, show: Show, contender: Contender | None = None) -> "Comparison":
        """With that on show in one contender's pane, or in all."""
        if not self.is_on:
            return replace(self, alone=show)
        if contender is None:
            return replace(self, show=show, exceptions={})
        return replace(self, exceptions={**self.exceptions, contender: show})


@dataclass(frozen=True)
class Coloring:
    """The same for every pane, so that equal colours mean equal values.

    Attributes:
        attention: the ends of the scale, within 0 and 1.
        distance: the ends of the scale, as parts of the unit that scores count in.
        layer, head: whose attention is shown; no head is the mean of all.
        all_heads: each head of the inspected model has a pane, in place of the usual ones.
    """

    attention: tuple[float, float] = (0.0, 1.0)
    distance: tuple[float, float] = (0.0, 0.05)
    layer: str = CROSS
    head: int | None = None
    all_heads: bool = False
