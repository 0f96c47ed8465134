"""From what a person asks for to the settings of a new or a resumed run."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from skeletail.core.data.archives import is_packed
from skeletail.core.data.simulate import ScanMix
from skeletail.core.errors import SkeletailError
from skeletail.core.models.catalog import DEFAULT_MODEL, describe
from skeletail.core.models.registry import architecture
from skeletail.core.training.recipes import RECIPES
from skeletail.core.training.settings import FINE_TUNING_RATE, Hyperparameters, Settings


def preset_settings(model: str, preset: str) -> Settings:
    presets = architecture(model).presets
    if preset not in presets:
        raise SkeletailError(f"{model} has no preset {preset!r}; try {', '.join(presets)}")
    hyper = RECIPES[model].presets.get(preset, Hyperparameters())
    return Settings(model, presets[preset], hyper, ScanMix())


def plan(
    dataset: Path | None = None,
    model: str | None = None,
    preset: str | None = None,
    values: Mapping[str, Any] | None = None,
    init: str | None = None,
    seed: int | None = None,
    *,
    stored: Settings | None = None,
) -> Settings:
    """What is left out comes from the `stored` run, else from `init`, else from the defaults."""
    if stored is not None:
        return _resumed(stored, dataset, model, preset, values or {}, init, seed)
    start = describe(init) if init else None
    model = model or (start.architecture if start else DEFAULT_MODEL)
    settings = preset_settings(model, preset or "compact")
    if start and start.architecture != model:
        raise SkeletailError(f"{start.path}: holds {start.architecture} weights, not {model}")
    if start and not preset:
        settings = settings.overridden(start.config)
    settings = tuned(settings, dataset, init).overridden(values or {})
    if settings.hyper.own_placer and model == "placer":
        raise SkeletailError("own_placer is for a model that completes, not for a placer")
    return replace(settings, dataset=dataset, init=init, seed=seed or 0)


def tuned(preset: Settings, dataset: Path | None, init: str | None) -> Settings:
    """A preset, with the defaults that depend on the data and on the starting weights."""
    is_own = dataset is not None and not is_packed(dataset)
    hyper = replace(
        preset.hyper,
        rate=min(preset.hyper.rate, FINE_TUNING_RATE) if init else preset.hyper.rate,
        own_placer=is_own and preset.architecture != "placer",
    )
    return replace(preset, hyper=hyper)


def _resumed(
    stored: Settings,
    dataset: Path | None,
    model: str | None,
    preset: str | None,
    values: Mapping[str, Any],
    init: str | None,
    seed: int | None,
) -> Settings:
    asked = stored
    if preset:
        asked = asked.overridden(vars(preset_settings(stored.architecture, preset).config))
    wanted = asked.overridden(values).values() | {"model": model, "init": init, "seed": seed}
    held = stored.values() | {
        "model": stored.architecture,
        "init": stored.init,
        "seed": stored.seed,
    }
    for name, value in wanted.items():
        if value is not None and value != held[name]:
            raise SkeletailError(f"the run has {name} {held[name]}, and cannot resume with {value}")
    # The data may have moved; the loop checks that they are the same.
    return replace(stored, dataset=dataset or stored.dataset)
