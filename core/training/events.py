"""What a run reports. The command prints these, and the run folder keeps them as JSON lines."""

import json
from dataclasses import asdict, dataclass


@dataclass(frozen=True)
class Started:
    architecture: str
    parameters: int
    device: str
    resumed_at: int


@dataclass(frozen=True)
class Progress:
    """`losses` are means since the last such event, and `done` is the share of the run."""

    step: int
    seconds: float
    done: float
    rate: float
    samples_per_second: float
    losses: dict[str, float]


@dataclass(frozen=True)
class Validated:
    """Means over the held-out shapes; `cd_l1` is x 1000."""

    step: int
    scores: dict[str, float]


@dataclass(frozen=True)
class Saved:
    step: int


@dataclass(frozen=True)
class Ended:
    """`finished` is false if the run was stopped before its budget was spent."""

    step: int
    seconds: float
    finished: bool


Event = Started | Progress | Validated | Saved | Ended


def to_json(event: Event) -> str:
    return json.dumps({"event": type(event).__name__.lower(), **asdict(event)})
