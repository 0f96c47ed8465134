"""The layers of PCN, the few-point network and SDT's ablations, against their plain formulas."""

from itertools import permutations

import pytest
import torch
import torch.nn.functional as F
from torch.utils.flop_counter import FlopCounterMode

from skeletail.core.layers import dense
from skeletail.core.layers.dense import Dense, Style
from skeletail.core.layers.edges import EdgeConvolution, EdgeExpansion
from skeletail.core.layers.external import ExternalAttention
from skeletail.core.layers.folding import Folding
from skeletail.core.layers.pointnet import BallFeatures
from skeletail.core.layers.skeleton_detail import OffsetAttention, Selection
from skeletail.core.ops.matching import earth_mover


@pytest.fixture(autouse=True)
def _seed_and_small_pieces(monkeypatch):
    torch.manual_seed(0)
    monkeypatch.setattr(dense, "_PIECE", 200)


@pytest.mark.parametrize("training", [True, False])
def test_dense_equals_linear_norm_and_activation_on_the_joined_vector(training):
    layer = Dense((9, 2, 3), 5, Style(norm=True, slope=0.2)).train(training)
    norm = layer.norm
    for tensor in (layer.bias, norm.weight, norm.bias, norm.running_mean, norm.running_var):
        tensor.data.uniform_(0.5, 2)
    parts = torch.randn(2, 1, 1, 9), torch.randn(2, 7, 1, 2), torch.randn(4, 3)
    joined = torch.cat([part.expand(2, 7, 4, -1) for part in parts], -1).flatten(0, 2)
    wanted = F.leaky_relu(norm(F.linear(joined, layer.weight, layer.bias)), 0.2)
    assert torch.allclose(layer(*parts).flatten(0, 2), wanted, atol=1e-5)


def test_each_child_is_folded_from_its_own_parent_and_place_on_the_grid():
    folding = Folding(5, 3, (8, 8), Style(), 16, 0.05).eval()
    code, parents = torch.randn(1, 5), torch.randn(1, 30, 3)
    found = folding(code, parents, torch.tensor([0, 7]))
    for child, place in enumerate([[-0.05, -0.05], [-0.05 / 3, 0.05]]):
        wanted = folding.layers(code[0], parents[0, 21], torch.tensor(place))
        assert torch.allclose(found[0, 21, child], wanted, atol=1e-5)


@pytest.mark.parametrize("training", [True, False])
def test_external_attention_normalises_over_points_and_then_over_slots(training):
    layer, features, points = (
        ExternalAttention(8).train(training),
        torch.randn(30, 8),
        torch.rand(30, 3),
    )
    heads = layer.key(torch.cat([features, points], 1)).view(30, 4, 2)
    weights = layer.slots(heads).softmax(0)
    wanted = layer.out(layer.values(weights / weights.sum(2, keepdim=True)).flatten(1))
    assert torch.allclose(layer(features[None], points[None])[0], wanted, atol=1e-5)


def test_ball_features_see_only_the_points_within_the_radius():
    layer, points = BallFeatures(3, (8,), Style(), 40, 0.4).eval(), torch.rand(40, 3)
    for centre, found in zip(points, layer(*[points[None]] * 3)[0], strict=True):
        ball = points[(points - centre).norm(dim=1) <= 0.4]
        wanted = layer.layers(torch.cat([(ball - centre) / 0.4, ball], 1)).amax(0)
        assert torch.allclose(found, wanted, atol=1e-5)


def test_edge_convolution_equals_a_layer_on_each_edge():
    layer, features = EdgeConvolution(6, 4, 5), torch.randn(30, 6)
    other = features[torch.cdist(features, features).topk(5, largest=False).indices]
    own = features[:, None].expand_as(other)
    wanted = layer.edge(torch.cat([own, other - own], -1)).relu().amax(1)
    assert torch.allclose(layer(features[None])[0], wanted, atol=1e-5)


def test_expansion_in_pieces_equals_expansion_at_once():
    layer, features, slots = EdgeExpansion(6, 4, 5, 3), torch.randn(2, 30, 6), torch.arange(5)
    assert torch.allclose(layer(features, slots), layer.eval()(features, slots), atol=1e-5)


def test_emd_is_the_best_of_all_pairings_and_pulls_each_point_to_its_partner():
    points, truth = torch.rand(1, 6, 3, requires_grad=True), torch.rand(1, 6, 3)
    ways = min(
        (points.detach() - truth[:, list(order)] for order in permutations(range(6))),
        key=lambda ways: ways.norm(dim=-1).sum(),
    )
    loss = earth_mover(points, truth, 100)
    loss.backward()
    assert loss.item() == pytest.approx(ways.norm(dim=-1).mean().item())
    assert torch.allclose(points.grad, F.normalize(ways, dim=-1) / 6, atol=1e-5)


def test_the_scorer_learns_which_queries_need_attention():
    layer, recorded = OffsetAttention("self", 16, Selection(0.25)), []
    layer.scorer.register_forward_hook(lambda module, inputs, scores: recorded.append(scores))
    # Every update is 1, so that only the choice of queries can lower the loss.
    torch.nn.init.zeros_(layer.update[1].weight)
    torch.nn.init.ones_(layer.update[1].bias)
    optimiser = torch.optim.Adam(layer.scorer.parameters(), 0.01)
    # A quarter of the queries carry a mark, and only their features should change.
    marked = torch.arange(64) % 4 == 0
    for _ in range(150):
        features = torch.randn(4, 64, 16)
        features[..., 0] = 2 * marked - 1.0
        change = layer(features, torch.rand(4, 64, 3), None) - features
        optimiser.zero_grad()
        (change - marked[:, None].float()).square().mean().backward()
        optimiser.step()
    first, last = (marked[each.topk(16, 1).indices].float().mean() for each in recorded[::149])
    assert first < 0.6 and last > 0.95


def test_selection_saves_operations_and_memory():
    features, points = torch.randn(1, 1024, 32), torch.rand(1, 1024, 3)

    def costs(share):
        layer, kept = OffsetAttention("self", 32, Selection(share)), {}

        def keep(tensor):
            kept[tensor.untyped_storage().data_ptr()] = tensor.untyped_storage().nbytes()
            return tensor

        with torch.autograd.graph.saved_tensors_hooks(keep, lambda tensor: tensor):
            held = layer(features, points, None)
        with FlopCounterMode(display=False) as counter:
            layer.eval()(held, points, None)
        return counter.get_total_flops(), sum(kept.values())

    (all_work, all_memory), (work, memory) = costs(1.0), costs(0.25)
    assert work < 0.35 * all_work and memory < 0.8 * all_memory
