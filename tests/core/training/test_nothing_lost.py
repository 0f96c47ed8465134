import errno
import json
import os
import random
import subprocess
import sys
import time
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file

from skeletail import SkeletailError
from skeletail.core.training import keeper, loop
from skeletail.core.training.events import Continued, Failed, Paused, Saved, from_json
from skeletail.core.training.plan import plan
from skeletail.core.training.recipes import RECIPES
from skeletail.core.training.settings import Budget

SMALL = {"batch": 1, "procedural": 1, "validation_scans": 0, "misplaced": 0}
EAGER_TO_SAVE = """
from skeletail.core.training import keeper
keeper.SAVE_SECONDS = 0
from skeletail.main import main
main()
"""


def train(folder, steps, **options):
    return loop.train(plan(None, "sdt", None, SMALL), Budget(steps=steps), folder, **options)


def child(folder, steps, *options):
    settings = [f"--set={name}={value}" for name, value in SMALL.items()]
    options = ["-o", folder, "--model=sdt", f"--steps={steps}", "--resume", "--json", *options]
    command = [sys.executable, "-c", EAGER_TO_SAVE, "train", *options, *settings]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def await_step(process, step):
    events = map(from_json, process.stdout)
    assert any(isinstance(event, Saved) and event.step >= step for event in events)


def resumed_at(events):
    started, *_ = events
    return started.resumed_at


def logged(folder):
    return [from_json(line) for line in (folder / "events.jsonl").read_text().splitlines()]


def test_a_run_that_is_killed_resumes_to_the_weights_of_an_unbroken_one(tmp_path):
    """scripts/check_killing.py does this twenty times."""
    killed, dice = tmp_path / "killed", random.Random(0)
    for step in (1, 4):
        with child(killed, 8) as process:
            await_step(process, step)
            time.sleep(dice.uniform(0, 0.08))
            process.kill()
    (killed / ".torn.part.safetensors").write_text("half")
    with (killed / "events.jsonl").open("a") as events:
        events.write('{"event": "prog')
    assert resumed_at(train(killed, 8, resume=True)) >= 4
    list(train(tmp_path / "whole", 8))
    whole, parts = (
        load_file(run / "checkpoint.safetensors") for run in (tmp_path / "whole", killed)
    )
    assert all(torch.equal(whole[name], parts[name]) for name in whole)
    assert all(logged(killed)) and not list(killed.glob(".*.part.*"))


def test_a_run_saves_and_stops_when_its_parent_dies(tmp_path):
    with child(tmp_path, 10**6, "--obey-stdin") as process:
        await_step(process, 1)
        process.stdout.close()
        process.stdin.close()
        assert process.wait(120) == 0
    *_, saved, ended = logged(tmp_path)
    assert saved == Saved(ended.step) and not ended.finished


def test_a_pause_saves_first_and_takes_no_steps(tmp_path):
    wishes = iter([True] * 4)
    events = list(train(tmp_path, 2, should_pause=lambda: next(wishes, False)))
    at = events.index(Paused(1))
    assert events[at - 1 : at + 2] == [Saved(1), Paused(1), Continued(1)]
    assert events[-1].finished


def test_a_full_disk_says_what_to_do_and_the_checkpoint_stands(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(keeper, "SAVE_SECONDS", 0)
    events = train(tmp_path, 3)
    assert Saved(1) in events
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with pytest.raises(SkeletailError, match=r"No space left.*free some space.*--resume"):
            list(events)
    assert resumed_at(train(tmp_path, 3, resume=True)) == 1


def test_running_out_of_memory_suggests_a_smaller_batch(tmp_path, monkeypatch):
    greedy = replace(RECIPES["sdt"], losses=lambda *_: torch.empty(2**60, dtype=torch.uint8))
    monkeypatch.setitem(RECIPES, "sdt", greedy)
    with pytest.raises(SkeletailError, match=r"out of memory.*smaller --set batch"):
        list(train(tmp_path, 3))
    assert isinstance(logged(tmp_path)[-1], Failed)
    assert json.loads((tmp_path / "run.json").read_text())["format_version"] == 1
