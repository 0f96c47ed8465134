"""A run folder: settings, events, a checkpoint to resume from, and weights to use."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from skeletail.core.errors import SkeletailError
from skeletail.core.files import atomic_path
from skeletail.core.models.checksum import checksum
from skeletail.core.training.events import Event, to_json
from skeletail.core.training.layout import (
    CHECKPOINT,
    EVENTS,
    FORMAT_VERSION,
    LATEST,
    LOCK,
    PREVIEW,
    SETTINGS,
)
from skeletail.core.training.settings import Budget, Settings

# Tensors by their owner, such as "network", and then by name.
Parts = dict[str, dict[str, Tensor]]


@dataclass
class RunState:
    """How far a run has come.

    Attributes:
        seconds: spent in training steps.
        core_seconds: the processor time of those, over all threads and processes.
        waited: the part of `seconds` spent waiting for data.
        data: the fingerprint of its shapes.
        validation: the latest scores, from the step `validated`.
        earlier: the card of the weights that it started from.
        placer: the config of the model's own placer, if it has one.
    """

    step: int = 0
    seconds: float = 0.0
    core_seconds: float = 0.0
    waited: float = 0.0
    data: str = ""
    validation: dict[str, float] = field(default_factory=dict)
    validated: int = -1
    earlier: dict[str, Any] = field(default_factory=dict)
    placer: dict[str, Any] | None = None


class Run:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def exists(self) -> bool:
        return (self.folder / SETTINGS).is_file()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the folder against other runs. The system frees it if this process dies."""
        lock = FileLock(self.folder / LOCK, blocking=False)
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

    def begin(self, settings: Settings, budget: Budget) -> None:
        """Store the settings, and clear up what a killed run left half written."""
        stored = {"format_version": FORMAT_VERSION, **settings.to_json(), "budget": asdict(budget)}
        with self.writing():
            for scratch in self.folder.glob(".*.part.*"):
                scratch.unlink()
            with atomic_path(self.folder / SETTINGS) as scratch:
                scratch.write_text(json.dumps(stored, indent=2), "utf-8")
            if (events := self.folder / EVENTS).exists():
                os.truncate(events, events.read_bytes().rfind(b"\n") + 1)

    def read_settings(self) -> tuple[Settings, Budget]:
        path = self.folder / SETTINGS
        try:
            stored = json.loads(path.read_bytes())
            if stored["format_version"] > FORMAT_VERSION:
                raise SkeletailError("was written by a newer Skeletail; upgrade to open it")
            return Settings.from_json(stored), Budget(**stored["budget"])
        except SkeletailError as error:
            raise SkeletailError(f"{path}: {error}") from error
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise SkeletailError(f"{path}: is damaged, so the run cannot be resumed") from error

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Say what to do about a disk that is full, or gone."""
        try:
            yield
        except (OSError, SkeletailError) as error:
            cause = error if isinstance(error, OSError) else error.__cause__
            if not isinstance(cause, OSError):
                raise
            raise SkeletailError(
                f"{self.folder}: cannot be written: {cause.strerror or cause}. The last checkpoint "
                "stands; free some space or move the folder, then go on with --resume"
            ) from error

    def log(self, event: Event) -> None:
        with self.writing(), (self.folder / EVENTS).open("a", encoding="utf-8") as events:
            events.write(to_json(event) + "\n")

    def write_preview(self, clouds: dict[str, np.ndarray], step: int) -> None:
        with self.writing(), atomic_path(self.folder / PREVIEW) as scratch:
            np.savez(scratch, allow_pickle=False, step=step, **clouds)

    def write_checkpoint(self, parts: Parts, state: RunState) -> None:
        tensors = {
            f"{owner}.{name}": tensor.contiguous()
            for owner, part in parts.items()
            for name, tensor in part.items()
        }
        header = {"state": json.dumps(asdict(state))}
        header["checksum"] = str(checksum(tensors, header["state"]))
        with self.writing(), atomic_path(self.folder / CHECKPOINT) as scratch:
            scratch.write_bytes(save(tensors, header))

    def has_begun(self) -> bool:
        """False if the run ended before it wrote a checkpoint."""
        return (self.folder / CHECKPOINT).exists() or (self.folder / LATEST).exists()

    @contextmanager
    def checkpoint(self) -> Iterator[tuple[Parts, RunState]]:
        """What does not fit, as the block loads it, counts as damage."""
        path = self.folder / CHECKPOINT
        parts: Parts = {}
        try:
            with safe_open(path, "pt") as file:
                tensors = {key: file.get_tensor(key).clone() for key in file.keys()}  # noqa: SIM118
                header = file.metadata()
            if header.get("checksum") not in (None, str(checksum(tensors, header["state"]))):
                raise ValueError("the checksum differs")
            for key, tensor in tensors.items():
                owner, _, name = key.partition(".")
                parts.setdefault(owner, {})[name] = tensor
            yield parts, RunState(**json.loads(header["state"]))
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
