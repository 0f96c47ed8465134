"""Draws runs' curves with matplotlib, without a widget, so that a worker can do it."""

import math
from itertools import groupby
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator

from skeletail.viewer.theme import Theme
from skeletail.viewer.training.history import History

Series = tuple[np.ndarray, np.ndarray]

RATE = "learning rate"
SCORES: dict[str, tuple[str, Any]] = {
    "cd_l1": ("true frame", "-"),
    "placed_cd_l1": ("placed from any pose", "--"),
}
DPI, FONT = 96, 8
MOST_POINTS = 60
# In logical pixels: the room left of, below, right of and above each plot.
MARGINS = (52, 8, 12, 22)
AXIS_ROOM = 18
VALIDATION_SHARE = 0.38


def loss_series(history: History) -> dict[str, Series]:
    """Steps and values of each term, with gaps in the phases that lack it, and of the rate."""
    events = history.progress
    steps = np.array([event.step for event in events])
    names = dict.fromkeys(name for event in events for name in event.losses)
    values = {name: [event.losses.get(name, np.nan) for event in events] for name in names}
    values |= {RATE: [event.rate for event in events]} if events else {}
    return {name: (_binned(steps), _binned(np.array(each))) for name, each in values.items()}


def phases(history: History) -> list[tuple[str, int, int]]:
    """Each phase's name, and its first and last step."""
    spans, start = [], 0
    for name, events in groupby(history.progress, lambda event: event.phase):
        spans.append((name, start, start := list(events)[-1].step))
    return spans if any(name for name, _, _ in spans) else []


class Plot:
    """Validation on the left, and a small plot for each loss term. One thread at a time."""

    def __init__(self) -> None:
        self.figure = Figure()
        self.axes: dict[str, Axes] = {}
        self._canvas = FigureCanvasAgg(self.figure)
        self._arranged_for: object = None

    def draw(
        self, runs: dict[History, str], theme: Theme, size: tuple[int, int], ratio: float
    ) -> np.ndarray:
        """[height, width, 4] pixels, for begun runs and their colours. The first has its phases."""
        series = {history: loss_series(history) for history in runs}
        terms = dict.fromkeys(name for each in series.values() for name in each if name != RATE)
        self._arrange(["", *terms, RATE], theme, size, ratio)
        end = max(history.progress[-1].step for history in runs)
        for axes in self.axes.values():
            for artist in [*axes.lines, *axes.patches, *axes.texts]:
                artist.remove()
        for history, color in reversed(runs.items()):
            for name, (steps, values) in series[history].items():
                marker = "." if np.isfinite(values).sum() < 3 else ""
                self.axes[name].plot(steps, values, color=color, linewidth=1.2, marker=marker)
        self._draw_validation(runs, theme)
        for axes in self.axes.values():
            axes.relim()
            axes.autoscale_view(scalex=False)
            axes.set_xlim(-0.03 * end, 1.03 * end)
        self._draw_phases(phases(next(iter(runs))), theme, end)
        self._canvas.draw()
        return np.array(self._canvas.buffer_rgba())

    def _draw_validation(self, runs: dict[History, str], theme: Theme) -> None:
        axes, key = self.axes[""], {}
        for history, color in reversed(runs.items()):
            scored = sorted(history.validations, key=lambda event: event.step)
            for name, (meaning, dashes) in SCORES.items():
                points = [(each.step, each.scores[name]) for each in scored if name in each.scores]
                if points:
                    axes.plot(*zip(*points, strict=True), f"o{dashes}", c=color, ms=3.5, lw=1.4)
                    key[meaning] = Line2D([], [], color=theme.muted, linestyle=dashes, lw=1.4)
            if (best := history.best) and "cd_l1" in best.scores:
                axes.plot(best.step, best.scores["cd_l1"], "o", ms=9, mfc="none", mec=color)
                key["best weights"] = Line2D([], [], ls="", marker="o", mfc="none", mec=theme.muted)
        axes.tick_params(labelleft=bool(key))
        if not key:
            text: dict[str, Any] = {"ha": "center", "color": theme.muted, "size": FONT}
            axes.text(0.5, 0.5, "Not validated yet", transform=axes.transAxes, **text)
        legend = axes.legend(
            key.values(),
            key,
            loc="best",
            fontsize=FONT,
            labelcolor=theme.muted,
            facecolor=theme.pane,
            edgecolor="none",
        )
        legend.set_visible(bool(key))

    def _draw_phases(self, spans: list[tuple[str, int, int]], theme: Theme, end: float) -> None:
        for number, (name, first, last) in enumerate(spans):
            for axes in self.axes.values() if number % 2 else ():
                axes.axvspan(first, last, color=theme.muted, alpha=0.13, linewidth=0)
            axes = self.axes[""]
            axes.text(
                first + 0.015 * end,
                0.02,
                name,
                transform=axes.get_xaxis_transform(),
                rotation=90,
                va="bottom",
                color=theme.muted,
                size=FONT,
                parse_math=False,
            )

    def _arrange(self, names: list[str], theme: Theme, size: tuple[int, int], ratio: float) -> None:
        """Making axes takes longer than drawing them, so they are kept while they will do."""
        if (names, theme, size, ratio) == self._arranged_for:
            return
        self._arranged_for, figure, (width, height) = (names, theme, size, ratio), self.figure, size
        figure.clear()
        figure.set(facecolor=theme.pane, dpi=DPI * ratio, size_inches=(width / DPI, height / DPI))
        small = len(names) - 1
        columns = math.ceil(small / min(3, math.ceil(math.sqrt(small))))
        rows = math.ceil(small / columns)
        split, tall = VALIDATION_SHARE * width, height - AXIS_ROOM - 4
        cells: list[tuple[float, ...]] = [(0.0, AXIS_ROOM, split, tall)]
        for number in range(small):
            row, column = divmod(number, columns)
            across, down = (width - split - 6) / columns, tall / rows
            cells.append(
                (split + column * across, AXIS_ROOM + tall - (row + 1) * down, across, down)
            )
        left, below, right, above = MARGINS
        self.axes = {}
        for number, (name, (x, y, across, down)) in enumerate(zip(names, cells, strict=True)):
            box = (x + left, y + below, max(across - left - right, 1), max(down - below - above, 1))
            axes = self.axes[name] = figure.add_axes(tuple(np.divide(box, 2 * size)))
            _dress(axes, name, theme, is_lowest=not name or number + columns > small)


def _dress(axes: Axes, term: str, theme: Theme, *, is_lowest: bool) -> None:
    title = term.capitalize() or "Validation CD-L1 \N{MULTIPLICATION SIGN} 1000, by step"
    title += " loss" * (term not in ("", RATE))
    axes.set_title(
        title, loc="left", size=FONT + 0.5, color=theme.text, pad=4, y=1, parse_math=False
    )
    axes.set_facecolor("none")
    axes.margins(y=0.12)
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.spines["bottom"].set_color(theme.border)
    axes.grid(axis="y", color=theme.grid, linewidth=0.8)
    axes.tick_params(colors=theme.muted, labelsize=FONT - 0.5, length=0, labelbottom=is_lowest)
    axes.xaxis.set_major_locator(MaxNLocator(3 if term else 5, integer=True))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda step, _: f"{round(step):,}"))
    axes.yaxis.set_major_locator(MaxNLocator(3 if term else 5))
    axes.yaxis.set_major_formatter(FuncFormatter(_tick))


def _tick(value: float, _: object) -> str:
    text = f"{round(value, 12) + 0:.4g}"
    return text if len(text) <= 7 else f"{value:.1e}".replace("e-0", "e-").replace(".0e", "e")


def _binned(values: np.ndarray) -> np.ndarray:
    """Means of neighbours, for a long run."""
    starts = np.arange(0, len(values), math.ceil(len(values) / MOST_POINTS))
    return np.add.reduceat(values, starts) / np.diff(starts, append=len(values))
