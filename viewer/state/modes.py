"""Which tool is in hand, and which table is on show."""

from enum import Enum, auto


class Tool(Enum):
    """What the left mouse button does."""

    ORBIT = auto()
    BOX = auto()
    LASSO = auto()
    PICK = auto()
    BRUSH = auto()

    @property
    def draws(self) -> bool:
        return self in (Tool.BOX, Tool.LASSO)


class Tab(Enum):
    """The tables under the panes."""

    MODELS = "Models"
    SCANS = "Scans"
