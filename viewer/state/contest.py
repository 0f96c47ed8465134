"""How each model and imported result stands on the scan that is on show."""

from dataclasses import dataclass

from skeletail.viewer.state.comparison import Contender
from skeletail.viewer.state.document import Stopped
from skeletail.viewer.state.measurement import Measurement
from skeletail.viewer.state.result import Shape
from skeletail.viewer.state.workspace import Workspace


@dataclass(frozen=True)
class Entry:
    """One contender.

    Attributes:
        shape: its latest result, if it has one.
        measurement: of that shape, against the present yardstick.
        status: why the shape is missing or out of date; empty when it is neither.
    """

    contender: Contender
    name: str
    shape: Shape | None
    measurement: Measurement | None
    status: str


def entries(workspace: Workspace) -> list[Entry]:
    """The models in use, then any imported results."""
    document, yardstick = workspace.document, workspace.yardstick
    if document is None:
        return []

    def entry(contender: Contender, name: str, shape: Shape | None, status: str) -> Entry:
        latest = document.measurements.get(shape) if shape else None
        measurement = latest if latest and latest.yardstick == yardstick else None
        return Entry(contender, name, shape, measurement, status)

    found, names = [], workspace.model_names
    for options in workspace.contest:
        outcome = document.outcome(options)
        if isinstance(outcome, Stopped):
            status = f"Failed: {outcome.reason}" if outcome.reason else "Not completed"
        elif document.draft.is_undecided:
            status = "Not completed"
        else:
            status = "" if outcome else "Completing…"
        model = options.model
        found.append(entry(model, names[model], document.results.get(model), status))
    for source in workspace.companions.imports:
        shape = document.shapes.get(source)
        found.append(entry(source, source.name, shape, "" if shape else "Reading…"))
    return found
