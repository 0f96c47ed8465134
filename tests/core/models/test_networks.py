"""One suite over every registered architecture and preset."""

import dataclasses

import pytest
import torch

from skeletail.core.data.corpus import Corpus
from skeletail.core.models.base import Completer
from skeletail.core.models.registry import BUILT_IN as ARCHITECTURES
from skeletail.core.ops import batched
from skeletail.core.training.batches import Batches
from skeletail.core.training.optimiser import Optimiser
from skeletail.core.training.plan import preset_settings
from skeletail.core.training.recipes import RECIPES

EVERY = [(name, preset) for name, kind in ARCHITECTURES.items() for preset in kind.presets]
COMPLETERS = [case for case in EVERY if issubclass(ARCHITECTURES[case[0]], Completer)]


FEW_POINTS = {"input_points": 256, "skeleton_points": 128, "output_points": 1024}


def build(name, preset, **changes):
    torch.manual_seed(0)
    return ARCHITECTURES[name](dataclasses.replace(ARCHITECTURES[name].presets[preset], **changes))


def lesson(name, preset, size):
    settings = preset_settings(name, preset).overridden({"sparse": 0})
    batch = Batches(Corpus(None, 2, 0), settings, range(size))[0]
    return settings.hyper, batch._replace(exact=torch.zeros(size, dtype=torch.bool))


@pytest.mark.parametrize(("name", "preset"), COMPLETERS)
@torch.no_grad()
def test_any_number_of_points_in_any_order_gives_the_count_asked_for(name, preset):
    network = build(name, preset).eval()
    few, many = torch.rand(1, 16, 3) - 0.5, torch.rand(1, 5000, 3) - 0.5
    stages = network(few, 16384)
    assert stages["result"].shape == (1, 16384, 3)
    assert stages["result"].isfinite().all()
    assert stages["skeleton"].shape[1] >= 128
    first, second = (network(scan, 2048)["result"] for scan in (many, many.flip(1)))
    assert first.shape == (1, 2048, 3)
    assert torch.equal(first, second)


@pytest.mark.parametrize(("name", "preset"), EVERY)
def test_every_parameter_gets_a_gradient(name, preset):
    # Fewer points leave the layers as they are.
    network = build(name, preset, **(FEW_POINTS if preset == "paper" else {}))
    (hyper, batch), recipe = lesson(name, preset, 2 if name == "fewpoint" else 1), RECIPES[name]
    phases = {recipe.phase(network.config, done / 100): done / 100 for done in range(101)}
    for done in phases.values():
        sum(recipe.losses(network, batch, hyper, done).values()).backward()
    idle = [n for n, w in network.named_parameters() if w.grad is None or not w.grad.any()]
    # A constant that is added to every score cancels in the critic's loss.
    assert [
        name for name in idle if not (name.startswith("critic") and name.endswith("bias"))
    ] == []


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_a_compact_network_learns_one_batch(name):
    network, (hyper, batch) = build(name, "compact"), lesson(name, "compact", 2)
    optimiser, history = Optimiser(network, hyper), []
    for _ in range(20):
        torch.manual_seed(0)
        loss = sum(RECIPES[name].losses(network, batch, hyper, 1.0).values())
        loss.backward()
        assert optimiser.step(1e-3)
        history.append(loss.item())
    assert history[-1] < 0.8 * history[0]


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_the_path_for_gpus_gives_the_same_losses(name, monkeypatch):
    network, (hyper, batch) = build(name, "compact"), lesson(name, "compact", 2)
    losses = []
    for fast in (True, False):
        monkeypatch.setattr(
            batched, "_has_fast_path", lambda p, fast=fast: fast and p.shape[-1] == 3
        )
        torch.manual_seed(0)
        losses.append(sum(RECIPES[name].losses(network, batch, hyper, 1.0).values()).item())
    assert losses[0] == pytest.approx(losses[1], rel=0.02)


def test_paper_presets_have_the_sizes_of_the_released_code_but_for_the_stated_changes():
    def size(name, *parts):
        with torch.device("meta"):
            network = build(name, "paper")
        return sum(w.numel() for part in parts for w in network.get_submodule(part).parameters())

    assert size("pcn", "") == 6_864_387
    # The release leaves out two attention layers and ties the keys to the queries.
    assert size("sdt", "") == pytest.approx(15_121_801, rel=0.015)
    assert size("fewpoint", "generator") == 7_280_640
    # Less LayerNorm, and two biases in each attention layer; plus coordinates for folding.
    assert size("fewpoint", "critic") == 349_649 - 2_560 - 2 * 64
    assert size("fewpoint", "encoder", "skeleton", "local", "folding") == (
        47_618_131 - 22_020_096 - 2 * (64 + 2 * 128 + 2 * 512) + 3 * 512
    )


@pytest.mark.parametrize(
    "change",
    [
        {"encoder_attention": False, "self_attention": False},
        {"cross_attention": False, "global_attention": False},
        {"selection": 0.5},
        {"selection": 0.25, "selector": "farthest", "skeleton_points": 512},
        {"reconstruction": "pointnet"},
        {"reconstruction": "pointnet++"},
        {"reconstruction": "pointnet++skips"},
        {"reconstruction": "dgcnn"},
        {"input_points": 1800, "output_points": 2048},
    ],
)
def test_sdt_runs_and_learns_with_each_switch(change):
    network = build("sdt", "compact", **change)
    stages = network(torch.rand(2, 300, 3), 2048)
    assert stages["result"].shape == (2, 2048, 3)
    sum(stage.square().mean() for stage in stages.values()).backward()
    assert [n for n, w in network.named_parameters() if w.grad is None or not w.grad.any()] == []
