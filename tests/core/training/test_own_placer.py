import shutil

import numpy as np
import pytest
import torch
from own_shapes import save_meshes
from safetensors.torch import load_file

from skeletail import SkeletailError, complete, load_model, read
from skeletail.assets import sample_scans
from skeletail.core.placement.search import shipped_placer
from skeletail.core.training import learner, loop
from skeletail.core.training.card import _command
from skeletail.core.training.events import Validated
from skeletail.core.training.plan import plan
from skeletail.core.training.settings import Budget

SMALL = {"batch": 2, "validation_scans": 1, "misplaced": 0.9, "up": "z"}


@pytest.fixture(scope="module")
def meshes(tmp_path_factory):
    save_meshes(folder := tmp_path_factory.mktemp("meshes"), count=5)
    return folder


def train(meshes, folder, steps=4, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(learner, "_FIRST_SETTLING_STEP", 2)
        settings = plan(meshes, values=SMALL, init="sdt")
        return list(loop.train(settings, Budget(steps=steps), folder, **options))


@pytest.fixture(scope="module")
def run(meshes, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    return folder, train(meshes, folder)


@pytest.fixture(scope="module")
def scan():
    return read(sample_scans()[0])


def test_the_weight_file_alone_carries_a_trained_placer_that_completing_uses(run, scan, tmp_path):
    weights = shutil.copy(run[0] / "model.safetensors", tmp_path / "mine.safetensors")
    own, shipped = load_model(weights).placer.state_dict(), shipped_placer().state_dict()
    assert own.keys() == shipped.keys() and not all(
        map(torch.equal, own.values(), shipped.values())
    )
    assert load_model("sdt").placer is None
    for up in (None, "z"):
        usual, mine = (
            complete(scan, model, points=2048, up=up).frame for model in ("sdt", weights)
        )
        assert usual.size != mine.size


def test_a_found_frame_is_shared_only_by_models_with_one_placer(run, scan):
    usual, mine = (complete(scan, model, points=2048).frame for model in ("sdt", run[0]))
    assert complete(scan, "sdt-plus", points=2048, frame=usual).frame is usual
    assert complete(scan, run[0], points=2048, frame=usual).frame.size == mine.size
    corrected = usual.turned(1, 90)
    assert complete(scan, run[0], points=2048, frame=corrected).frame is corrected


def test_validation_starts_from_the_given_weights_and_the_best_are_kept(run):
    folder, events = run
    scored = [event for event in events if isinstance(event, Validated)]
    assert (scored[0].step, scored[-1].step) == (0, 4)
    best = min(scored, key=lambda event: event.scores["cd_l1"] + event.scores["placed_cd_l1"])
    assert load_model(folder / "best.safetensors").info.card["scores"]["validation"] == best.scores
    with np.load(folder / "preview.npz") as preview:
        assert preview["step"] == 4 and preview["result"].shape[1] == 3


def test_resuming_is_exact_with_a_placer(run, meshes, tmp_path):
    checkpoint = tmp_path / "checkpoint.safetensors"
    asked = iter([False, False, False, True])
    assert train(meshes, tmp_path, should_stop=asked.__next__)[-1].step == 3
    train(meshes, tmp_path, resume=True)
    whole, parts = load_file(run[0] / checkpoint.name), load_file(checkpoint)
    assert any(name.startswith("placer_optimiser.") for name in whole)
    assert all(torch.equal(whole[name], parts[name]) for name in whole)


def test_resuming_with_other_shapes_is_refused(run, tmp_path):
    save_meshes(tmp_path, count=5, size=700)
    with pytest.raises(SkeletailError, match="trained on other data"):
        train(tmp_path, run[0], resume=True)


def test_a_later_run_on_other_data_keeps_the_placer(run, tmp_path):
    settings = plan(values={"batch": 1, "procedural": 1, "validation_scans": 0}, init=str(run[0]))
    list(loop.train(settings, Budget(steps=1), tmp_path))
    before, after = (load_model(folder).placer.state_dict() for folder in (run[0], tmp_path))
    assert all(map(torch.equal, before.values(), after.values()))


def test_defaults_suit_the_data_and_the_start_and_the_card_says_what_differs(meshes):
    fresh, tuning = plan(), plan(meshes, init="sdt-plus")
    assert tuning.hyper.rate < fresh.hyper.rate
    assert tuning.hyper.own_placer and not fresh.hyper.own_placer
    bold = plan(meshes, init="sdt-plus", values={"rate": fresh.hyper.rate, "up": "z"})
    assert f"--set rate={fresh.hyper.rate} --up z" in _command(bold, 5)
    assert "own_placer" not in _command(bold, 5)
