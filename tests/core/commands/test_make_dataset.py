import json

import numpy as np
import pytest
from own_shapes import save_meshes
from scipy.spatial import KDTree

from skeletail.core.commands.app import run
from skeletail.core.data.benchmarks import open_benchmark


@pytest.fixture
def make(tmp_path):
    def call(*options, output="pairs"):
        words = [
            "make-dataset",
            tmp_path / "meshes",
            "-o",
            tmp_path / output,
            "--up",
            "Z",
            *options,
        ]
        return run(list(map(str, words)), open_window=None)

    return call


def test_pairs_are_written_in_pcns_layout_and_split_by_shape(make, tmp_path, capsys):
    save_meshes(tmp_path / "meshes" / "my chairs", "chair", 5)
    save_meshes(tmp_path / "meshes" / "tables", "table", 5)
    (tmp_path / "meshes" / "tables" / "bad.obj").write_text("v 0 0")
    assert make("--views", 2, "--split", "60,20,20", "--json") == 0
    printed = capsys.readouterr()
    assert "bad.obj" in printed.err
    assert [json.loads(printed.out)[split] for split in ("train", "val", "test")] == [6, 2, 2]

    train, val, test = (open_benchmark(tmp_path / "pairs", s) for s in ("train", "val", "test"))
    assert len({pair.name for split in (train, val, test) for pair in split.pairs}) == 10
    assert {pair.category for pair in test.pairs} == {"my chairs", "tables"}
    assert (train.layout, train.pairs[0].views, test.pairs[0].views) == ("PCN", 2, 1)
    for pair in test.pairs:
        scan, truth = pair.read_partial().points, pair.read_complete().points
        assert len(truth) == 16384 and len(scan) <= 2048
        assert np.linalg.norm(np.ptp(truth, axis=0)) == pytest.approx(1, abs=0.02)
        assert KDTree(truth).query(scan)[0].max() < 0.025 < KDTree(scan).query(truth)[0].max()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["meshes", "pairs"]


def test_lidar_draws_rings_and_noise_is_a_share_of_the_diagonal(make, tmp_path):
    save_meshes(tmp_path / "meshes", "cabinet", 1)
    scans = {}
    for name, options in {
        "clean": [],
        "noisy": ["--noise", 0.004],
        "lidar": ["--scanner", "lidar"],
    }.items():
        assert make("--views", 1, "--points", 512, *options, output=name) == 0
        scans[name] = open_benchmark(tmp_path / name, "train").pairs[0].read_partial().points
    assert (scans["noisy"] - scans["clean"]).std() == pytest.approx(0.004, rel=0.1)
    # Along a ring, a point's neighbours lie level with it.
    lidar = scans["lidar"]
    steps = lidar[KDTree(lidar).query(lidar, 2)[1][:, 1]] - lidar
    assert np.median(np.abs(steps[:, 1]) / np.linalg.norm(steps, axis=1)) < 0.3


@pytest.mark.parametrize(
    ("options", "output", "cause"),
    [
        ([], "meshes", "not an empty folder"),
        (["--split", "80,20"], "pairs", "three shares"),
        (["--split", "80,nan,10"], "pairs", "three shares"),
        (["--noise", "2"], "pairs", "share of the diagonal"),
        (["--up", "w"], "pairs", "up must be"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(options, output, cause, make, tmp_path, capsys):
    save_meshes(tmp_path / "meshes", count=1)
    assert make(*options, output=output) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert [path.name for path in tmp_path.rglob("*")] == ["meshes", "chair 0.stl"]
