"""The slow work that is going on."""

from dataclasses import dataclass
from enum import Enum, auto


class Lane(Enum):
    """Kinds of slow work that can go on side by side, the most telling first."""

    OPEN = auto()
    EXPORT = auto()
    EDIT = auto()
    COMPLETE = auto()
    ATTACH = auto()
    MEASURE = auto()
    SURFACE = auto()
    SURVEY = auto()
    STARTUP = auto()
    PLOT = auto()


@dataclass(frozen=True)
class Activity:
    title: str
    step: str
