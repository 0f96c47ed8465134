"""Which panes the workspace asks for, and what each is about."""

import math
from dataclasses import dataclass, replace

from skeletail.viewer.panes.content import Subject
from skeletail.viewer.state.camera import Size
from skeletail.viewer.state.comparison import (
    IMPORT_SHOWS,
    MEASURED_SHOWS,
    MODEL_SHOWS,
    Contender,
    Show,
)
from skeletail.viewer.state.contest import Entry, entries
from skeletail.viewer.state.result import Result
from skeletail.viewer.state.sources import Source
from skeletail.viewer.state.workspace import Tool, Workspace

# Up to this many times its height, a pane's width is of use.
USEFUL_ASPECT = 1.25


@dataclass(frozen=True)
class Slot:
    """One pane.

    Attributes:
        contender: whose pane it is, in a comparison.
        choices: what else it can show.
        note: goes before the picture's caption.
        is_current: it holds the model that is inspected and exported.
    """

    title: str
    subject: Subject
    contender: Contender | None = None
    choices: tuple[Show, ...] = ()
    note: str = ""
    is_current: bool = False


def slots(workspace: Workspace) -> list[Slot]:
    document, yardstick, comparison = workspace.document, workspace.yardstick, workspace.comparison
    if document is None:
        return []
    standing = entries(workspace)
    lead = next(entry for entry in standing if entry.contender == workspace.options.model)
    common = Subject(
        Show.INPUT,
        document.draft.scan,
        workspace.look,
        workspace.coloring,
        reference=yardstick.reference if yardstick else None,
        selection=document.selection,
        picking=workspace.tool is Tool.PICK,
        with_skeleton=comparison.is_on,
    )

    def subject(show: Show, entry: Entry) -> Subject:
        shape = entry.shape
        is_closed = workspace.look.surface and isinstance(shape, Result) and bool(shape.surface)
        is_measured = show in MEASURED_SHOWS or not isinstance(shape, Result)
        return replace(
            common,
            show=show,
            shape=shape,
            measurement=entry.measurement if is_measured else None,
            closed=is_closed,
            absence="" if shape else entry.status,
        )

    def stage(show: Show) -> Slot:
        return Slot(show.value, subject(show, lead))

    def contender(entry: Entry) -> Slot:
        return Slot(
            entry.name,
            subject(comparison.show_of(entry.contender), entry),
            entry.contender,
            IMPORT_SHOWS if isinstance(entry.contender, Source) else MODEL_SHOWS,
            "out of date" if entry.shape and entry.status else "",
            entry is lead,
        )

    if document.draft.is_undecided:  # a scene has no result yet, and isolating needs the room
        return [stage(Show.INPUT)]
    if comparison.is_on:
        given = [Show.INPUT, *[Show.REFERENCE] * workspace.has_reference]
        return [*map(stage, given), *map(contender, standing)]
    choices = (Show.RESULT, *MEASURED_SHOWS, Show.REFERENCE)
    result = Slot("Result", subject(comparison.alone, lead), None, choices, lead.name)
    return [stage(Show.INPUT), stage(Show.SKELETON), result, stage(Show.ATTENTION)]


def columns_for(count: int, area: Size) -> int:
    """The number of columns in which so many panes show their objects largest."""

    def merit(columns: int) -> tuple[float, int]:
        height = area[1] / math.ceil(count / columns)
        return min(area[0] / columns / USEFUL_ASPECT, height), -columns

    return max(range(1, count + 1), key=merit, default=1)
