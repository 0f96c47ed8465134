"""The plot of error against input points."""

from collections import defaultdict
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from skeletail.core.evaluation.study import Study
from skeletail.core.files import atomic_path

_MARKERS = "osD^vPX"


@rc_context({"text.parse_math": False})  # a name may hold dollar signs
def write_plot(study: Study, path: Path) -> None:
    """A line for each model and output size."""
    metric = study.measures.leading
    lines = defaultdict(list)
    for report in study.reports:
        name = f"{Path(report.name).name or report.name}, {report.count('points_out'):,} points"
        given = report.input_points or report.count("points_in")
        lines[report.name, name].append((given, study.scaled(report.overall())[metric.key]))

    figure = Figure((6.4, 4.2), layout="constrained")
    axes = figure.subplots()
    drawn = [
        axes.plot(*zip(*sorted(line), strict=True), marker=_MARKERS[at % len(_MARKERS)])[0]
        for at, line in enumerate(lines.values())
    ]
    counts = sorted({count for line in lines.values() for count, _ in line})
    axes.set_xscale("log", base=2)
    axes.set_xticks(counts, [f"{count:,}" for count in counts])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_ylim(0, 1.1 * max(error for line in lines.values() for _, error in line) or 1)
    axes.set(xlabel="Input points", ylabel=f"{metric.label} (lower is better)")
    axes.set_title(f"{study.benchmark.layout}, {len(study.reports[0].entries):,} scans", loc="left")
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(drawn, [name for _, name in lines], frameon=False)
    with atomic_path(path) as scratch:
        figure.savefig(scratch, dpi=200)
