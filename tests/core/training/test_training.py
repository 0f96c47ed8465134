import json

import pytest
import torch
from safetensors.torch import load_file

from skeletail import SkeletailError, complete, load_model, read
from skeletail.assets import sample_scans
from skeletail.core.training import loop
from skeletail.core.training.events import Ended, Progress, Saved, Started
from skeletail.core.training.plan import plan
from skeletail.core.training.run import Run
from skeletail.core.training.settings import Budget

SMALL = {"batch": 2, "procedural": 2}


def train(folder, steps, model="sdt", values=SMALL, init=None, **options):
    return list(
        loop.train(plan(None, model, None, values, init), Budget(steps=steps), folder, **options)
    )


@pytest.mark.parametrize("model", ["sdt", "sdt-plus"])
def test_a_stopped_and_resumed_run_ends_with_the_same_weights(model, tmp_path):
    train(tmp_path / "whole", 4, model)
    stopped = train(tmp_path / "parts", 4, model, should_stop=iter([False, True]).__next__)
    assert (stopped[-1].step, stopped[-1].finished) == (2, False)
    assert train(tmp_path / "parts", 4, model, resume=True)[0].resumed_at == 2
    whole, parts = (
        load_file(tmp_path / run / "checkpoint.safetensors") for run in ("whole", "parts")
    )
    assert all(torch.equal(whole[name], parts[name]) for name in whole)


def test_a_run_folder_keeps_its_events_and_serves_as_a_model(tmp_path):
    events = train(tmp_path, 2)
    assert [type(event) for event in events[:2]] == [Started, Saved]
    assert isinstance(events[-1], Ended)
    assert [event.step for event in events if isinstance(event, Progress)][-1] == 2
    lines = (tmp_path / "events.jsonl").read_text().splitlines()
    assert [json.loads(line)["event"] for line in lines] == [
        type(e).__name__.lower() for e in events
    ]
    assert complete(read(sample_scans()[0]), tmp_path, points=2048).points.shape == (2048, 3)


def test_a_warm_start_carries_the_card_on(tmp_path):
    train(tmp_path, 1, None, init="sdt")
    before, after = load_model("sdt").info.card, load_model(tmp_path).info.card
    assert after["samples_seen"] == before["samples_seen"] + 2
    assert after["terms"] == "research use only"
    assert after["commands"][:-1] == before["commands"]
    assert "--set batch=2" in after["commands"][-1]


def test_an_untrained_network_is_not_offered_as_a_model(tmp_path):
    events = loop.train(plan(None, "sdt", None, SMALL), Budget(steps=5), tmp_path)
    assert isinstance([next(events), next(events)][1], Saved)
    with pytest.raises(SkeletailError, match="no trained weights"):
        load_model(tmp_path)
    with pytest.raises(SkeletailError, match="another run is writing"):
        train(tmp_path, 5, resume=True)
    events.close()


def test_a_run_is_neither_replaced_nor_resumed_with_other_settings(tmp_path):
    train(tmp_path, 1)
    with pytest.raises(SkeletailError, match="--resume"):
        train(tmp_path, 1)
    stored, budget = Run(tmp_path).read_settings()
    assert (plan(values={"batch": "2"}, stored=stored), budget) == (stored, Budget(steps=1))
    for change in (
        {"values": {"batch": "3"}},
        {"model": "sdt-plus"},
        {"seed": 5},
        {"preset": "paper"},
    ):
        with pytest.raises(SkeletailError, match="cannot resume"):
            plan(**change, stored=stored)


def test_a_loss_that_is_not_finite_leaves_the_last_checkpoint(tmp_path):
    with pytest.raises(SkeletailError, match="stopped being finite"):
        train(tmp_path, 20, values=SMALL | {"rate": 1e30})
    assert all(t.isfinite().all() for t in load_file(tmp_path / "checkpoint.safetensors").values())


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"depth": "3"}, "no setting 'depth'"),
        ({"batch": "two"}, "whole number"),
        ({"batch": "0"}, "above 0"),
        ({"rate": "nan"}, "a number"),
        ({"selector": "best"}, "learned or farthest"),
        ({"levels": "64,16"}, "equally long"),
        ({"skeleton_points": "0"}, "skeleton_points"),
    ],
)
def test_a_wrong_setting_is_explained(values, cause):
    with pytest.raises(SkeletailError, match=cause):
        plan(None, "sdt", None, values)
