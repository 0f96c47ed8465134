"""Every view of attention, against whole matrices worked out while the network runs."""

import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.spatial.distance import cdist
from scipy.stats import entropy

from skeletail import SkeletailError, complete, read
from skeletail.assets import sample_scans
from skeletail.core.commands.app import run
from skeletail.core.layers.external import HEADS, ExternalAttention
from skeletail.core.models.catalog import shipped_models
from skeletail.core.models.sdt import COMPACT, SDT
from skeletail.core.models.weights import save_weights

CHAIR = next(path for path in sample_scans() if path.stem == "chair")
SELECTIVE = ("learned", "farthest")


@pytest.fixture(scope="module")
def scan():
    return read(CHAIR).points[::8] * 40 + 7


@pytest.fixture(scope="module")
def frame(scan):
    return complete(scan, points=2048).frame


@pytest.fixture(params=[*(info.name for info in shipped_models()), *SELECTIVE])
def model(request, tmp_path):
    if request.param not in SELECTIVE:
        return request.param
    torch.manual_seed(0)
    network = SDT(replace(COMPACT, selection=0.5, selector=request.param))
    save_weights(network, {}, tmp_path / "selective.safetensors")
    return tmp_path / "selective.safetensors"


def slot_weights(module, inputs):
    """The weights of a recorded external attention layer, which uses no fused kernel."""
    if isinstance(module, ExternalAttention) and inputs[2:] and inputs[2] is not None:
        keys = (torch.cat(inputs[:2], -1)[0] @ module.key.weight.T).chunk(HEADS, 1)
        yield np.stack([(module.slots.weight @ each.T).softmax(1) for each in keys])


def complete_and_listen(monkeypatch, scan, model, frame):
    """The completion, and by layer the [heads, M, N] weights that the network used."""
    kernel, calls = torch.nn.functional.scaled_dot_product_attention, []

    def listen(q, k, v, **options):
        scale = options.get("scale") or q.shape[-1] ** -0.5
        calls.append((scale * q[0].double() @ k[0].double().mT).softmax(-1).numpy())
        return kernel(q, k, v, **options)

    monkeypatch.setattr(torch.nn.functional, "scaled_dot_product_attention", listen)
    monkeypatch.setattr("skeletail.core.layers.skeleton_detail.works_in_pieces", lambda *_: False)
    listen_to_slots = torch.nn.modules.module.register_module_forward_pre_hook
    with listen_to_slots(lambda *call: calls.extend(slot_weights(*call))):
        done = complete(scan, model, frame=frame, device="cpu")
    matrices = {}
    for name, trace in done.attention.items():
        heads, count = trace.queries.shape[:2]
        rows = np.arange(count) if trace.selected is None else trace.selected.numpy()
        shape = (heads, len(rows), trace.keys.shape[1])
        matrices[name] = np.zeros((heads, count, shape[2]))
        matrices[name][:, rows] = calls.pop([each.shape for each in calls].index(shape))
    return done, matrices


def assert_shows(heatmap, weights, places):
    """Each point has the scaled weight of the nearest of the [n, 3] places."""
    assert heatmap.weights == pytest.approx(weights, abs=2e-4)
    owners = cdist(heatmap.points[::16], places).argmin(1)
    if heatmap.sites.on == "skeleton":
        owners = np.arange(len(places))[::16]
    if weights.max() > 1e-6:
        wanted = (weights - weights.min()) / np.ptp(weights)
        assert heatmap.values[::16] == pytest.approx(wanted[owners], abs=5e-3)
        assert heatmap.entropy == pytest.approx(entropy(weights, base=2), abs=1e-2)
        assert weights[heatmap.strongest(1)] == pytest.approx(weights.max(), rel=1e-3)


def test_every_row_and_column_is_what_the_network_used(monkeypatch, scan, frame, model):
    done, matrices = complete_and_listen(monkeypatch, scan, model, frame)
    if not matrices:
        with pytest.raises(SkeletailError, match="has no attention"):
            done.layer()
    for name, matrix in matrices.items():
        layer, trace = done.layer(name), done.attention[name]
        # A point that the network was given twice has both weights.
        keys = frame.to_scan(trace.key_points[0].numpy())
        matrix, keys = matrix @ (cdist(keys, layer.keys.points) == 0), layer.keys.points
        for head in (None, *range(layer.heads)):
            weights = matrix.mean(0) if head is None else matrix[head]
            if layer.queries is None:
                assert_shows(layer.row(head=head), weights.mean(0), keys)
                continue
            queries = frame.to_scan(trace.query_points[0].numpy())
            rows = np.arange(len(done.skeleton))
            if layer.queries.on == "scan":
                rows = cdist(done.skeleton, queries).argmin(1)
            for asked in ([0], [57], [3, 57, 101]):
                assert_shows(layer.row(asked, head), weights[rows[asked]].mean(0), keys)
            key = cdist(scan[[500]], keys).argmin()
            assert_shows(layer.column(500, head), weights[:, key], queries)


def test_each_layer_lies_on_the_points_that_it_is_about(scan, frame):
    def carriers(model):
        layers = complete(scan, model, frame=frame, points=2048).layers
        return {name: (layer.queries.on, layer.keys.on) for name, layer in layers.items()}

    plus, sdt = carriers("sdt-plus"), carriers("sdt")
    assert plus["cross"] == plus["sketch cross"] == sdt["cross"] == ("skeleton", "scan")
    assert plus["input 1"] == sdt["input"] == sdt["encoder"] == ("scan", "scan")
    assert plus["self"] == sdt["skeleton"] == ("skeleton", "result")
    assert sdt["global"] == ("result", "result")


@pytest.mark.parametrize("model", SELECTIVE[:1], indirect=True)
def test_a_query_that_was_not_selected_attends_to_nothing(scan, frame, model):
    layer = complete(scan, model, frame=frame, points=2048).layer()
    assert layer.selected.mean() == 0.5
    totals = [layer.row(query).weights.sum() for query in range(len(layer.selected))]
    assert totals == pytest.approx(layer.selected.astype(float), abs=1e-5)
    passed_over = layer.row(int(layer.selected.argmin()))
    assert not (passed_over.values.any() or len(passed_over.strongest(8)) or passed_over.entropy)


def test_sixteen_points_are_sixteen_keys(scan, frame):
    row = complete(scan[::77][:16], frame=frame, points=2048).layer().row(0)
    assert len(row.weights) == 16 and row.weights.sum() == pytest.approx(1)
    assert row.distances == pytest.approx(np.linalg.norm(row.sites.points - row.asked, axis=1))


def attention(tmp_path, *arguments):
    line = ["attention", CHAIR, "-o", tmp_path / "w.npy", "--force", "--json", *arguments]
    return run(list(map(str, line)), open_window=None)


def test_the_command_writes_the_rows_and_columns_of_the_api(tmp_path, capsys):
    done = complete(read(CHAIR))
    for arguments, heatmap in (
        (["--query", 3, "--query", 9, "--head", 1], done.layer().row([3, 9], 1)),
        (["--query", 3, "--layer", "self"], done.layer("self").row(3)),
        (["--key", 700, "--layer", "self", "--head", 0], done.layer("self").column(700, 0)),
    ):
        assert attention(tmp_path, *arguments) == 0
        assert np.allclose(np.load(tmp_path / "w.npy"), np.c_[heatmap.points, heatmap.values])
        report = json.loads(capsys.readouterr().out)
        assert report["entropy_bits"] == pytest.approx(heatmap.entropy)
        assert report["strongest"][0]["weight"] == pytest.approx(heatmap.weights.max())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "--query"),
        (["--query", 1, "--key", 1], "not both"),
        (["--query", 1, "--head", 64], "no head 64"),
        (["--query", 1, "--layer", "[b]top"], "'cross'"),
        (["--key", 10**30], "no scan point"),
    ],
)
def test_a_mistake_is_named(tmp_path, capsys, arguments, cause):
    assert attention(tmp_path, "--frame", "canonical", "--points", 2048, *arguments) == 1
    assert cause in capsys.readouterr().err and not (tmp_path / "w.npy").exists()
