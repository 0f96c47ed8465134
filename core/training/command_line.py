"""The `skeletail train` arguments that give a run's settings."""

from collections.abc import Mapping
from typing import Any

from skeletail.core.models.registry import architecture
from skeletail.core.training.plan import preset_settings, tuned
from skeletail.core.training.settings import Settings


def as_text(value: Any) -> str:
    """A setting's value as `--set` takes it."""
    if isinstance(value, bool):
        return str(value).lower()
    return ",".join(map(str, value)) if isinstance(value, tuple) else str(value)


def assignments(values: Mapping[str, Any]) -> list[str]:
    words: list[str] = []
    for name, value in values.items():
        words += ["--up", value] if name == "up" else ["--set", f"{name}={as_text(value)}"]
    return words


def model_arguments(settings: Settings) -> list[str]:
    """The architecture, its nearest preset, and whatever differs from that."""
    changes = {}
    for preset in architecture(settings.architecture).presets:
        plain = preset_settings(settings.architecture, preset)
        usual = tuned(plain, settings.dataset, settings.init).values()
        changes[preset] = {
            name: value for name, value in settings.values().items() if value != usual[name]
        }
    preset = min(changes, key=lambda name: len(changes[name]))
    return ["--model", settings.architecture, "--preset", preset, *assignments(changes[preset])]
