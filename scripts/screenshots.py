"""Remakes the pictures of the window in docs/images, with the weights that ship, and prints the
rows of the table in docs/attention.md.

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
from skeletail.core.completion import Completion
from skeletail.core.data import scanner
from skeletail.core.data.procedural import generate
from skeletail.core.experiment import Cut
from skeletail.core.io import read, write
from skeletail.core.ops.search import nearest
from skeletail.core.pipeline import complete
from skeletail.viewer.application import start_qt
from skeletail.viewer.state.comparison import Show
from skeletail.viewer.state.modes import Tab
from skeletail.viewer.state.result import Result
from skeletail.viewer.state.selection import Selection
from skeletail.viewer.window import MainWindow

ROOT = Path(__file__).resolve().parents[1]
SIZE = (1360, 850)
PICTURED = ("sdt-plus", "sdt")
UNSEEN_SEED = 900_004
# In the model frame: the least gap that counts as unseen, and the reach of "near".
UNSEEN, NEAR = 0.05, 0.1


def settle(window: MainWindow) -> None:
    while window.workspace.activities:
        QTest.qWait(100)
    QTest.qWait(200)
    plot = window.sidebar.attention.plot
    while plot.isVisible() and plot.drawn is not plot.chart:
        QTest.qWait(100)


def save(window: MainWindow, name: str) -> None:
    settle(window)
    path = ROOT / "docs" / "images" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    window.grab().save(str(path))


def unseen_side(result: Result) -> tuple[float, float]:
    """Azimuth and elevation of a view from the front and from the side that the scan missed."""
    filled = result.completions[0].frame.to_model(result.dense.points[result.filled])
    return -55 * np.sign(filled[:, 2].mean()), 18


def mirror_shares(done: Completion) -> dict[int, tuple[float, float]]:
    """For each unseen skeleton point whose mirror image was seen, the part of its cross-attention
    that falls near that image, and the part that even attention would put there."""
    layer = done.layer()
    skeleton, scan, keys = map(
        done.frame.to_model, (done.skeleton, done.scan.points, layer.keys.points)
    )
    images = skeleton * (1, 1, -1)
    is_apart = np.abs(skeleton[:, 2]) > NEAR
    is_unseen = (nearest(skeleton, scan)[0] > UNSEEN) & (nearest(images, scan)[0] < UNSEEN)
    shares = {}
    for query in np.flatnonzero(is_apart & is_unseen).tolist():
        is_near = np.linalg.norm(keys - images[query], axis=1) < NEAR
        shares[query] = layer.row(query).weights[is_near].sum(), is_near.mean()
    return shares


def print_mirror_shares(models: list[str]) -> None:
    """The table of docs/attention.md."""
    for model in models:
        completions = [complete(read(path), model) for path in sample_scans()]
        if completions[0].has_cross_attention:
            shares = [share for done in completions for share in mirror_shares(done).values()]
            near, even = np.mean(shares, axis=0)
            print(f"| `{model}` | {len(shares)} | {near:.0%} | {even:.0%} |")


def photograph_attention(window: MainWindow) -> None:
    """The unseen point of the scan on show that draws most on its mirror image."""
    workspace, pages = window.workspace, window.sidebar.pages
    result = workspace.result
    shares = mirror_shares(result.only)
    query = max(shares, key=shares.get)
    workspace.select(Selection.at(result.skeleton.points[query]))
    workspace.look_from(*unseen_side(result))
    save(window, "window.png")

    workspace.restyle(theme="light")
    workspace.toggle_all_heads()
    save(window, "attention-heads.png")
    workspace.toggle_all_heads()

    workspace.restyle(theme="dark")
    workspace.select(None)
    points = result.inputs.points
    heights = result.only.frame.to_model(points)[:, 1]
    high = points[np.abs(heights - np.percentile(heights, 88)).argmin()]
    workspace.vary(points=1024, noise=0.002, cuts=(Cut(tuple(high), 0.12 * result.size),))
    workspace.select(Selection.at(high))
    pages.setCurrentWidget(window.sidebar.experiment)
    save(window, "attention-what-if.png")
    workspace.undo()
    workspace.select(None)
    pages.setCurrentWidget(window.sidebar.pose)


def benchmark_pairs() -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """A depth image and the whole surface of a few procedural shapes, with z up."""
    rng, z_up, pairs = np.random.default_rng(0), [2, 0, 1], {}
    for category in ("chair", "lamp", "table"):
        shape = generate(category, UNSEEN_SEED)
        seen = scanner.photograph(shape, scanner.Camera(np.array([0.9, 0.5, 1.0]), (0.008, 0.008)))
        pairs[category] = (seen[:, z_up], shape.sample(16384, rng)[:, z_up])
    return pairs


def render(name: str, *arguments: object) -> None:
    models = [word for model in PICTURED for word in ("--model", model)]
    command = [sys.executable, ROOT / "main.py", "render", *arguments, *models]
    subprocess.run([*map(str, command), "--force", "-o", ROOT / "docs/images" / name], check=True)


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
    scans = sorted((scratch / "shapes" / "partial").iterdir())
    render("window-render.png", *scans, "--scale", 1)
    shares = mirror_shares(complete(read(scans[0]), PICTURED[0]))
    query = max(shares, key=shares.get)
    render(
        "attention-mirror.png", scans[0], "--show", "attention", "--query", query, "--scale", 1.3
    )


def photograph(window: MainWindow, scratch: Path) -> None:
    workspace, crew = window.workspace, window.crew
    crew.opener.open(sorted(sample_scans(), key=lambda path: path.stem != "chair")[:3])
    settle(window)
    photograph_attention(window)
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
    print_mirror_shares(list(window.workspace.models))
    app.quit()


if __name__ == "__main__":
    main()
