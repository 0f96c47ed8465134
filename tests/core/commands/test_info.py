import json
import subprocess
import sys

import numpy as np
import pytest
import trimesh
from PIL import Image

from skeletail.core.commands.app import run


def info(*arguments):
    return run(["info", *map(str, arguments)], open_window=None)


def test_it_counts_and_bounds_the_usable_points(tmp_path, capsys):
    np.save(tmp_path / "a.npy", [[1, 2, 3], [np.nan, 9, 9], [4, 1.5, 6], [0, 0, 0], [0, 0, 0]])
    assert info(tmp_path / "a.npy", "--json") == 0
    expected = {"points": 2, "dropped": 3, "min": [1, 1.5, 3], "max": [4, 2, 6]}
    assert json.loads(capsys.readouterr().out).items() >= expected.items()


def test_it_bounds_a_mesh_by_its_vertices(tmp_path, capsys):
    trimesh.creation.icosahedron().export(tmp_path / "a.stl")
    info(tmp_path / "a.stl", "--json")
    report = json.loads(capsys.readouterr().out)
    assert report["max"] == pytest.approx(trimesh.creation.icosahedron().bounds[1])
    assert report["mesh"] == {"vertices": 12, "faces": 20, "sampled": True}


def test_names_from_a_file_are_printed_as_text(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("x,y,z,[red]a\x1b[0m\n412300.125,2,3,4\n")
    assert info(tmp_path / "a.csv") == 0
    printed = capsys.readouterr().out
    assert "412300.125" in printed
    assert "[red]a [0m" in printed


@pytest.mark.parametrize(
    ("camera", "in_file"),
    [
        ("50,25,10,5", False),
        ("# K\n50 0 10\n0 25 5\n0 0 1\n", True),
        ('{"intrinsic_matrix": [50, 0, 0, 0, 25, 0, 10, 5, 1]}', True),
        ('{"fx": "50", "fy": 25, "ppx": 10, "ppy": 5}', True),
    ],
)
def test_intrinsics_are_typed_or_read_from_a_file(tmp_path, capsys, camera, in_file):
    Image.fromarray(np.full((11, 21), 2000, np.uint16)).save(tmp_path / "a.png")
    (tmp_path / "camera").write_text(camera)
    given = tmp_path / "camera" if in_file else camera
    assert info(tmp_path / "a.png", "--intrinsics", given, "--depth-scale", 1000, "--json") == 0
    assert json.loads(capsys.readouterr().out)["max"] == pytest.approx([0.4, 0.4, 2])


@pytest.mark.parametrize(
    ("options", "cause"), [([], "a.ply: no such file"), (["--intrinsics", "1,2"], "four numbers")]
)
def test_a_mistake_is_one_line(tmp_path, capsys, options, cause):
    assert info(tmp_path / "a.ply", "--json", *options) == 1
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err


def test_it_does_not_import_torch(tmp_path):
    (tmp_path / "a.xyz").write_text("1 2 3\n")
    script = (
        "import sys; from skeletail.core.commands.app import run;"
        "assert run(['info', 'a.xyz'], None) == 0 and 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-I", "-c", script], cwd=tmp_path, check=True)
