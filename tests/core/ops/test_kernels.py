"""The Triton kernels against their naive twins: on a GPU, or else in Triton's interpreter."""

import pytest
import torch

from skeletail.core.ops import batched, naive

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
pytest.importorskip("triton")

from skeletail.core.ops import kernels  # noqa: E402


def cloud(*shape):
    return torch.rand(*shape, 3, generator=torch.manual_seed(sum(shape))).to(DEVICE)


@pytest.mark.parametrize(
    ("m", "n", "k"), [(1, 1, 1), (16, 128, 1), (37, 300, 1), (20, 129, 5), (3, 7, 7)]
)
def test_neighbours_match_the_naive_twin(m, n, k):
    queries, points = cloud(2, m), cloud(n, 2).transpose(0, 1)
    wanted = naive.distances(queries, points).argsort()[..., :k]
    assert torch.equal(kernels.nearest(queries, points, k), wanted)


def test_equal_points_are_each_a_neighbour_once():
    points = cloud(1, 4).repeat(1, 3, 1)
    assert kernels.nearest(points[:, 1:2], points, 3).tolist() == [[[1, 5, 9]]]


@pytest.mark.parametrize(("n", "count"), [(1, 3), (10, 25), (256, 8), (700, 8)])
def test_farthest_points_match_the_naive_twin(n, count, monkeypatch):
    monkeypatch.setattr(kernels, "_MOST_WALKED_AT_ONCE", 256)
    points = cloud(2, n)
    assert kernels.farthest(points, count).tolist() == [naive.farthest(p, count) for p in points]


def test_farthest_points_pass_over_repeats():
    points = cloud(1, 6)
    assert kernels.farthest(points.repeat(1, 3, 1), 15).tolist() == [naive.farthest(points[0], 15)]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_points_that_are_not_finite_give_indices_in_range():
    points = cloud(1, 9)
    points[0, :3] = torch.tensor([torch.nan, -torch.nan, torch.inf])[:, None]
    for index in (kernels.nearest(points, points, 9), kernels.farthest(points, 9)):
        assert index.min() >= 0 and index.max() < 9


def test_chamfer_and_its_gradient_match_the_naive_twin(monkeypatch):
    monkeypatch.setattr(batched, "_has_fast_path", lambda _: False)
    monkeypatch.setattr(batched, "_back_end", lambda _: kernels)
    points, truth = cloud(2, 40).requires_grad_(), cloud(2, 150)
    found, wanted = batched.chamfer(points, truth), naive.chamfer(points, truth)
    assert found.item() == pytest.approx(wanted.item(), rel=1e-5)
    assert torch.allclose(*(torch.autograd.grad(v, points)[0] for v in (found, wanted)), atol=1e-6)
