"""Muon for a network's hidden matrices, and Adam for everything else."""

from collections import defaultdict

import torch
from torch import Tensor, nn

from skeletail.core.training.settings import Hyperparameters

_WARM_UP_STEPS = 60
_MOMENTUM = 0.95


def learning_rate(hyper: Hyperparameters, step: int, done: float) -> float:
    if hyper.schedule == "stepped":
        return hyper.rate * 0.7 ** int(5 * done)
    return hyper.rate * min((step + 1) / _WARM_UP_STEPS, 1) * (1 - done)


def orthogonalise(matrices: Tensor) -> Tensor:
    """[n, rows, columns] with every singular value moved near 1, by Newton-Schulz steps.

    torch's own Muon does this in bfloat16, which is several times slower on most CPUs.
    """
    tall = matrices.shape[1] > matrices.shape[2]
    x = matrices.mT if tall else matrices
    x = x / (x.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(
            x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445
        )
    return x.mT if tall else x


class Optimiser:
    def __init__(self, network: nn.Module, hyper: Hyperparameters) -> None:
        self.clip, self.parameters = hyper.clip, list(network.parameters())
        by_shape: dict[torch.Size, list[Tensor]] = defaultdict(list)
        others: list[Tensor] = []
        for weight in self.parameters:
            hidden = weight.ndim == 2 and 32 <= min(weight.shape) <= 256
            (by_shape[weight.shape] if hidden and hyper.optimiser == "muon" else others).append(
                weight
            )
        self.groups = list(by_shape.values())
        self.momenta = [torch.zeros_like(torch.stack(group).detach()) for group in self.groups]
        betas = (0.9, 0.98) if hyper.optimiser == "muon" else (0.9, 0.999)
        self.adam = torch.optim.Adam(others, betas=betas, fused=True)

    @torch.no_grad()
    def step(self, rate: float) -> bool:
        """Apply and clear the gradients. Does nothing, and says so, if they are not finite.

        A parameter without a gradient stays exactly as it is, and so does its momentum.
        """
        if not nn.utils.clip_grad_norm_(self.parameters, self.clip).isfinite():
            return False
        self.adam.param_groups[0]["lr"] = rate
        self.adam.step()
        for group, momentum in zip(self.groups, self.momenta, strict=True):
            moving = [
                (weight, weight.grad.lerp_(own.lerp_(weight.grad, 1 - _MOMENTUM), _MOMENTUM))
                for weight, own in zip(group, momentum, strict=True)
                if weight.grad is not None
            ]
            if not moving:
                continue
            updates = orthogonalise(torch.stack([direction for _, direction in moving]))
            # This scale makes an update about as large as Adam's, so they share one rate.
            scaled = rate * 0.2 * max(momentum.shape[1:]) ** 0.5
            for (weight, _), update in zip(moving, updates, strict=True):
                weight.mul_(1 - 0.03 * rate).sub_(update, alpha=scaled)
        for weight in self.parameters:
            weight.grad = None
        return True

    def state(self) -> dict[str, Tensor]:
        tensors = {f"muon.{index}": momentum for index, momentum in enumerate(self.momenta)}
        for index, entry in self.adam.state_dict()["state"].items():
            tensors |= {f"adam.{index}.{name}": tensor for name, tensor in entry.items()}
        return tensors

    def restore(self, tensors: dict[str, Tensor]) -> None:
        adam: dict[int, dict[str, Tensor]] = defaultdict(dict)
        for key, tensor in tensors.items():
            owner, index, *name = key.split(".")
            if owner == "muon":
                self.momenta[int(index)].copy_(tensor)
            else:
                adam[int(index)][name[0]] = tensor
        self.adam.load_state_dict(self.adam.state_dict() | {"state": dict(adam)})
