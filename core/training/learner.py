"""The networks of a run: the model, and the placer that it may carry."""

from contextlib import nullcontext
from copy import deepcopy
from dataclasses import asdict, replace
from typing import Any

import torch
from torch import Tensor, nn

from skeletail.core.errors import SkeletailError
from skeletail.core.models.config import updated
from skeletail.core.models.placer import Placer
from skeletail.core.models.registry import architecture
from skeletail.core.models.weights import load_model
from skeletail.core.placement.search import shipped_placer
from skeletail.core.training.batches import Batch
from skeletail.core.training.optimiser import Optimiser, learning_rate
from skeletail.core.training.precision import MixedPrecision, is_mixed
from skeletail.core.training.recipes import RECIPES
from skeletail.core.training.run import Parts
from skeletail.core.training.settings import FINE_TUNING_RATE, Settings

_PLACING = replace(RECIPES["placer"].presets["compact"], rate=FINE_TUNING_RATE)
_FIRST_SETTLING_STEP = 32


class Learner:
    """
    Attributes:
        placer: the model's own, which learns beside it if the settings say so.
        settled: a copy of that on the CPU, renewed ever more seldom. Batches are made ahead of
            their step, so it is this one whose errors of frame they show.
    """

    def __init__(self, settings: Settings, device: torch.device) -> None:
        self.settings, self.device = settings, device
        self.recipe = RECIPES[settings.architecture]
        torch.manual_seed(settings.seed)
        self.network = architecture(settings.architecture)(settings.config).to(device)
        self.optimisers = {"optimiser": Optimiser(self.network, settings.hyper)}
        self.placer: Placer | None = None
        self.settled: Placer | None = None
        self._is_mixed = is_mixed(settings.hyper.precision, device)

    @property
    def parameters(self) -> list[nn.Parameter]:
        return [weight for each in self.optimisers.values() for weight in each.parameters]

    @property
    def statistics(self) -> list[Tensor]:
        """The running means and variances of batch normalisation."""
        return [tensor for name, tensor in self.network.named_buffers() if "running_" in name]

    @property
    def placer_config(self) -> dict[str, Any] | None:
        return asdict(self.placer.config) if self.placer else None

    def start(self) -> dict[str, Any]:
        """Take on any starting weights, and return their card."""
        start = load_model(self.settings.init, "cpu") if self.settings.init else None
        if start and start.placer:
            self._carry(start.placer)
        elif self.settings.hyper.own_placer:
            self._carry(shipped_placer())
        if start is None:
            return {}
        try:
            self.network.load_state_dict(start.network.state_dict())
        except RuntimeError as error:
            raise SkeletailError(f"{start.info.path}: does not fit these settings") from error
        return start.info.card

    def parts(self) -> Parts:
        networks = {name: network.state_dict() for name, network in self._networks().items()}
        return networks | {name: each.state() for name, each in self.optimisers.items()}

    def restore(self, parts: Parts, placer_config: dict[str, Any] | None) -> None:
        if placer_config is not None:
            self._carry(Placer(updated(Placer.presets["compact"], placer_config)))
        for name, network in self._networks().items():
            network.load_state_dict(parts[name])
        for name, optimiser in self.optimisers.items():
            optimiser.restore(parts.get(name, {}))

    def is_finite(self) -> bool:
        return all(tensor.isfinite().all() for tensor in (*self.parameters, *self.statistics))

    def backward(self, batch: Batch, done: float) -> dict[str, Tensor]:
        """Find the gradients, and return the loss terms."""
        with MixedPrecision() if self._is_mixed else nullcontext():
            losses = self.recipe.losses(self.network, batch, self.settings.hyper, done)
        if self.settings.hyper.own_placer:
            terms = RECIPES["placer"].losses(self.placer, batch.in_true_frame(), _PLACING, done)
            losses["placer"] = torch.stack(list(terms.values())).sum()
        torch.stack(list(losses.values())).sum().backward()
        return losses

    def step(self, step: int, done: float) -> bool:
        """Apply the gradients; false if they are not finite."""
        return all(
            optimiser.step(learning_rate(hyper, step, done))
            for optimiser, hyper in zip(
                self.optimisers.values(), (self.settings.hyper, _PLACING), strict=False
            )
        )

    def settle(self, step: int) -> bool:
        """Renew `settled` at each power of two, and say whether this was one."""
        is_due = step >= _FIRST_SETTLING_STEP and step.bit_count() == 1
        if is_due and self.placer and self.settings.hyper.own_placer:
            self.settled = frozen(self.placer)
            return True
        return False

    def _carry(self, placer: Placer) -> None:
        self.placer, self.settled = deepcopy(placer).to(self.device), frozen(placer)
        if self.settings.hyper.own_placer:
            self.placer.requires_grad_(True).train()
            self.optimisers["placer_optimiser"] = Optimiser(self.placer, _PLACING)

    def _networks(self) -> dict[str, nn.Module]:
        networks = {"network": self.network, "placer": self.placer, "settled": self.settled}
        return {name: network for name, network in networks.items() if network}


def frozen(placer: Placer) -> Placer:
    return deepcopy(placer).cpu().requires_grad_(False).eval()
