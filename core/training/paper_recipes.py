"""The losses of the papers' networks: a skeleton term and a result term, and the latent WGAN."""

import torch
from torch import Tensor, nn
from torch.func import functional_call

from skeletail.core.models.base import Completer
from skeletail.core.models.fewpoint import FewPoint, FewPointConfig
from skeletail.core.models.folded import FoldedCompleter
from skeletail.core.models.sdt import SDT
from skeletail.core.ops.batched import chamfer
from skeletail.core.ops.matching import earth_mover
from skeletail.core.training.batches import Batch
from skeletail.core.training.settings import Hyperparameters

PRETRAINING, GAN_TRAINING, FINE_TUNING = "pre-training", "WGAN", "fine-tuning"
_PENALTY = 10


def fine_weight(hyper: Hyperparameters, done: float) -> float:
    """The papers let the skeleton settle first. Short runs cannot spare the time."""
    if hyper.schedule != "stepped":
        return 1.0
    return (0.01, 0.1, 0.5, 1.0)[min(int(20 * done), 3)]


def two_stage_losses(
    network: SDT | FoldedCompleter, batch: Batch, hyper: Hyperparameters, done: float
) -> dict[str, Tensor]:
    return _distances(network, network.grow(batch.scans, _slots(network)), batch, hyper, done)


def plain_losses(
    network: Completer, batch: Batch, hyper: Hyperparameters, done: float
) -> dict[str, Tensor]:
    """For any network, through its forward pass, with no more points than the loss can use."""
    fewest, most = network.point_range
    count = min(max(2 * hyper.loss_points, fewest), most)
    stages = network(batch.scans, count, exact=bool(batch.exact.all()))
    return _distances(network, (stages["skeleton"], stages["result"]), batch, hyper, done)


def fewpoint_phase(config: FewPointConfig, done: float) -> str:
    if not config.wgan:
        return ""
    if done < config.pretraining:
        return PRETRAINING
    return GAN_TRAINING if done < config.pretraining + config.gan_training else FINE_TUNING


def fewpoint_losses(
    network: FewPoint, batch: Batch, hyper: Hyperparameters, done: float
) -> dict[str, Tensor]:
    """Each phase's terms reach only the parts that it trains."""
    config = network.config
    phase = fewpoint_phase(config, done)
    if phase not in (PRETRAINING, GAN_TRAINING):
        return two_stage_losses(network, batch, hyper, 1.0 if phase else done)
    whole = network.thinned(batch.truth[:, : batch.scans.shape[1]])
    if phase == PRETRAINING:
        grown = network.decode(network.raw_code(whole), whole, _slots(network))
        return _distances(network, grown, batch, hyper, done / config.pretraining)
    # The codes are fixed, so the running statistics must be too.
    network.encoder.eval()
    with torch.no_grad():
        partial, real = network.raw_code(network.thinned(batch.scans)), network.raw_code(whole)
    network.encoder.train(network.training)
    assert network.critic is not None
    return wgan_losses(network.critic, network.generator(partial), real, config.adversarial)


def wgan_losses(critic: nn.Module, fake: Tensor, real: Tensor, weight: float) -> dict[str, Tensor]:
    """One step of both players on [B, C] codes. Only "critic" has a gradient for the critic."""
    between = real.lerp(fake.detach(), torch.rand_like(real[:, :1])).requires_grad_()
    (slope,) = torch.autograd.grad(critic(between).sum(), between, create_graph=True)
    penalty = (slope.norm(dim=1) - 1).square().mean()
    frozen = {name: tensor.detach() for name, tensor in critic.named_parameters()}
    return {
        "code": (fake - real).abs().mean(),
        "adversarial": -weight * functional_call(critic, frozen, fake).mean(),
        "critic": critic(fake.detach()).mean() - critic(real).mean() + _PENALTY * penalty,
    }


def _slots(network: SDT | FoldedCompleter) -> Tensor:
    return torch.randperm(network.ratio)[: network.config.trained_children or None]


def _distances(
    network: Completer,
    grown: tuple[Tensor, Tensor],
    batch: Batch,
    hyper: Hyperparameters,
    done: float,
) -> dict[str, Tensor]:
    (skeleton, children), count = grown, hyper.loss_points
    if isinstance(network, FoldedCompleter) and network.config.coarse_loss == "emd":
        coarse = earth_mover(skeleton, batch.truth, network.config.emd_points)
    else:
        coarse = chamfer(skeleton, batch.truth[:, : 2 * count], count)
    return {
        "skeleton": coarse,
        "result": fine_weight(hyper, done) * chamfer(children, batch.truth, count),
    }
