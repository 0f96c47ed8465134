import json
from pathlib import Path

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_array_equal

import skeletail
from skeletail.core import io
from skeletail.core.commands.app import run
from skeletail.core.commands.batch import plan


def complete(*arguments):
    return run(["complete", "--points", "2048", *map(str, arguments)], open_window=None)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def scan(rng):
    """[n, 3]: a little more than half of a ball that rests on z = 0."""
    points = rng.normal(size=(1500, 3))
    points *= 0.4 / np.linalg.norm(points, axis=1, keepdims=True)
    return points[points[:, 0] > -0.1] + [20, 30, 0.4]


def test_it_writes_what_the_api_returns(scan, capsys):
    io.write("a.npy", scan)
    assert complete("a.npy", "-o", "b.npy", "--seed", 3, "--up", "z", "--json") == 0
    expected = skeletail.complete(scan, points=2048, seed=3, up="z")
    assert_array_equal(np.load("b.npy"), expected.points)
    report = json.loads(capsys.readouterr().out)
    assert report.items() >= (expected.provenance | {"output": "b.npy"}).items()


def test_merging_keeps_the_scan_and_warns_without_the_flag(scan, capsys):
    io.write("a.npy", scan)
    assert complete("a.npy", "-o", "b.npy", "--merge") == 0
    assert_array_equal(np.load("b.npy")[: len(scan)], scan)
    assert "warning: b.npy: NPY cannot hold the flag" in capsys.readouterr().err


def test_stl_is_a_closed_surface(scan):
    io.write("a.npy", scan)
    assert complete("a.npy", "-o", "b.stl") == 0
    assert trimesh.load_mesh("b.stl").is_volume


def test_only_force_replaces_a_file_and_nothing_replaces_an_input(scan, capsys):
    io.write("a.ply", scan)
    Path("b.ply").write_text("mine")
    Path("link.ply").hardlink_to("a.ply")
    assert complete("a.ply", "-o", "b.ply") == 1
    assert Path("b.ply").read_text() == "mine"
    for output in ("a.ply", "link.ply", "."):
        assert complete("a.ply", "-o", output, "--force") == 1
    assert capsys.readouterr().err.count("is an input") == 3
    assert_array_equal(io.read("a.ply").points, scan)
    assert complete("a.ply", "-o", "b.ply", "--force") == 0
    assert len(io.read("b.ply")) == 2048


def test_a_batch_goes_on_past_a_bad_file(scan, capsys):
    for number, name in enumerate(["chair", "table"]):
        io.write(f"in/{name}/00.pcd", scan + 100 * number)
    io.write("in/few.xyz", scan[:5])
    Path("in/cut.ply").write_text("ply\n")
    Path("in/notes.md").write_text("not a scan")
    assert complete("in", "-o", "out", "--format", "npy", "--json") == 1
    assert sorted(path.name for path in Path("out").iterdir()) == ["chair_00.npy", "table_00.npy"]
    assert np.load("out/table_00.npy").mean() - np.load("out/chair_00.npy").mean() > 99
    out, err = capsys.readouterr()
    assert [len(part) for part in json.loads(out).values()] == [2, 2]
    assert "[4/4]" in err
    summary, cut, few = err.splitlines()[-3:]
    assert summary == "2 of 4 files failed:"
    assert "cut.ply: cut off" in cut
    assert "few.xyz: has 5 usable points" in few


def test_outputs_never_share_a_name():
    names = [
        "a/00.pcd",
        "b/00.pcd",
        "a_00.xyz",
        "c/x.pcd",
        "c/x.xyz",
        "c/Y.las",
        "c/y.las",
        "z.e57",
    ]
    batch = plan([*map(Path, names), Path("b/../z.e57")], "out", None, reads=(), writes=())
    expected = ["a_00", "b_00", "a_00_2", "x_pcd", "x_xyz", "Y", "y_2", "z"]
    assert list(batch.outputs.values()) == [Path(f"out/{stem}.ply") for stem in expected]


def test_a_search_leaves_out_hidden_files_and_earlier_outputs(scan):
    for name in ("in/a.ply", "in/._a.ply", "in/.git/b.ply", "in/out/a.ply"):
        io.write(name, scan)
    batch = plan([Path("in")], "in/out", None, reads=[".ply"], writes=())
    assert list(batch.outputs) == [Path("in/a.ply")]


def test_a_scene_stops_the_command_until_each_is_given(scan, rng, capsys):
    floor = rng.uniform([18, 28, 0], [22, 35, 0], (6000, 3))
    io.write("a.ply", np.concatenate([floor, scan, scan + np.array([0, 3, 0])]))
    assert complete("a.ply", "-o", "b.ply") == 1
    assert "--each" in capsys.readouterr().err
    assert complete("a.ply", "-o", "b.ply", "--each", "--json") == 0
    assert [each["id"] for each in json.loads(capsys.readouterr().out)["objects"]] == [1, 2]
    result = io.read("b.ply")
    middles = [result.points[result.attributes["object_id"] == n, 1].mean() for n in (1, 2)]
    assert sorted(middles) == pytest.approx([30, 33], abs=0.3)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("a.ply -o b.e57", "cannot write a result as '.e57'"),
        ("a.ply -o b.las --mesh", "cannot write a mesh"),
        ("a.ply -o b.ply --format las", "disagrees with --format"),
        ("a.ply c.ply -o b.ply", "need a folder"),
        ("a.ply c.ply -o out --model nothing", "nothing"),
        ("a.ply c.ply -o out --up sideways", "sideways"),
        ("a.ply c.ply -o out --points 7", "not 7"),
        ("empty -o out", "holds no scans"),
        ("c.ply -o b.ply", "c.ply: no such file"),
        ("a.ply -o a.ply/b.ply", "cannot be written"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(scan, capsys, arguments, cause):
    io.write("a.ply", scan)
    Path("empty").mkdir()
    assert complete(*arguments.split()) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert sorted(path.name for path in Path().iterdir()) == ["a.ply", "empty"]
