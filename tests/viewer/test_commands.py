import json
import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image


def run_without_display(*arguments):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    command = [sys.executable, "-m", "skeletail.main", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_render_draws_every_cell_and_replaces_nothing(chair_file):
    figure = chair_file.with_name("figure.png")
    options = ["-o", figure, "--model", "sdt", "--model", "sdt-plus", "--points", "2048"]
    run = run_without_display("render", chair_file, chair_file, *options, "--scale", "1", "--json")
    assert run.returncode == 0, run.stderr
    assert len(json.loads(run.stdout)["columns"]) == 5
    image = np.array(Image.open(figure).convert("RGB"))
    cells = [cell for row in np.array_split(image, 2) for cell in np.split(row, 5, axis=1)]
    assert all((cell[40:-60] < 235).any(2).sum() > 500 for cell in cells)
    again = run_without_display("render", chair_file, *options)
    assert again.returncode == 1 and "--force" in again.stderr


def test_triton_can_be_imported_after_drawing(chair_file):
    pytest.importorskip("triton")
    code = "from skeletail.main import main\ntry: main()\nfinally: import triton"
    arguments = ["render", chair_file, "-o", chair_file.with_suffix(".png"), "--scale", "0.5"]
    assert subprocess.run([sys.executable, "-c", code, *arguments]).returncode == 0
