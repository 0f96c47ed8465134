"""The few-point network's three phases, and the optimiser's part in them."""

import pytest
import torch
from torch import nn

from skeletail.core.data.corpus import Corpus
from skeletail.core.layers.attention import Recorder
from skeletail.core.models.fewpoint import FewPoint
from skeletail.core.models.weights import save_weights
from skeletail.core.training.batches import Batches
from skeletail.core.training.optimiser import Optimiser
from skeletail.core.training.paper_recipes import wgan_losses
from skeletail.core.training.plan import plan
from skeletail.core.training.recipes import RECIPES

RECIPE = RECIPES["fewpoint"]
SMALL = {"skeleton_widths": "32", "skeleton_points": 128, "misplaced": 0}
SHARES = {"pretraining": 0.2, "gan_training": 0.3}


def lesson(**values):
    torch.manual_seed(0)
    settings = plan(model="fewpoint", values=SMALL | SHARES | values)
    return (
        FewPoint(settings.config),
        settings.hyper,
        Batches(Corpus(None, 1, 0), settings, range(3))[0],
    )


def test_each_phase_moves_its_own_parts_and_leaves_the_rest_exactly_as_they_are():
    network, hyper, batch = lesson()
    optimiser, decoder = Optimiser(network, hyper), {"skeleton", "local", "folding"}
    for done, phase, parts in [
        (0.1, "pre-training", {"encoder", *decoder}),
        (0.2, "WGAN", {"generator", "critic"}),
        (0.5, "fine-tuning", {"encoder", "generator", *decoder}),
    ]:
        before = {name: tensor.clone() for name, tensor in network.state_dict().items()}
        sum(RECIPE.losses(network, batch, hyper, done).values()).backward()
        assert optimiser.step(1e-3)
        moved = [name for name, new in network.state_dict().items() if not new.equal(before[name])]
        assert {name.split(".")[0] for name in moved} == parts
        assert RECIPE.phase(network.config, done) == phase
        assert all(module.training for module in network.modules())


def test_wgan_terms_follow_their_formulas_and_reach_only_their_own_player():
    critic = nn.Sequential(nn.Linear(2, 1, bias=False), nn.Flatten(0))
    critic[0].weight.data = torch.tensor([[3.0, 4.0]])
    fake, real = torch.tensor([[1.0, 0.0]], requires_grad=True), torch.tensor([[0.0, 2.0]])
    losses = wgan_losses(critic, fake, real, 0.1)
    # The critic gives 3 and 8, and its slope is 5 everywhere.
    wanted = {"code": 1.5, "adversarial": -0.3, "critic": 3 - 8 + 10 * (5 - 1) ** 2}
    assert {name: term.item() for name, term in losses.items()} == pytest.approx(wanted)
    sum(losses.values()).backward()
    assert fake.grad[0].tolist() == pytest.approx([0.5 - 0.3, -0.5 - 0.4])
    assert critic[0].weight.grad[0].tolist() == pytest.approx([1 + 80 * 0.6, -2 + 80 * 0.8])


def test_a_run_from_trained_weights_only_fine_tunes(tmp_path):
    save_weights(lesson()[0], {}, tmp_path / "first.safetensors")
    later = plan(init=str(tmp_path / "first.safetensors"))
    assert RECIPE.phase(later.config, 0.0) == "fine-tuning"


@pytest.mark.parametrize(
    ("switch", "part"),
    [("wgan", "generator"), ("transformer", "encoder.attention"), ("local_features", "local")],
)
def test_each_module_can_be_left_out(switch, part):
    network, hyper, batch = lesson(**{switch: "off"}, coarse_loss="emd")
    assert not any(name.startswith(part) for name in network.state_dict())
    sum(RECIPE.losses(network, batch, hyper, 0.9).values()).backward()
    assert network.encoder.fusion.weight.grad.any()


@torch.no_grad()
def test_the_trace_holds_the_last_attention_layers_softmax_over_input_points():
    network, _, batch = lesson()
    layer, recorder, keys = network.eval().encoder.attention.high.second, Recorder(), []
    layer.key.register_forward_hook(lambda module, inputs, output: keys.append(output[0]))
    network(batch.scans[:1], 1024, recorder=recorder)
    (trace,) = recorder.traces.values()
    wanted = layer.slots(keys[0].unflatten(1, (4, -1))).softmax(0)[:, :, 5].T
    assert recorder.traces["encoder"].row(5) == pytest.approx(wanted.numpy(), abs=1e-5)
    assert torch.cdist(trace.key_points[0], batch.scans[0]).amin(1).max() < 1e-3
