"""What a pane's picture is made from."""

from dataclasses import dataclass, field

from skeletail.viewer.state.comparison import Coloring, Show
from skeletail.viewer.state.look import Look
from skeletail.viewer.state.measurement import Measurement
from skeletail.viewer.state.result import Result, Shape
from skeletail.viewer.state.scan import Scan
from skeletail.viewer.state.selection import Selection


@dataclass(frozen=True)
class Subject:
    """All that a picture is made from.

    Attributes:
        shape: the result, with its `measurement`.
        closed: whether the result's surface is ready, and wanted.
        picking: whether an object is about to be clicked.
        with_skeleton: draw it over the attention, where no other pane has it to click.
        with_bar: draw the attention's colour bar, unless a pane beside it has the same.
        absence: why there is no result.
    """

    show: Show
    scan: Scan
    look: Look
    coloring: Coloring = field(default_factory=Coloring)
    shape: Shape | None = None
    measurement: Measurement | None = None
    reference: Shape | None = None
    selection: Selection | None = None
    closed: bool = False
    picking: bool = False
    with_skeleton: bool = False
    with_bar: bool = True
    absence: str = ""

    @property
    def result(self) -> Result | None:
        return self.shape if isinstance(self.shape, Result) else None
