import numpy as np
import pytest
import torch
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

from skeletail import Floor, Frame, PointCloud, SkeletailError, complete, load_model, read, score
from skeletail.core.data.benchmarks import open_benchmark
from skeletail.core.data.procedural import generate
from skeletail.core.data.scanner import Camera, photograph
from skeletail.core.models.catalog import shipped_models

MODELS = [info.name for info in shipped_models()]
every_model = pytest.mark.parametrize("model", MODELS)
with_cross_attention = pytest.mark.parametrize("model", [name for name in MODELS if "sdt" in name])


@pytest.fixture(scope="module")
def chair():
    """A scan of a chair that no run trains on, and the whole chair, in the model frame."""
    shape = generate("chair", 900_003)
    scan = photograph(shape, Camera(np.array([0.6, 0.4, 0.7])))
    return scan.astype(np.float64), shape.sample(16384, np.random.default_rng(0))


@every_model
def test_a_completion_is_much_nearer_the_truth_than_its_scan(model, chair):
    scan, truth = chair
    done = complete(scan, model, frame="canonical")
    assert done.points.shape == (16384, 3)
    assert score(done.points, truth).cd_l1 < 0.8 * score(scan, truth).cd_l1
    assert done.warnings == ()


@every_model
def test_the_same_scan_gives_the_same_result_as_array_or_tensor(model, chair):
    first = complete(chair[0], model, points=2048)
    assert np.array_equal(first.points, complete(torch.tensor(chair[0]), model, points=2048).points)


@pytest.mark.parametrize("size", [0.001, 1000])
@pytest.mark.parametrize("up_known", [True, False])
def test_any_pose_and_units_at_survey_coordinates(size, up_known, chair):
    scan, truth = chair
    true = Frame(Rotation.random(None, 3).as_matrix(), np.array([412e3, 5.5e6, 300]), size)
    done = complete(true.to_scan(scan), up=true.up if up_known else None)
    assert np.trace(done.frame.axes @ true.axes.T) > 1 + 2 * np.cos(np.radians(6))
    assert done.frame.size == pytest.approx(size, rel=0.06)
    assert score(true.to_model(done.points), truth).cd_l1 < 0.8 * score(scan, truth).cd_l1
    assert done.other_frames


def test_far_strays_do_not_move_the_frame(chair):
    clean = complete(chair[0], points=2048).frame
    dirty = complete(np.r_[chair[0], [[900, 0, 0], [0, -3, 2], [1e7, 1e7, 1e7]]], points=2048).frame
    assert np.linalg.norm(dirty.origin - clean.origin) < 0.01
    assert dirty.size == pytest.approx(clean.size, rel=0.02)


def test_a_floor_gives_up_and_nothing_is_invented_below_it(chair):
    floor = Floor(np.array([0, chair[1][:, 1].min() + 0.05, 0]), np.array([0.0, 1, 0]))
    done = complete(chair[0][floor.height(chair[0]) > 0], floor=floor)
    assert done.frame.up == pytest.approx(floor.up)
    assert floor.height(done.points).min() >= -1e-12


def test_a_result_that_does_not_fit_says_so(chair):
    assert "not in the model frame" in complete(3 * chair[0], frame="canonical").warnings[0]
    assert complete(chair[0], frame=Frame(size=0.2)).warnings


def test_a_flat_scan_is_not_passed_off_as_completed(rng):
    assert complete(rng.random((900, 3)) * [1, 2, 0]).warnings
    assert "straight line" in complete(rng.random((900, 1)) * [1, 2, 3]).warnings[0]


@pytest.mark.parametrize("count", [1024, 5001, 262144])
def test_the_default_model_gives_any_count_of_distinct_points(count, chair):
    points = complete(chair[0], frame="canonical", points=count).points
    assert len(np.unique(points, axis=0)) == count


@every_model
@pytest.mark.parametrize("squash", [(1, 1, 0), (1, 0, 0)], ids=["flat", "collinear"])
def test_degenerate_scans_give_finite_points(model, squash, rng):
    assert np.isfinite(complete(rng.random((300, 3)) * squash, model, points=2048).points).all()


@pytest.mark.parametrize(
    ("scan", "options", "cause"),
    [
        (np.eye(15, 3), {}, "15 usable points"),
        (np.arange(90).reshape(30, 3), {"frame": Frame(size=1e-29)}, "far outside"),
        (np.ones((50, 3)), {}, "all of its points are equal"),
        (np.eye(50, 3), {}, "4 distinct points"),
        (np.ones((50, 2)), {}, r"shape \[N, 3\]"),
        (np.eye(50, 3), {"points": 10**7}, "not 10,000,000"),
        (np.eye(50, 3), {"up": "north"}, "up must be"),
        (np.eye(50, 3), {"frame": "world"}, "frame must be"),
        (np.eye(50, 3), {"model": "nothing"}, "not a weight file"),
    ],
)
def test_a_mistake_is_explained(scan, options, cause):
    with pytest.raises(SkeletailError, match=cause):
        complete(scan, **options)


def naive_sdt_weights(layer, coarse, skeleton, _, context):
    detail, keys = context[0][0], context[1][0]
    frequencies = layer.position.frequency * torch.tensor([1, 2, 4])
    angles = ((skeleton[0, :, None] - keys)[..., None] * frequencies).flatten(-2)
    position = angles.sin() @ layer.position.sine + angles.cos() @ layer.position.cosine
    q, k = layer.query(coarse[0]), layer.key(detail)
    return (q @ k.T / q.shape[1] ** 0.5 + position).softmax(1), skeleton[0], keys


def naive_sdt_plus_weights(layer, tokens, skeleton, mirror, _, context):
    keys, heads = context[1][0], []
    q = layer.query(layer.norm(tokens[0])).chunk(layer.heads, 1)
    k = layer.key_value(context[0][0]).chunk(2 * layer.heads, 1)
    for head in range(layer.heads):
        seen = mirror.points(context[1])[0] if head % 2 else keys
        bias = (3 * layer.sharpness[head]).exp() * (skeleton[0, :, None] - seen).square().sum(-1)
        heads.append((q[head] @ k[head].T / layer.content**0.5 - bias).softmax(1))
    return torch.stack(heads).mean(0), skeleton[0], keys


@with_cross_attention
def test_the_heatmap_is_the_attention_of_the_networks_own_layer(model, chair):
    naive = naive_sdt_plus_weights if model == "sdt-plus" else naive_sdt_weights
    modules = load_model(model, "cpu").network.modules()
    layer, found = next(m for m in modules if getattr(m, "name", "") == "cross"), []
    with layer.register_forward_pre_hook(lambda _, inputs: found.extend(naive(layer, *inputs))):
        done = complete(PointCloud(chair[0] * 40 + 7), model, device="cpu")
    weights, skeleton, keys = (part.numpy() for part in found)
    assert np.allclose(done.frame.to_scan(skeleton), done.skeleton)
    owner = cdist(done.frame.to_model(done.scan.points), keys).argmin(1)
    for query in (0, 57, len(skeleton) - 1):
        row = weights[query, owner]
        wanted = (row - row.min()) / np.ptp(row)
        # A point halfway between two keys may take either.
        assert np.mean(np.abs(done.heatmap(query) - wanted) < 1e-3) > 0.995
    with pytest.raises(SkeletailError, match="no skeleton point"):
        done.heatmap(len(skeleton))


@with_cross_attention
def test_heatmaps_depend_on_the_query(model, shared):
    far, near = [], []
    for pair in open_benchmark(shared / "data" / "pcn-dev").pairs:
        done = complete(read(pair.partial), model, frame="canonical", points=2048)
        alike = np.corrcoef([done.heatmap(query) for query in range(len(done.skeleton))])
        apart = cdist(done.skeleton, done.skeleton)
        far.append(alike[apart > 0.3].mean())
        near.append(np.take_along_axis(alike, apart.argsort(1)[:, 1:2], 1).mean())
    print(f"{model}: far {np.mean(far):.2f}, neighbours {np.mean(near):.2f}")
    assert np.mean(far) < 0.5 < np.mean(near)
