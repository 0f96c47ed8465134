"""The plot of an evaluation's errors: against input points, or else by category."""

import warnings
from collections import defaultdict
from io import BytesIO
from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from skeletail.core.evaluation.report import Report
from skeletail.core.evaluation.study import Study
from skeletail.core.files import atomic_path
from skeletail.core.io.faults import one_line

_MARKERS = "osD^vPX"
# Inches.
_WIDTH, _HEIGHT, _CATEGORY_WIDTH = 6.4, 4.2, 0.4


@rc_context({"text.parse_math": False})  # a name may hold dollar signs
def write_plot(study: Study, path: Path) -> None:
    """A line, or a set of bars, for each model and output size."""
    series = defaultdict(list)
    for report in study.reports:
        name = f"{Path(report.name).name or report.name}, {report.count('points_out'):,} points"
        series[report.name, one_line(name)].append(report)

    figure = Figure((_WIDTH, _HEIGHT), layout="constrained")
    axes = figure.subplots()
    if len(study.input_points) > 1:
        drawn = _lines(axes, study, list(series.values()))
    else:
        drawn = _bars(axes, study)
        figure.set_figwidth(max(_WIDTH, _CATEGORY_WIDTH * len(axes.get_xticks())))
    axes.set_ylabel(f"{study.measures.leading.label} (lower is better)")
    axes.set_title(f"{study.benchmark.layout}, {len(study.reports[0].entries):,} scans", loc="left")
    axes.spines[["top", "right"]].set_visible(False)
    names = [name for _, name in series]
    figure.legend(drawn, names, loc="outside lower center", ncols=3, frameon=False, fontsize=9)
    picture = BytesIO()  # matplotlib's PDF writer hides a full disk behind another error
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(picture, format=path.suffix[1:].lower(), dpi=200)
    with atomic_path(path) as scratch:
        scratch.write_bytes(picture.getvalue())


def _lines(axes: Axes, study: Study, series: list[list[Report]]) -> list[Artist]:
    key = study.measures.leading.key
    lines = [
        sorted((report.input_points, study.scaled(report.overall())[key]) for report in reports)
        for reports in series
    ]
    drawn: list[Artist] = [
        axes.plot(*zip(*line, strict=True), marker=_MARKERS[at % len(_MARKERS)])[0]
        for at, line in enumerate(lines)
    ]
    counts = sorted(filter(None, study.input_points))
    axes.set_xscale("log", base=2)
    axes.set_xticks(counts, [f"{count:,}" for count in counts])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_ylim(0, 1.1 * max(error for line in lines for _, error in line) or 1)
    axes.set_xlabel("Input points")
    axes.grid(alpha=0.3)
    return drawn


def _bars(axes: Axes, study: Study) -> list[Artist]:
    key, width = study.measures.leading.key, 0.8 / len(study.reports)
    names = [*map(one_line, study.reports[0].categories()), "mean"]
    places, drawn = np.arange(len(names)), []
    for at, report in enumerate(study.reports):
        errors = [study.scaled(it)[key] for it in (*report.categories().values(), report.overall())]
        drawn.append(axes.bar(places - 0.4 + (at + 0.5) * width, errors, width)[0])
    axes.set_xticks(places, names, rotation=35, ha="right", rotation_mode="anchor")
    axes.grid(axis="y", alpha=0.3)
    axes.set_axisbelow(True)
    return drawn
