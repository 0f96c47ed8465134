"""`attention`, `evaluate`, `train` and `models`, and how the command line as a whole behaves."""

import io
import json
import shutil
import subprocess
import sys
from importlib.metadata import version

import numpy as np
import pytest

from skeletail import complete, read
from skeletail.assets import sample_scans
from skeletail.core.commands.app import run

CHAIR = next(path for path in sample_scans() if path.stem == "chair")


@pytest.fixture
def skeletail(capsys):
    """Runs a command line that must succeed, and returns its output."""

    def call(*arguments):
        assert run(list(map(str, arguments)), open_window=None) == 0
        return capsys.readouterr().out

    return call


def test_attention_writes_the_heatmap_that_the_api_gives(skeletail, tmp_path):
    out = skeletail("attention", CHAIR, "--query", 7, "-o", tmp_path / "w.npy", "--json")
    skeletail("attention", CHAIR, "--query", 7, "-o", tmp_path / "w.ply")
    done, rows = complete(read(CHAIR)), np.load(tmp_path / "w.npy")
    assert json.loads(out)["position"] == pytest.approx(done.skeleton[7])
    assert np.allclose(rows, np.c_[done.scan.points, done.heatmap(7)])
    assert (rows[:, 3].min(), rows[:, 3].max()) == (0, 1)
    assert np.allclose(read(tmp_path / "w.ply").attributes["weight"], rows[:, 3])


def test_train_prints_one_event_a_line_and_resumes_to_a_longer_total(skeletail, tmp_path):
    start = ["train", "-o", tmp_path, "--set", "batch=2", "--set", "procedural=2", "--json"]
    events = [json.loads(line) for line in skeletail(*start, "--steps", 1).splitlines()]
    assert [event["step"] for event in events if event["event"] == "progress"] == [1]
    assert "Done after 2 steps" in skeletail("train", "-o", tmp_path, "--resume", "--steps", 2)


def test_models_lists_the_default_first(skeletail):
    listed = json.loads(skeletail("models", "--json"))
    assert listed[0]["default"]
    assert all(model["name"] in skeletail("models") for model in listed)


def test_the_version_is_the_installed_one(skeletail):
    assert skeletail("--version") == f"skeletail {version('skeletail')}\n"


def test_files_alone_open_the_window():
    opened = []
    for arguments in ([], [str(CHAIR)]):
        assert run(arguments, lambda files: opened.append(files) or 0) == 0
    assert opened == [[], [CHAIR]]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("compleet a.ply", "No such command"),
        ("attention {chair} -o w.npy", "--query"),
        ("attention {chair} -o w.npy --query 9999", "no skeleton point 9999"),
        ("attention {chair} -o {chair} --query 1 --force", "never replaced"),
        ("attention gone.ply -o w.npy --query 1", "gone.ply"),
        ("evaluate .", "not a data set"),
        ("train -o run --minutes 1 --steps 1", "not both"),
        ("train -o run --set batch", "KEY=VALUE"),
        ("train nowhere -o run", "nowhere"),
        ("train -o run --model other", "no architecture"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_nothing(line, cause, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run([word.format(chair=CHAIR) for word in line.split()], open_window=None) in (1, 2)
    out, err = capsys.readouterr()
    assert (out, len(err.splitlines()), list(tmp_path.iterdir())) == ("", 1, [])
    assert cause in err


@pytest.mark.parametrize("arguments", [["--help"], ["info", str(CHAIR)], ["models"]])
def test_quick_commands_import_neither_torch_nor_qt(arguments):
    block = "import sys; sys.modules['torch'] = sys.modules['PyQt6'] = None; "
    code = block + "from skeletail.main import main; main()"
    done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_any_file_name_can_be_printed_to_a_windows_pipe(tmp_path, monkeypatch):
    scan = shutil.copy(CHAIR, tmp_path / "\u6905\u5b50.ply")
    monkeypatch.setattr(sys, "stdout", pipe := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    for line in (["info", scan], ["complete", scan, "-o", tmp_path / "out"], ["models"]):
        assert run(list(map(str, line)), open_window=None) == 0
    pipe.seek(0)
    assert pipe.read().count("\\u6905\\u5b50.ply") >= 2
