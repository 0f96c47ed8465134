"""The card that travels in a weight file: what the weights learned from, and how."""

import shlex
from typing import Any

import torch

from skeletail.core.training.command_line import model_arguments
from skeletail.core.training.run import RunState
from skeletail.core.training.settings import Settings
from skeletail.core.training.team import Team


def make_card(settings: Settings, state: RunState, credit: list[str], team: Team) -> dict[str, Any]:
    """This run's facts, added to those of the weights that it started from."""
    earlier, device = state.earlier, team.device
    hardware = f"{team.size * torch.get_num_threads()} CPU core(s)"
    if device.type != "cpu":
        hardware = torch.cuda.get_device_name(device) if device.type == "cuda" else device.type
    data = list(dict.fromkeys([*earlier.get("data", []), *credit]))
    restricted = any("research use only" in line.lower() for line in data)
    return {
        "data": data,
        "terms": "research use only" if restricted else "those of the data",
        "samples_seen": earlier.get("samples_seen", 0) + state.step * settings.hyper.batch,
        "core_minutes": round(earlier.get("core_minutes", 0) + state.core_seconds / 60, 1),
        "hardware": list(dict.fromkeys([*earlier.get("hardware", []), hardware])),
        "scores": {"validation": state.validation} if state.validation else {},
        "commands": [*earlier.get("commands", []), _command(settings, state.step)],
    }


def _command(settings: Settings, steps: int) -> str:
    """Names files without their folders, since weights get passed on."""
    words = ["skeletail", "train", *([settings.dataset.name] if settings.dataset else [])]
    words += ["-o", "RUN", *model_arguments(settings)]
    words += ["--steps", str(steps), "--seed", str(settings.seed)]
    return shlex.join(words + (["--init", "PREVIOUS"] if settings.init else []))
