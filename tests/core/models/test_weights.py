import json
import subprocess
import sys

import pytest
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from skeletail import SkeletailError, complete, load_model
from skeletail.assets import FOLDER
from skeletail.core.models.catalog import DEFAULT_MODEL, describe, shipped_models
from skeletail.core.models.registry import ARCHITECTURES
from skeletail.core.models.weights import save_weights


def rewritten(folder, **changes):
    source, target = describe("sdt").path, folder / "changed.safetensors"
    with safe_open(source, "pt") as file:
        header = json.loads(file.metadata()["skeletail"])
    save_file(load_file(source), target, {"skeletail": json.dumps(header | changes)})
    return target


@pytest.mark.parametrize(
    ("name", "preset"),
    [(name, each) for name in ARCHITECTURES for each in ARCHITECTURES[name].presets],
)
def test_saved_weights_load_to_half_precision(name, preset, tmp_path):
    network = ARCHITECTURES[name](ARCHITECTURES[name].presets[preset])
    save_weights(network, {"note": "kept"}, tmp_path / "mine.safetensors")
    loaded = load_model(tmp_path / "mine.safetensors", "cpu")
    assert (loaded.info.card, loaded.network.config) == ({"note": "kept"}, network.stored_config())
    saved = network.state_dict()
    for key, tensor in loaded.network.state_dict().items():
        assert torch.allclose(tensor, saved[key], rtol=1e-3, atol=1e-6)


def test_shipped_models_are_trained_small_and_credited():
    models = shipped_models()
    assert models[0].name == DEFAULT_MODEL
    for info in models:
        assert info.card["core_minutes"] >= 60
        assert info.card["terms"] == "research use only"
        assert "ModelNet" in " ".join(info.card["data"])
        assert info.card["commands"] and info.card["scores"] and info.card["hardware"]
        assert info.path.stat().st_size <= 8e6
    assert sum(path.stat().st_size for path in FOLDER.rglob("*.safetensors")) <= 24e6


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format_version": 99}, "newer Skeletail"),
        ({"revision": 99}, "revision 99"),
        ({"architecture": "other"}, "no architecture"),
        ({"config": {"code_width": 10**6}}, "do not fit"),
        ({"config": {"growth": "many"}}, "growth must be"),
        ({"config": {"input_points": 10**10}}, "input_points must be at most"),
        ({"card": 3}, "damaged"),
    ],
)
def test_a_wrong_header_is_refused_by_name(changes, cause, tmp_path):
    with pytest.raises(SkeletailError, match=f"changed.safetensors.*{cause}"):
        load_model(rewritten(tmp_path, **changes))


def test_cut_off_and_pickled_files_are_refused(tmp_path):
    (tmp_path / "cut.safetensors").write_bytes(describe("sdt").path.read_bytes()[:-100])
    torch.save({"weight": torch.ones(3)}, tmp_path / "pickle.pth")
    for name in ("cut.safetensors", "pickle.pth"):
        with pytest.raises(SkeletailError, match="not a Skeletail weight file"):
            load_model(tmp_path / name)


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[:-4000] + bytes(4000),  # as an unfinished download is
        lambda content: content.replace(b'offsets\\": 0.01', b'offsets\\": 0.09'),
    ],
)
def test_weights_that_changed_on_disk_bring_a_warning(damage, tmp_path, rng):
    whole, changed = tmp_path / "whole.safetensors", tmp_path / "changed.safetensors"
    save_weights(load_model("pcn").network, {}, whole)
    changed.write_bytes(damage(whole.read_bytes()))
    assert not load_model(whole).warnings
    assert "changed.safetensors is damaged" in complete(rng.random((99, 3)), changed).warnings[0]


def test_a_missing_device_is_named():
    with pytest.raises(SkeletailError, match="'cuda:99' is not available"):
        load_model("sdt", "cuda:99")


def test_loading_and_completing_do_not_import_torchs_compiler():
    code = """
import sys, numpy, skeletail
for name in sys.argv[1:]:
    skeletail.complete(numpy.random.default_rng(0).random((99, 3)), name, device="cpu")
print("torch._dynamo" in sys.modules)
"""
    names = [info.name for info in shipped_models()]
    assert subprocess.check_output([sys.executable, "-c", code, *names]).strip() == b"False"
