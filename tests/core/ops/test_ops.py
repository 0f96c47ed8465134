"""The fast and the portable path of each operation, against naive twins."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import KDTree

from skeletail.core.ops import batched, naive, portable, search

DEVICES = ["cpu", *(["cuda"] if torch.cuda.is_available() else [])]
seeds, sizes = st.integers(0, 2**16), st.integers(1, 300)


def cloud(seed, *shape):
    return torch.from_numpy(np.random.default_rng(seed).random(shape, np.float32))


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("find", [batched.neighbours, portable.nearest])
@given(seeds, sizes, sizes, st.integers(1, 16), st.sampled_from([3, 24]))
def test_neighbours_are_the_nearest_in_order(device, find, seed, m, n, k, width):
    queries, points, k = cloud(seed, 2, m, width), cloud(seed + 1, 2, n, width), min(k, n)
    index = find(queries.to(device), points.to(device), k).cpu()
    distances = naive.distances(queries, points)
    assert torch.allclose(distances.gather(2, index), distances.sort().values[..., :k], atol=1e-4)


def test_the_portable_search_gives_the_same_in_pieces(monkeypatch):
    queries, points = cloud(0, 2, 100, 3), cloud(1, 2, 50, 3)
    whole = portable.nearest(queries, points, 4)
    monkeypatch.setattr(portable, "_PAIRS_AT_ONCE", 700)
    assert torch.equal(portable.nearest(queries, points, 4), whole)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("pick", [batched.farthest, portable.farthest])
@given(seeds, sizes, sizes)
def test_farthest_points_match_the_naive_twin(device, pick, seed, n, count):
    points = cloud(seed, 2, n, 3)
    assert pick(points.to(device), count).tolist() == [naive.farthest(p, count) for p in points]


@pytest.mark.parametrize("pick", [batched.farthest, portable.farthest])
def test_farthest_points_ignore_order_and_repeats(pick):
    points = cloud(0, 1, 100, 3)
    messy = points.repeat(1, 3, 1)[:, torch.randperm(300, generator=torch.manual_seed(0))]
    assert torch.equal(
        batched.take(messy, pick(messy, 250)), batched.take(points, pick(points, 250))
    )


@pytest.mark.parametrize("scale", [(1, 1, 0), (1, 0, 0)])
def test_farthest_points_of_flat_and_collinear_grids_are_distinct(scale):
    grid = np.unique(np.mgrid[:200, :20, :1].reshape(3, -1).T * scale, axis=0).astype(np.float32)
    assert len(set(search.farthest(grid, 150))) == 150


def test_hosts_without_the_compiled_libraries_get_the_same_answers(monkeypatch):
    points = cloud(0, 500, 3).numpy()
    picked, (distances, index) = search.farthest(points, 200), search.nearest(points, points, 5)
    monkeypatch.setattr(search, "fpsample", None)
    monkeypatch.setattr(search, "KDTree", KDTree)
    assert (search.farthest(points, 200) == picked).all()
    assert (search.nearest(points, points, 5)[1] == index).all()
    assert np.allclose(search.nearest(points, points, 5)[0], distances)


@pytest.mark.parametrize("fast", [True, False])
@given(seeds, sizes, sizes)
def test_chamfer_and_its_gradient_match_the_naive_twin(fast, seed, m, n):
    points, truth = cloud(seed, 2, m, 3).requires_grad_(), cloud(seed + 1, 2, n, 3)
    wanted = naive.chamfer(points, truth)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batched, "_has_fast_path", lambda _: fast)
        found = batched.chamfer(points, truth)
    assert found.item() == pytest.approx(wanted.item(), rel=1e-4)
    assert torch.allclose(*(torch.autograd.grad(v, points)[0] for v in (found, wanted)), atol=1e-5)


@pytest.mark.parametrize("piece", [1, 7, 600, 2**20])
def test_searching_in_pieces_finds_what_comparing_every_pair_does(piece, rng):
    queries, points = rng.random((30, 3)), rng.random((1999, 3))
    pairs = np.linalg.norm(queries[:, None] - points, axis=-1)
    distances, index = search.nearest_of_many(queries, points, piece)
    assert (index == pairs.argmin(1)).all()
    assert np.allclose(distances, pairs.min(1))
