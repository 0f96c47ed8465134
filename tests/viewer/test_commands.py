import json
import os
import subprocess
import sys
from ctypes.util import find_library

import numpy as np
import pytest
from PIL import Image

from skeletail import complete, read, score, write
from skeletail.core.commands.app import run
from skeletail.viewer.commands import render


@pytest.fixture
def rendering(qapp, capsys):
    def rendering(*words):
        status = run(["render", *map(str, words)], lambda files: 0, [render])
        return status, *capsys.readouterr()

    return rendering


def run_without_display(*arguments):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    command = [sys.executable, "-m", "skeletail.main", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_render_draws_every_cell_and_replaces_nothing(chair_file):
    figure = chair_file.with_name("figure.png")
    options = ["-o", figure, "--model", "sdt", "--model", "sdt-plus", "--points", "2048"]
    first = run_without_display(
        "render", chair_file, chair_file, *options, "--scale", "1", "--json"
    )
    assert first.returncode == 0, first.stderr
    assert len(json.loads(first.stdout)["columns"]) == 5
    image = np.array(Image.open(figure).convert("RGB"))
    cells = [cell for row in np.array_split(image, 2) for cell in np.split(row, 5, axis=1)]
    assert all((cell[40:-60] < 235).any(2).sum() > 500 for cell in cells)
    again = run_without_display("render", chair_file, *options)
    assert again.returncode == 1 and "--force" in again.stderr


def test_the_worst_scans_of_a_benchmark_are_drawn_in_its_frame(rendering, benchmark, tmp_path):
    errors = {}
    for scan in benchmark.glob("test/partial/*/*/00.pcd"):
        truth = read(benchmark / f"test/complete/1/{scan.parent.name}.pcd").points
        done = complete(read(scan), points=2048, frame="canonical")
        errors[str(scan)] = score(done.points, truth).cd_l1
    write(benchmark / "test/partial/1/few/00.pcd", truth[:5])
    write(benchmark / "test/complete/1/few.pcd", truth)
    options = ["-o", tmp_path / "worst.png", "--points", 2048, "--scale", 0.5, "--show", "error"]
    status, out, warnings = rendering(benchmark, "--worst", 2, *options, "--json")
    assert status == 0 and "left out: 1" in warnings
    assert json.loads(out)["scans"] == sorted(errors, key=errors.get, reverse=True)[:2]
    assert json.loads(out)["columns"] == ["Input", "sdt-plus: error", "Reference"]


def test_render_refuses_before_it_completes_anything(rendering, chair_file, monkeypatch):
    monkeypatch.setattr("skeletail.core.pipeline.complete", None)
    output = ["-o", chair_file.with_suffix(".png")]
    assert "no true shape" in rendering(chair_file, "--worst", 1, *output)[2]
    assert "too large" in rendering(*[chair_file] * 30, "--scale", 8, *output)[2]
    if not (find_library("OSMesa") or sys.platform == "darwin"):
        monkeypatch.setenv("VTK_DEFAULT_OPENGL_WINDOW", "vtkOSOpenGLRenderWindow")
        assert "needs OpenGL" in rendering(chair_file, *output)[2]
    monkeypatch.setitem(sys.modules, "skeletail.viewer.plates", None)
    assert "library that is missing" in rendering(chair_file, *output)[2]


def test_triton_can_be_imported_after_drawing(chair_file):
    pytest.importorskip("triton")
    code = "from skeletail.main import main\ntry: main()\nfinally: import triton"
    arguments = ["render", chair_file, "-o", chair_file.with_suffix(".png"), "--scale", "0.5"]
    assert subprocess.run([sys.executable, "-c", code, *arguments]).returncode == 0


def test_a_folder_of_depth_images_is_drawn_once_its_camera_is_given(rendering, tmp_path, rng):
    Image.fromarray(rng.integers(900, 1100, (12, 12), np.uint16)).save(tmp_path / "depth.png")
    options = ["--as-object", "--model", "pcn", "--scale", 0.5, "-o", tmp_path / ".figure.png"]
    assert "holds no scans" in rendering(tmp_path, *options)[2]
    camera = ["--intrinsics", "50,50,6,6", "--depth-scale", 1]
    status, out, _ = rendering(tmp_path, *options, *camera, "--json")
    assert (status, json.loads(out)["scans"]) == (0, [str(tmp_path / "depth.png")])
