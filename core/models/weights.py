"""Weight files: half-precision safetensors that say how to rebuild their network."""

import hashlib
import json
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import torch
from safetensors import SafetensorError
from safetensors.torch import load, save

from skeletail.core.errors import SkeletailError
from skeletail.core.files import atomic_path
from skeletail.core.models.base import Completer, Network
from skeletail.core.models.catalog import DEFAULT_MODEL, FORMAT_VERSION, ModelInfo, describe
from skeletail.core.models.checksum import checksum
from skeletail.core.models.config import updated
from skeletail.core.models.placer import Placer
from skeletail.core.models.registry import architecture

# Starts the names of the tensors of a placer that a model carries.
_CARRIED = "carried_placer."
_MISFITS = SafetensorError, OSError, RuntimeError, ArithmeticError, KeyError, TypeError, ValueError

Kind = TypeVar("Kind", bound=Network)


@dataclass(frozen=True, eq=False)
class Model:
    """A trained network in evaluation mode, with its header and the SHA-256 of its file.

    Attributes:
        placer: the model's own, on the CPU, or None if it uses the shipped one.
        warnings: reasons to doubt all of its results.
    """

    network: Network
    info: ModelInfo
    sha256: str
    device: torch.device
    placer: Placer | None = None
    warnings: tuple[str, ...] = ()


def choose_device(name: str) -> torch.device:
    """`auto` is CUDA if there is one, else the CPU."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        torch.zeros(1, device=name).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise SkeletailError(f"device {name!r} is not available here; try cpu") from error
    return torch.device(name)


def load_model(model: str | Path = DEFAULT_MODEL, device: str = "auto") -> Model:
    """A shipped model, a weight file or a run folder. The result is shared: do not change it."""
    return _load(model, choose_device(device), _stamp(describe(model).path))


def save_weights(
    network: Network, card: dict[str, Any], path: Path, placer: Placer | None = None
) -> None:
    state, card = network.state_dict(), {key: card[key] for key in card if key != "placer"}
    if placer is not None:
        state |= placer.state_dict(prefix=_CARRIED)
        card["placer"] = {"revision": placer.revision, "config": asdict(placer.config)}
    fewest, most = network.point_range if isinstance(network, Completer) else (0, 0)
    header = {
        "format_version": FORMAT_VERSION,
        "architecture": network.architecture,
        "revision": network.revision,
        "summary": network.summary,
        "min_points": fewest,
        "max_points": most,
        "config": asdict(network.stored_config()),
        "card": card,
    }
    tensors = {name: _halved(tensor.cpu()) for name, tensor in state.items()}
    header["checksum"] = checksum(tensors, header["config"])
    with atomic_path(path) as scratch:
        scratch.write_bytes(save(tensors, {"skeletail": json.dumps(header)}))


def _halved(tensor: torch.Tensor) -> torch.Tensor:
    """In half precision, unless a value such as a running variance would overflow."""
    fits = tensor.is_floating_point() and bool(tensor.half().isfinite().all())
    return tensor.half() if fits else tensor


def _stamp(path: Path) -> tuple[Path, int, int]:
    """Changes when a run that is still training replaces its weights."""
    status = path.stat()
    return path.resolve(), status.st_mtime_ns, status.st_ino


@lru_cache(maxsize=8)
def _load(model: str | Path, device: torch.device, _stamp: tuple[Path, int, int]) -> Model:
    info = describe(model)
    try:
        kind = architecture(info.architecture)
        content = info.path.read_bytes()
        stored = load(content)
        tensors = {
            name: tensor.float() if tensor.is_floating_point() else tensor
            for name, tensor in stored.items()
        }
        if not all(tensor.isfinite().all() for tensor in tensors.values()):
            raise SkeletailError("some weights are not finite")
        placer = None
        if carried := info.card.get("placer"):
            names = [name for name in tensors if name.startswith(_CARRIED)]
            own = {name.removeprefix(_CARRIED): tensors.pop(name) for name in names}
            placer = _built(Placer, carried["revision"], dict(carried["config"]), own)
        network = _built(kind, info.revision, info.config, tensors)
    except SkeletailError as error:
        raise SkeletailError(f"{info.path}: {error}") from error
    except _MISFITS as error:
        raise SkeletailError(f"{info.path}: its weights do not fit its header") from error
    # Not an error, since people edit weights on purpose, as by averaging two files.
    is_changed = info.checksum not in (None, checksum(stored, info.config))
    warnings = (f"{info.path} is damaged, or was edited after Skeletail saved it.",) * is_changed
    sha256 = hashlib.sha256(content).hexdigest()
    return Model(network.to(device), info, sha256, device, placer, warnings)


def _built(
    kind: type[Kind], revision: int, config: dict[str, Any], tensors: dict[str, torch.Tensor]
) -> Kind:
    if revision != kind.revision:
        raise SkeletailError(f"it is for revision {revision}, not {kind.revision}")
    # Built without storage, so a header cannot claim more memory than its file holds.
    with torch.device("meta"):
        network = kind(updated(kind.presets["compact"], config))
    network.load_state_dict(tensors, assign=True)
    return network.requires_grad_(False).eval()
