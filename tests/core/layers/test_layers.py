"""Layers that save work, against the plain formulas that they stand for."""

import pytest
import torch

from skeletail.core.layers.attention import Recorder
from skeletail.core.layers.edges import DenseEdgeBlock, EdgeExpansion
from skeletail.core.layers.skeleton_detail import OffsetAttention, PositionalTerm, Selection
from skeletail.core.layers.spatial import Mirror, SpatialAttention
from skeletail.core.layers.survey import survey
from skeletail.core.layers.unet import interpolate


@pytest.fixture(autouse=True)
def _seed():
    torch.manual_seed(0)


def edges(features, k):
    """Own and neighbour features, [N, k, C] each."""
    near = torch.cdist(features, features).topk(k, largest=False).indices
    return features[:, None].expand(-1, k, -1), features[near]


def test_dense_edge_block_equals_layers_on_joined_edge_vectors():
    block, features = DenseEdgeBlock(6, 4, 5), torch.randn(30, 6)
    own, other = edges(features, 5)
    grown = torch.cat([own, block.first(torch.cat([own, other - own], -1)).relu()], -1)
    grown = torch.cat([grown, block.second(grown).relu()], -1)
    grown = torch.cat([grown, block.third(grown)], -1)
    assert torch.allclose(block(features[None])[0], grown.amax(1).relu(), atol=1e-5)


def test_expansion_equals_layers_on_joined_edge_vectors():
    expansion, features = EdgeExpansion(6, 4, 5, 3), torch.randn(30, 6)
    joined = torch.cat(edges(features, 3), -1)
    children = expansion.split(torch.cat([joined, expansion.edge(joined)], -1).relu()).relu()
    wanted = expansion.mix(children.unflatten(-1, (5, 4))).amax(1)
    slots = torch.tensor([3, 0])
    assert torch.allclose(expansion(features[None], slots)[0], wanted[:, slots], atol=1e-5)


def test_interpolation_weighs_the_three_nearest_by_inverse_distance():
    points = torch.tensor([[[1.0, 0, 0], [0, 2, 0], [0, 0, 4], [9, 9, 9]]])
    features = torch.tensor([[[7.0], [14], [28], [1000]]])
    assert interpolate(features, points, torch.zeros(1, 1, 3)).item() == pytest.approx(12)


def test_cross_attention_follows_equations_9_and_10():
    layer = OffsetAttention("cross", 12, Selection(), PositionalTerm(2.0)).eval()
    torch.nn.init.normal_(layer.position.sine)
    torch.nn.init.normal_(layer.position.cosine)
    coarse, detail, p, q = (
        torch.randn(7, 12),
        torch.randn(20, 12),
        torch.rand(7, 3),
        torch.rand(20, 3),
    )
    angles = ((p[:, None] - q)[..., None] * torch.tensor([2.0, 4, 8])).flatten(-2)
    position = angles.sin() @ layer.position.sine + angles.cos() @ layer.position.cosine
    weights = (layer.query(coarse) @ layer.key(detail).T / 3**0.5 + position).softmax(1)
    wanted = coarse + layer.update(coarse - weights @ layer.value(detail))

    recorder = Recorder()
    found = layer(coarse[None], p[None], recorder, (detail[None], q[None]))[0]
    assert torch.allclose(found, wanted, atol=1e-5)
    assert recorder.traces["cross"].row(3)[0] == pytest.approx(
        weights[3].detach().numpy(), abs=1e-5
    )


@pytest.mark.parametrize("selector", ["learned", "farthest"])
def test_selective_attention_updates_only_its_share_of_queries(selector):
    layer, recorder = OffsetAttention("self", 32, Selection(0.25, selector)), Recorder()
    features = torch.randn(1, 40, 32)
    updated = layer(features, torch.rand(1, 40, 3), recorder)
    changed = (updated != features).any(-1)[0].nonzero().flatten().tolist()
    assert changed == sorted(recorder.traces["self"].selected.tolist())
    assert len(changed) == 10
    updated.square().sum().backward()
    assert layer.scorer is None or layer.scorer[0].weight.grad.abs().sum() > 0


def test_spatial_attention_subtracts_squared_distance_to_keys_or_their_mirror_images():
    layer, recorder = SpatialAttention("cross", 32, 2), Recorder()
    tokens, sources, p, q = (
        torch.randn(5, 32),
        torch.randn(9, 32),
        torch.rand(5, 3),
        torch.rand(9, 3),
    )
    mirror = Mirror(torch.tensor([[[0.0, 0, 1]]]), torch.tensor([[[0.5]]]))
    found = layer(tokens[None], p[None], mirror, recorder, (sources[None], q[None]))[0]

    keys, values = layer.key_value(sources).view(9, 2, 2, 12).unbind(1)
    queries, heads = layer.query(layer.norm(tokens)).view(5, 2, 12), []
    for head, seen in enumerate([q, torch.cat([q[:, :2], 1 - q[:, 2:]], 1)]):
        bias = (3 * layer.sharpness[head]).exp() * torch.cdist(p, seen).square()
        weights = (queries[:, head] @ keys[:, head].T / 12**0.5 - bias).softmax(1)
        assert recorder.traces["cross"].row(2)[head] == pytest.approx(weights[2].detach(), abs=1e-4)
        reach = weights @ seen.square().sum(1, keepdim=True)
        heads += [weights @ values[:, head], 6 * (weights @ seen - p), 6 * reach]
    assert torch.allclose(found, tokens + layer.out(torch.cat(heads, 1)), atol=1e-4)


def test_a_survey_finds_the_normal_of_a_tilted_plane():
    axes = torch.linalg.qr(torch.randn(3, 3))[0]
    normals = survey((torch.rand(500, 2) @ axes[:2])[None], 200, 50).normals()[0]
    assert torch.allclose(normals, torch.outer(axes[2], axes[2]), atol=0.06)
