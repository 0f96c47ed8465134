"""Workspace files: plain JSON that names scans and models, and says how they were left."""

from dataclasses import dataclass

from skeletail.viewer.state.bookmark import Bookmark
from skeletail.viewer.state.comparison import (
    Coloring,
    Comparison,
)
from skeletail.viewer.state.document import Options
from skeletail.viewer.state.sources import Companions, Source

SUFFIX = ".skeletail"
FORMAT = "skeletail-workspace"
FORMAT_VERSION = 2


@dataclass(frozen=True)
class Archive:
    """All that a workspace file holds. `scans` is in the order of the list."""

    scans: dict[Source, tuple[Companions, Bookmark | None]]
    current: Source | None
    options: Options
    comparison: Comparison
    coloring: Coloring
