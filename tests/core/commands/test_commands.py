"""`attention`, `evaluate`, `train` and `models`, and how the command line as a whole behaves."""

import json
import subprocess
import sys

import numpy as np
import pytest

from skeletail import complete, read, score, write
from skeletail.assets import sample_scans
from skeletail.core.commands.app import run
from skeletail.core.data.procedural import generate
from skeletail.core.data.scanner import Camera, photograph

CHAIR = next(path for path in sample_scans() if path.stem == "chair")


@pytest.fixture
def skeletail(capsys):
    """Runs a command line that must succeed, and returns its output."""

    def call(*arguments):
        assert run(list(map(str, arguments)), open_window=None) == 0
        return capsys.readouterr().out

    return call


@pytest.fixture
def small_pcn(tmp_path, rng):
    index = []
    for synset, category, seeds in [("01", "chair", [1, 2]), ("02", "[bold]table", [3])]:
        index.append({"taxonomy_id": synset, "taxonomy_name": category, "test": seeds})
        for seed in seeds:
            shape = generate(category.removeprefix("[bold]"), 900_000 + seed)
            scan = photograph(shape, Camera(np.array([0.1, 0.1, 1.0]), (0.014, 0.014)))
            write(tmp_path / f"test/partial/{synset}/{seed}/00.pcd", np.r_[scan, np.zeros((99, 3))])
            write(tmp_path / f"test/complete/{synset}/{seed}.pcd", shape.sample(4096, rng))
    (tmp_path / "PCN.json").write_text(json.dumps(index))
    return tmp_path


def test_attention_writes_the_heatmap_that_the_api_gives(skeletail, tmp_path):
    out = skeletail("attention", CHAIR, "--query", 7, "-o", tmp_path / "w.npy", "--json")
    skeletail("attention", CHAIR, "--query", 7, "-o", tmp_path / "w.ply")
    done, rows = complete(read(CHAIR)), np.load(tmp_path / "w.npy")
    assert json.loads(out)["position"] == pytest.approx(done.skeleton[7])
    assert np.allclose(rows, np.c_[done.scan.points, done.heatmap(7)])
    assert (rows[:, 3].min(), rows[:, 3].max()) == (0, 1)
    assert np.allclose(read(tmp_path / "w.ply").attributes["weight"], rows[:, 3])


def test_evaluate_averages_within_categories_first(skeletail, small_pcn):
    report = json.loads(skeletail("evaluate", small_pcn, "--json"))["models"][0]
    wanted = []
    for name in ("01/1", "01/2", "02/3"):
        result = complete(read(small_pcn / f"test/partial/{name}/00.pcd"), frame="canonical").points
        wanted.append(
            1000 * score(result, read(small_pcn / f"test/complete/{name}.pcd").points).cd_l1
        )
    assert report["categories"]["chair"]["cd_l1"] == pytest.approx(np.mean(wanted[:2]))
    assert report["cd_l1"] == pytest.approx((np.mean(wanted[:2]) + wanted[2]) / 2)
    assert "[bold]table" in skeletail("evaluate", small_pcn, "--points", 2048)


@pytest.mark.parametrize("pose", ["heading", "any"])
def test_posed_scans_are_scored_back_in_the_benchmarks_frame(pose, skeletail, small_pcn):
    report = json.loads(skeletail("evaluate", small_pcn, "--pose", pose, "--json"))
    assert report["models"][0]["cd_l1"] < report["input_alone"]["cd_l1"]


def test_sdt_meets_its_bar_on_pcn(skeletail, shared):
    report = json.loads(skeletail("evaluate", shared / "data/pcn-dev", "--model", "sdt", "--json"))
    assert report["input_alone"]["cd_l1"] == pytest.approx(31.87, abs=0.01)
    assert report["models"][0]["cd_l1"] <= 11.5


def test_train_prints_one_event_a_line_and_resumes_to_a_longer_total(skeletail, tmp_path):
    start = ["train", "-o", tmp_path, "--set", "batch=2", "--set", "procedural=2", "--json"]
    events = [json.loads(line) for line in skeletail(*start, "--steps", 1).splitlines()]
    assert [event["step"] for event in events if event["event"] == "progress"] == [1]
    assert "Done after 2 steps" in skeletail("train", "-o", tmp_path, "--resume", "--steps", 2)


def test_models_lists_the_default_first(skeletail):
    listed = json.loads(skeletail("models", "--json"))
    assert listed[0]["default"]
    assert all(model["name"] in skeletail("models") for model in listed)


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
