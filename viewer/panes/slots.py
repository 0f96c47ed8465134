"""Which panes the workspace asks for, and what each is about."""

import math
from dataclasses import dataclass, replace

from skeletail.viewer.panes.subject import Subject
from skeletail.viewer.state.attention import layer_of
from skeletail.viewer.state.camera import Size
from skeletail.viewer.state.comparison import (
    IMPORT_SHOWS,
    MEASURED_SHOWS,
    MODEL_SHOWS,
    Contender,
    Show,
)
from skeletail.viewer.state.contest import Entry, entries
from skeletail.viewer.state.modes import Tool
from skeletail.viewer.state.result import Result
from skeletail.viewer.state.sources import Source
from skeletail.viewer.state.tables import headline
from skeletail.viewer.state.workspace import Workspace

# Up to this many times its height, a pane's width is of use.
USEFUL_ASPECT = 1.25
MAX_HEADS = 16
PREVIEWED = (Show.SKELETON, Show.ATTENTION)


@dataclass(frozen=True)
class Slot:
    """One pane.

    Attributes:
        contender: whose pane it is, in a comparison.
        choices: what else it can show.
        note: goes before the picture's caption.
        is_current: it holds the model that is inspected and exported, or the head that is chosen.
        head: whose pane it is, in the grid of all heads.
        score: of a compared result against the reference, for a figure.
    """

    title: str
    subject: Subject
    contender: Contender | None = None
    choices: tuple[Show, ...] = ()
    note: str = ""
    is_current: bool = False
    head: int | None = None
    score: str = ""


def slots(workspace: Workspace) -> list[Slot]:
    document, yardstick, comparison = workspace.document, workspace.yardstick, workspace.comparison
    if document is None:
        return []
    standing, coloring = entries(workspace), workspace.coloring
    lead = next(entry for entry in standing if entry.contender == workspace.options.model)
    common = Subject(
        Show.INPUT,
        document.draft.scan,
        workspace.look,
        coloring,
        reference=yardstick.reference if yardstick else None,
        picking=workspace.tool is Tool.PICK,
        with_skeleton=comparison.is_on and not coloring.all_heads,
    )

    def subject(show: Show, entry: Entry) -> Subject:
        shape = entry.shape
        is_closed = workspace.look.surface and isinstance(shape, Result) and bool(shape.surface)
        is_measured = show in MEASURED_SHOWS or not isinstance(shape, Result)
        return replace(
            common,
            show=show,
            shape=shape,
            selection=workspace.focus if show in PREVIEWED else document.selection,
            measurement=entry.measurement if is_measured else None,
            closed=is_closed,
            absence="" if shape else entry.status,
        )

    def stage(show: Show) -> Slot:
        return Slot(show.value, subject(show, lead))

    def contender(entry: Entry) -> Slot:
        show, grade = (
            comparison.show_of(entry.contender),
            entry.measurement and entry.measurement.grade,
        )
        is_scored = show is Show.RESULT and not entry.status
        return Slot(
            entry.name,
            subject(show, entry),
            entry.contender,
            IMPORT_SHOWS if isinstance(entry.contender, Source) else MODEL_SHOWS,
            "out of date" if entry.shape and entry.status else "",
            entry is lead,
            score=headline(grade) if is_scored and grade and grade.scores else "",
        )

    def one_head(head: int, count: int) -> Slot:
        its = replace(subject(Show.ATTENTION, lead), coloring=replace(coloring, head=head))
        its = replace(its, with_bar=head == count - 1)
        return Slot(f"Head {head}", its, is_current=head == coloring.head, head=head)

    if document.draft.is_undecided:  # a scene has no result yet, and isolating needs the room
        return [stage(Show.INPUT)]
    if coloring.all_heads:
        layer = layer_of(lead.shape, coloring.layer) if isinstance(lead.shape, Result) else None
        count = min(layer.heads, MAX_HEADS) if layer else 0
        heads = [one_head(head, count) for head in range(count)]
        return [stage(Show.INPUT), stage(Show.SKELETON), *(heads or [stage(Show.ATTENTION)])]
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
