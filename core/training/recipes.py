"""How each architecture is trained: its losses, its hyperparameters and its validation."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from torch import Tensor

from skeletail.core.limits import DEFAULT_POINTS
from skeletail.core.metrics import score
from skeletail.core.models.base import Completer
from skeletail.core.models.registry import ARCHITECTURES
from skeletail.core.training import patch_recipe, placer_recipe
from skeletail.core.training.batches import Batch
from skeletail.core.training.paper_recipes import (
    fewpoint_losses,
    fewpoint_phase,
    plain_losses,
    two_stage_losses,
)
from skeletail.core.training.settings import PUBLISHED, Hyperparameters


def completion_scores(network: Completer, batch: Batch) -> dict[str, float]:
    count = min(DEFAULT_POINTS, network.point_range[1])
    result = network(batch.scans, count)["result"][0].cpu().numpy()
    scores = score(result, batch.truth[0].cpu().numpy())
    return {"cd_l1": 1000 * scores.cd_l1, "f_score": scores.f_score}


@dataclass(frozen=True)
class Recipe:
    """
    Attributes:
        losses: weighted terms by name, from the network, a batch, the hyperparameters and the
            share of the run that is done. Their sum is minimised.
        presets: hyperparameters for the presets that do not take the defaults.
        validate: scores by name for a batch of one.
        phase: the name of the phase that training is in, from the architecture's config and the
            share of the run that is done; empty if there is only one.
    """

    losses: Callable[[Any, Batch, Hyperparameters, float], dict[str, Tensor]]
    presets: dict[str, Hyperparameters] = field(default_factory=dict)
    validate: Callable[[Any, Batch], dict[str, float]] = completion_scores
    phase: Callable[[Any, float], str] = lambda config, done: ""


_FOLDED = {
    "compact": Hyperparameters(
        batch=24, rate=6e-3, truth_points=4096, loss_points=512, misplaced=0.1
    ),
    "paper": PUBLISHED,
}

_BUILT_IN = {
    "sdt-plus": Recipe(
        patch_recipe.losses,
        {
            "compact": Hyperparameters(batch=16, rate=3e-3),
            "large": Hyperparameters(batch=64, rate=1e-3, truth_points=16384, loss_points=4096),
        },
    ),
    "sdt": Recipe(two_stage_losses, {"paper": PUBLISHED}),
    "fewpoint": Recipe(fewpoint_losses, _FOLDED, phase=fewpoint_phase),
    "pcn": Recipe(two_stage_losses, _FOLDED),
    "pcn+sdt": Recipe(two_stage_losses, _FOLDED),
    "placer": Recipe(
        placer_recipe.losses,
        {"compact": Hyperparameters(batch=24, rate=2e-3, clip=2.0, truth_points=1, misplaced=0)},
        placer_recipe.validate,
    ),
}


class _Recipes(dict[str, Recipe]):
    def __missing__(self, name: str) -> Recipe:
        """A plug-in's own `recipe`, or else Chamfer distance on its skeleton and result."""
        return getattr(ARCHITECTURES[name], "recipe", Recipe(plain_losses))


RECIPES = _Recipes(_BUILT_IN)
