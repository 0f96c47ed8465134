"""Remakes the pictures of the window in docs/images, with the weights that ship.

xvfb-run -a -s "-screen 0 1600x1000x24" .venv/bin/python scripts/screenshots.py
"""

import runpy
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PyQt6.QtTest import QTest

from skeletail.assets import sample_scans
from skeletail.core.io import write
from skeletail.core.ops.search import nearest
from skeletail.viewer.application import start_qt
from skeletail.viewer.state.result import Result
from skeletail.viewer.window import MainWindow

ROOT = Path(__file__).resolve().parents[1]
SIZE = (1360, 850)


def settle(window: MainWindow) -> None:
    while window.workspace.activities:
        QTest.qWait(100)
    QTest.qWait(200)


def save(window: MainWindow, name: str) -> None:
    settle(window)
    path = ROOT / "docs" / "images" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    window.grab().save(str(path))


def telling_query(result: Result) -> int:
    """Of the tenth of the skeleton that is farthest from the scan, the one that draws on most."""
    gaps = nearest(result.skeleton.points, result.inputs.points)[0]
    unseen = np.argsort(-gaps)[: len(gaps) // 10]
    return int(max(unseen, key=lambda query: result.heatmap(query).sum()))


def unseen_side(result: Result) -> tuple[float, float]:
    """Azimuth and elevation of a view from the front and from the side that the scan missed."""
    filled = result.completions[0].frame.to_model(result.dense.points[result.filled])
    return -55 * np.sign(filled[:, 2].mean()), 18


def photograph(window: MainWindow, scratch: Path) -> None:
    workspace, crew = window.workspace, window.crew
    crew.opener.open(sorted(sample_scans(), key=lambda path: path.stem != "chair")[:3])
    settle(window)
    assert workspace.document and workspace.result
    workspace.document.selection = telling_query(workspace.result)
    workspace.look_from(*unseen_side(workspace.result))
    save(window, "window.png")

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
        window.close()
    app.quit()


if __name__ == "__main__":
    main()
