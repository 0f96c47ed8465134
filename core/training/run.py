"""A run folder: settings, events, a checkpoint to resume from, and the latest weights."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from skeletail.core.errors import SkeletailError
from skeletail.core.files import atomic_path
from skeletail.core.models.base import Network
from skeletail.core.models.catalog import RUN_WEIGHTS
from skeletail.core.models.weights import save_weights
from skeletail.core.training.events import Event, to_json
from skeletail.core.training.optimiser import Optimiser
from skeletail.core.training.settings import Budget, Settings

FORMAT_VERSION = 1
_SETTINGS, _CHECKPOINT, _EVENTS, _LOCK = (
    "run.json",
    "checkpoint.safetensors",
    "events.jsonl",
    ".lock",
)


@dataclass
class RunState:
    """How far a run has come.

    Attributes:
        seconds: spent in training steps.
        core_seconds: the processor time of those, over all threads and processes.
        data: the fingerprint of its shapes.
        earlier: the card of the weights that it started from.
    """

    step: int = 0
    seconds: float = 0.0
    core_seconds: float = 0.0
    data: str = ""
    validation: dict[str, float] = field(default_factory=dict)
    earlier: dict[str, Any] = field(default_factory=dict)


class Run:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def exists(self) -> bool:
        return (self.folder / _SETTINGS).is_file()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the folder against other runs. The system frees it if this process dies."""
        lock = FileLock(self.folder / _LOCK, blocking=False)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise SkeletailError(f"{self.folder}: another run is writing to it") from None
        except OSError as error:
            raise SkeletailError(f"{self.folder}: cannot be written: {error.strerror}") from error
        try:
            yield
        finally:
            lock.release()

    def require_empty(self) -> None:
        if self.exists():
            raise SkeletailError(f"{self.folder}: holds a run; add --resume, or name a new folder")
        if any(not path.name.startswith(".") for path in self.folder.glob("*")):
            raise SkeletailError(f"{self.folder}: is not empty; name a new folder for the run")

    def write_settings(self, settings: Settings, budget: Budget) -> None:
        stored = {"format_version": FORMAT_VERSION, **settings.to_json(), "budget": asdict(budget)}
        with atomic_path(self.folder / _SETTINGS) as scratch:
            scratch.write_text(json.dumps(stored, indent=2), "utf-8")

    def read_settings(self) -> tuple[Settings, Budget]:
        path = self.folder / _SETTINGS
        try:
            stored = json.loads(path.read_bytes())
            if stored["format_version"] > FORMAT_VERSION:
                raise SkeletailError(
                    f"{path}: was written by a newer Skeletail; upgrade to open it"
                )
            return Settings.from_json(stored), Budget(**stored["budget"])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise SkeletailError(f"{path}: is damaged, so the run cannot be resumed") from error

    def log(self, event: Event) -> None:
        try:
            with (self.folder / _EVENTS).open("a", encoding="utf-8") as events:
                events.write(to_json(event) + "\n")
        except OSError as error:
            raise SkeletailError(f"{self.folder}: cannot be written: {error.strerror}") from error

    def save(
        self, network: Network, optimiser: Optimiser, state: RunState, card: dict[str, Any]
    ) -> None:
        tensors = {f"network.{name}": tensor for name, tensor in network.state_dict().items()}
        tensors |= {f"optimiser.{name}": tensor for name, tensor in optimiser.state().items()}
        with atomic_path(self.folder / _CHECKPOINT) as scratch:
            scratch.write_bytes(save(tensors, {"state": json.dumps(asdict(state))}))
        if state.step or state.earlier:  # an untrained network is no model
            save_weights(network, card, self.folder / RUN_WEIGHTS)

    def restore(self, network: Network, optimiser: Optimiser) -> RunState | None:
        """Load the checkpoint into both; None if the run ended before it wrote one."""
        path = self.folder / _CHECKPOINT
        if not path.exists() and not (self.folder / RUN_WEIGHTS).exists():
            return None
        parts: dict[str, dict[str, Any]] = {"network": {}, "optimiser": {}}
        try:
            with safe_open(path, "pt") as file:
                for key in file.keys():  # noqa: SIM118
                    owner, _, name = key.partition(".")
                    parts[owner][name] = file.get_tensor(key).clone()
                state = RunState(**json.loads(file.metadata()["state"]))
            network.load_state_dict(parts["network"])
            optimiser.restore(parts["optimiser"])
        except (
            SafetensorError,
            OSError,
            RuntimeError,
            ValueError,
            LookupError,
            TypeError,
        ) as error:
            raise SkeletailError(
                f"{path}: is missing or damaged; start a new run with --init {self.folder}"
            ) from error
        return state
