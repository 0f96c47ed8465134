"""What a run reports. The command prints these, and the run folder keeps them as JSON lines."""

import json
from dataclasses import asdict, dataclass, fields
from typing import get_args


@dataclass(frozen=True)
class Reading:
    """Files of the data set are being read. This comes before the run folder exists."""

    done: int
    total: int


@dataclass(frozen=True)
class Started:
    architecture: str
    parameters: int
    device: str
    resumed_at: int


@dataclass(frozen=True)
class Noted:
    """Something about the data, such as a file that was skipped."""

    text: str
    warning: bool


@dataclass(frozen=True)
class Progress:
    """
    Attributes:
        done: the share of the run.
        losses: means since the last such event.
        phase: empty unless the recipe has several.
        waiting: the share of that time spent waiting for data.
    """

    step: int
    seconds: float
    done: float
    rate: float
    samples_per_second: float
    losses: dict[str, float]
    phase: str = ""
    waiting: float = 0.0
    seconds_left: float = 0.0


@dataclass(frozen=True)
class Validated:
    """Means over the held-out shapes; `cd_l1` is x 1000. `best` if no earlier one was as good."""

    step: int
    scores: dict[str, float]
    best: bool = False


@dataclass(frozen=True)
class Saved:
    step: int


@dataclass(frozen=True)
class Paused:
    step: int


@dataclass(frozen=True)
class Continued:
    step: int


@dataclass(frozen=True)
class Failed:
    message: str


@dataclass(frozen=True)
class Ended:
    """
    Attributes:
        finished: false if the run was stopped before its budget was spent.
        waiting: the share of the whole run spent waiting for data.
    """

    step: int
    seconds: float
    finished: bool
    waiting: float = 0.0


Event = (
    Reading | Started | Noted | Progress | Validated | Saved | Paused | Continued | Failed | Ended
)
_KINDS = {kind.__name__.lower(): kind for kind in get_args(Event)}


def to_json(event: Event) -> str:
    return json.dumps({"event": type(event).__name__.lower(), **asdict(event)})


def from_json(line: str | bytes) -> Event | None:
    """None for a line that a crash cut off, or that a newer version wrote."""
    try:
        stored = json.loads(line)
        kind = _KINDS[stored["event"]]
        return kind(
            **{each.name: stored[each.name] for each in fields(kind) if each.name in stored}
        )
    except (ValueError, KeyError, TypeError, RecursionError):
        return None
