"""`skeletail models`."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from skeletail.core.commands.options import JsonOption, print_json, print_table, warn

if TYPE_CHECKING:
    from skeletail.core.models.catalog import ModelInfo


def models(as_json: JsonOption = False) -> None:
    """List the trained models.

    They come with Skeletail and its plug-ins. --json adds their cards.
    """
    from skeletail.core.models.catalog import DEFAULT_MODEL

    shipped = usable_models()
    if as_json:
        print_json(
            [
                asdict(info) | {"path": str(info.path), "default": info.name == DEFAULT_MODEL}
                for info in shipped
            ]
        )
        return
    rows = [
        [
            info.name + (" (default)" if info.name == DEFAULT_MODEL else ""),
            info.summary,
            f"{info.min_points:,} to {info.max_points:,}",
            str(info.card.get("terms", "")),
        ]
        for info in shipped
    ]
    print_table("", ["Name", "What it is", "Points out", "Terms"], rows)


def usable_models() -> list["ModelInfo"]:
    """The trained models, without those of broken plug-ins."""
    from skeletail.core.models.catalog import shipped_models

    shipped = shipped_models()
    broken = _check_plugins({info.name for info in shipped})
    return [info for info in shipped if info.name not in broken]


def _check_plugins(trained: set[str]) -> set[str]:
    """Warn of each plug-in that is broken or untrained, and return the names of the broken."""
    from skeletail.core.models import plugins

    broken = set()
    for name in plugins.entries():
        from skeletail.core.models.registry import BUILT_IN, load_plugin  # imports torch

        if load_plugin(name) is None:
            broken |= {name} - BUILT_IN.keys()
        elif name not in trained and name not in plugins.faults:
            warn(f"the plug-in {name} has no weights; make some with: train --model {name}")
    for fault in plugins.faults.values():
        warn(fault)
    return broken
