"""Finding weight files and reading what they say of themselves, without importing torch."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from skeletail.assets import WEIGHTS
from skeletail.core.errors import SkeletailError
from skeletail.core.models import plugins

DEFAULT_MODEL = "sdt-plus"
FORMAT_VERSION = 1
RUN_WEIGHTS = "model.safetensors"


@dataclass(frozen=True)
class ModelInfo:
    """A weight file's header.

    Attributes:
        min_points: the smallest result that the model gives.
        max_points: the largest.
        card: data and terms, samples seen, hardware, scores and the commands that trained it.
        checksum: of the config and tensors as they were saved, if the file has one.
    """

    name: str
    path: Path
    architecture: str
    revision: int
    summary: str
    min_points: int
    max_points: int
    config: dict[str, Any]
    card: dict[str, Any]
    checksum: int | None = None


def shipped_models() -> list[ModelInfo]:
    """The trained models that come with Skeletail, the default first, then with its plug-ins.

    No plug-in's code is run. One whose weights cannot be read is left out, and `plugins.faults`
    says why.
    """
    names = sorted(_shipped(), key=lambda name: (name != DEFAULT_MODEL, name))
    models = [describe(name) for name in names]
    for name in sorted(plugins.weight_files().keys() - names):
        with plugins.containing(name):
            models.append(describe(name))
    return models


def describe(model: str | Path) -> ModelInfo:
    """The header of a shipped model, a weight file or a run folder."""
    name, path = _locate(model)
    try:
        with safe_open(path, "numpy") as file:
            header = json.loads((file.metadata() or {})["skeletail"])
        if header["format_version"] > FORMAT_VERSION:
            raise SkeletailError(f"{path}: was written by a newer Skeletail; upgrade to open it")
        return ModelInfo(
            name,
            path,
            str(header["architecture"]),
            int(header["revision"]),
            str(header["summary"]),
            int(header["min_points"]),
            int(header["max_points"]),
            dict(header["config"]),
            dict(header["card"]),
            header.get("checksum"),
        )
    except (SafetensorError, OSError, KeyError, TypeError, ValueError) as error:
        raise SkeletailError(f"{path}: is damaged, or is not a Skeletail weight file") from error


def _shipped() -> dict[str, Path]:
    return {path.stem: path for path in WEIGHTS.glob("*.safetensors")}


def _locate(model: str | Path) -> tuple[str, Path]:
    shipped, path = _shipped(), Path(model)
    if isinstance(model, str) and model not in shipped:
        shipped = plugins.weight_files() | shipped
    if isinstance(model, str) and model in shipped:
        return model, shipped[model]
    if path.is_file():
        return path.stem, path
    if (path / RUN_WEIGHTS).is_file():
        return path.resolve().name, path / RUN_WEIGHTS
    if path.is_dir():
        raise SkeletailError(f"{path}: holds no trained weights ({RUN_WEIGHTS})")
    if model in plugins.entries():
        raise SkeletailError(
            plugins.faults.get(str(model))
            or f"{model}: is a plug-in without trained weights; train it, and name the run's folder"
        )
    names = ", ".join(sorted(shipped))
    raise SkeletailError(f"{model}: is not a weight file, a run folder or a model: {names}")
