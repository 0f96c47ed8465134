"""The example in docs/plugins.md, installed as a package would be."""

import json
import re
import shutil
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest

import skeletail
from skeletail.assets import sample_scans
from skeletail.core.commands.app import run
from skeletail.core.models import plugins, registry
from skeletail.core.models.catalog import shipped_models

GUIDE = (Path(__file__).parents[3] / "docs/plugins.md").read_text("utf-8")
CODE, PROJECT = (re.search(rf"```{kind}\n(.*?)```", GUIDE, re.S)[1] for kind in ("python", "toml"))


def forget():
    plugins.entries.cache_clear()
    plugins.faults.clear()
    registry.load_plugin.cache_clear()
    sys.modules.pop("tiny_net", None)


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install(code=CODE, name="tiny"):
        ((group, entries),) = tomllib.loads(PROJECT)["project"]["entry-points"].items()
        package, record = tmp_path / "site/tiny_net", tmp_path / "site/tiny_net-1.0.dist-info"
        package.mkdir(parents=True)
        record.mkdir()
        (package / "__init__.py").write_text(code)
        (record / "METADATA").write_text("Name: tiny-net\nVersion: 1.0\n")
        (record / "entry_points.txt").write_text(f"[{group}]\n{name} = {entries['tiny']}\n")
        monkeypatch.syspath_prepend(tmp_path / "site")
        forget()
        return package

    yield install
    forget()


@pytest.fixture
def command(capsys):
    def command(*words):
        status = run(list(map(str, words)), lambda files: 0)
        return status, *capsys.readouterr()

    return command


def listed(command):
    status, out, errors = command("models", "--json")
    assert status == 0
    return [row["name"] for row in json.loads(out)], errors


def test_the_example_trains_and_is_then_listed_used_and_scored(install, command, tmp_path, rng):
    package = install()
    names, errors = listed(command)
    assert "tiny" not in names and "has no weights" in errors
    assert (
        "without trained weights"
        in command("complete", sample_scans()[0], "-o", tmp_path / "x.ply", "--model", "tiny")[2]
    )

    small = ["--set", "width=8", "--set", "batch=2", "--set", "validation_scans=0"]
    assert command("train", "-o", tmp_path / "run", "--model", "tiny", "--steps", 2, *small)[0] == 0
    shutil.copy(tmp_path / "run/model.safetensors", package / "tiny.safetensors")

    forget()
    assert shipped_models()[-1].name == "tiny"  # what the window's menus hold
    assert "tiny_net" not in sys.modules
    assert listed(command) == ([*names, "tiny"], "")

    for side, count in (("partial", 100), ("complete", 400)):
        (tmp_path / "pairs" / side).mkdir(parents=True)
        np.save(tmp_path / "pairs" / side / "a.npy", rng.random((count, 3)))
    assert skeletail.complete(rng.random((99, 3)), "tiny", points=300).points.shape == (300, 3)
    status, out, _ = command("evaluate", tmp_path / "pairs", "--model", "tiny")
    assert status == 0 and "tiny" in out


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import missing_library", "No module named 'missing_library'"),
        ("raise SystemExit('no GPU')", "no GPU"),
        ("def (", "SyntaxError"),
        ("Tiny = 3", "subclass of Completer"),
        (CODE.replace('= "tiny"', '= "other"'), "must be 'tiny'"),
        (CODE.replace('"compact"', '"big"'), "preset called compact"),
    ],
)
def test_a_broken_plugin_is_reported_and_stops_nothing(code, cause, install, command, tmp_path):
    install(code)
    names, errors = listed(command)
    assert "sdt" in names and cause in errors
    assert list(registry.ARCHITECTURES) == list(registry.BUILT_IN)
    status, _, errors = command("train", "-o", tmp_path / "run", "--model", "tiny")
    assert (status, errors.count("\n")) == (1, 1) and cause in errors


def test_damaged_weights_are_left_out(install, command):
    (install() / "tiny.safetensors").write_bytes(b"not weights")
    names, errors = listed(command)
    assert "tiny" not in names and "damaged" in errors


def test_a_plugin_cannot_replace_a_built_in_model(install, command):
    (install(name="sdt") / "sdt.safetensors").write_bytes(b"not weights")
    names, errors = listed(command)
    assert names.count("sdt") == 1 and "has an architecture of that name" in errors
    assert skeletail.load_model("sdt").network.architecture == "sdt"
