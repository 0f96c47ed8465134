"""Remakes the pictures of the window in docs/images, with the weights that ship.

xvfb-run -a -s "-screen 0 1600x1000x24" .venv/bin/python scripts/screenshots.py
"""

import runpy
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PyQt6.QtTest import QTest

from skeletail.assets import sample_scans
from skeletail.core.data import scanner
from skeletail.core.data.procedural import generate
from skeletail.core.io import write
from skeletail.viewer.application import start_qt
from skeletail.viewer.state.comparison import Show
from skeletail.viewer.state.result import Result
from skeletail.viewer.state.workspace import Tab
from skeletail.viewer.window import MainWindow

ROOT = Path(__file__).resolve().parents[1]
SIZE = (1360, 850)
UNSEEN_SEED = 900_004


def settle(window: MainWindow) -> None:
    while window.workspace.activities:
        QTest.qWait(100)
    QTest.qWait(200)


def save(window: MainWindow, name: str) -> None:
    settle(window)
    path = ROOT / "docs" / "images" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    window.grab().save(str(path))


def unseen_side(result: Result) -> tuple[float, float]:
    """Azimuth and elevation of a view from the front and from the side that the scan missed."""
    filled = result.completions[0].frame.to_model(result.dense.points[result.filled])
    return -55 * np.sign(filled[:, 2].mean()), 18


def benchmark_pairs() -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """A depth image and the whole surface of a few procedural shapes, with z up."""
    rng, z_up, pairs = np.random.default_rng(0), [2, 0, 1], {}
    for category in ("chair", "lamp", "table"):
        shape = generate(category, UNSEEN_SEED)
        seen = scanner.photograph(shape, scanner.Camera(np.array([0.9, 0.5, 1.0]), (0.008, 0.008)))
        pairs[category] = (seen[:, z_up], shape.sample(16384, rng)[:, z_up])
    return pairs


def photograph_comparison(window: MainWindow, scratch: Path) -> None:
    """A small benchmark of procedural shapes, under every shipped model."""
    workspace, crew = window.workspace, window.crew
    for name, (partial, whole) in benchmark_pairs().items():
        write(scratch / "shapes" / "partial" / f"{name}.ply", partial)
        write(scratch / "shapes" / "complete" / f"{name}.ply", whole)
    crew.opener.open([scratch / "shapes"])
    settle(window)
    workspace.set_comparing(True)
    workspace.comparison = workspace.comparison.showing(Show.ERROR)
    workspace.tab = Tab.MODELS
    workspace.reset_view()
    save(window, "window-compare.png")
    workspace.set_comparing(False)
    workspace.tab = None
    figure = ROOT / "docs" / "images" / "window-render.png"
    scans = sorted((scratch / "shapes" / "partial").iterdir())
    models = [word for name in workspace.models for word in ("--model", name)]
    options = ["-o", figure, "--force", "--scale", "1", *models]
    subprocess.run([sys.executable, ROOT / "main.py", "render", *scans, *options], check=True)


def photograph(window: MainWindow, scratch: Path) -> None:
    workspace, crew = window.workspace, window.crew
    crew.opener.open(sorted(sample_scans(), key=lambda path: path.stem != "chair")[:3])
    settle(window)
    assert workspace.document and workspace.result
    result = workspace.result
    workspace.document.selection = tuple(result.skeleton.points[result.telling_query()])
    workspace.look_from(*unseen_side(workspace.result))
    save(window, "window.png")

    photograph_comparison(window, scratch)

    scenes = runpy.run_path(str(ROOT / "tests" / "scenes.py"))
    workspace.restyle(theme="light")
    write(scratch / "room.ply", scenes["room_corner"]().points)
    crew.opener.open([scratch / "room.ply"])
    save(window, "window-scene.png")


def main() -> None:
    app = start_qt()
    with TemporaryDirectory() as folder:
        window = MainWindow(Path(folder) / "settings.json")
        window.resize(*SIZE)
        window.show()
        photograph(window, Path(folder))
        window.discard_and_close()
    app.quit()


if __name__ == "__main__":
    main()
