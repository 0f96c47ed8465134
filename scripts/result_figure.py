"""Remake docs/images/results.png, of each category's first shape: `result_figure.py PCN_DIR`."""

import sys
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from skeletail import complete, read, score
from skeletail.core.data.benchmarks import open_benchmark
from skeletail.core.data.scanner import Camera

TARGET = Path(__file__).parents[1] / "docs" / "images" / "results.png"
VIEW = Camera(np.array([1.0, 0.6, 0.9])).axes()


def draw(axes: Axes, points: np.ndarray, colours: str) -> None:
    x, y, depth = VIEW @ points.T
    order = np.argsort(-depth)
    size = 1.6 if len(points) > 4096 else 3
    axes.scatter(x[order], y[order], size, depth[order], cmap=colours, vmin=-0.7, vmax=0.4, lw=0)
    axes.set(xlim=(-0.5, 0.5), ylim=(-0.5, 0.5), aspect=1, xticks=[], yticks=[], frame_on=False)


if __name__ == "__main__":
    firsts = {pair.category: pair for pair in reversed(open_benchmark(Path(sys.argv[1])).pairs)}
    figure = Figure((2.2 * len(firsts), 7), layout="constrained")
    grid = figure.subplots(3, len(firsts))
    for column, (category, pair) in zip(grid.T, sorted(firsts.items()), strict=True):
        scan, truth = read(pair.partial).points, read(pair.complete).points
        result = complete(scan, frame="canonical").points
        column[0].set_title(f"{category}, CD-L1 {1000 * score(result, truth).cd_l1:.1f}")
        for row in zip(column, (scan, result, truth), ("Blues", "Oranges", "Greys"), strict=True):
            draw(*row)
    for axes, label in zip(grid[:, 0], ("Input", "Result", "Truth"), strict=True):
        axes.set_ylabel(label, size=13)
    figure.savefig(TARGET, dpi=100)
