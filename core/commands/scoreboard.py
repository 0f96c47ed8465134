"""An evaluation as tables for the terminal."""

from itertools import count
from pathlib import Path

from skeletail.core.commands.options import print_table, printable, quoted
from skeletail.core.evaluation.measures import Metric, Values
from skeletail.core.evaluation.report import Report
from skeletail.core.evaluation.study import FRAMINGS, Study

_LONGEST_HEADING = 12


def print_study(study: Study) -> None:
    _print_categories(study)
    _print_means(study)
    benchmark = study.benchmark
    for metric in study.measures.metrics.values():
        print(printable(f"{metric.label}: {metric.definition}"))
    unit = "the benchmark's units" if benchmark.normalised else "diagonals of the true shape's box"
    mean = "within each category, then over them" if benchmark.average == "category" else "by scan"
    print(f"Distances are in {unit}, averaged {mean}.")
    if any(report.training_data for report in study.reports):
        print(f"Frame: {FRAMINGS[study.framing]}.")
    if study.worst_count:
        _print_worst(study)


def render_line(study: Study, folder: Path, options: list[str]) -> str:
    """The command that draws the scans in a folder from `save_worst`, under the study's models.

    Empty if it has only saved results, which `render` does not draw.
    """
    models = [word for it in study.contenders if isinstance(it, str) for word in ("--model", it)]
    words = [*models, *options, "--as-object", "--show", "result", "-o", str(folder / "figure.png")]
    scans = f"{quoted(str(folder / 'partial'))}/*.ply"
    return " ".join(["skeletail render", scans, *map(quoted, words)]) if models else ""


def _headings(study: Study) -> list[str]:
    """For a column of each report: their names, or numbers if those repeat or are too long."""
    names = [printable(report.name) for report in study.reports]
    if len(set(names)) == len(names) and max(map(len, names)) <= _LONGEST_HEADING:
        return names
    return [f"#{number}" for number in range(1, len(names) + 1)]


def _print_worst(study: Study) -> None:
    leading, headings = study.measures.leading, _headings(study)
    rows = [
        [
            f"{rank} {entries[0].scan.category}",
            *(_cell(leading, entry.values) for entry in entries),
            entries[0].scan.name,
        ]
        for rank, entries in enumerate(study.worst(), 1)
    ]
    print()
    title = f"{leading.label} of the worst scans of {headings[0]}"
    print_table(title, ["Rank", *headings, "Id"], rows, numeric=True)


def _print_categories(study: Study) -> None:
    """Every score of a lone contender, or the leading score of several side by side."""
    reports, leading = study.reports, study.measures.leading
    scores = [
        [*it.categories().items(), *it.levels().items(), ("mean", it.overall())] for it in reports
    ]
    if len(reports) == 1:
        metrics = list(study.measures.metrics.values())
        title, header = f"{reports[0].name} by category", [metric.label for metric in metrics]
        rows = [[name, *(_cell(it, values) for it in metrics)] for name, values in scores[0]]
    else:
        title, header = f"{leading.label} by category", _headings(study)
        rows = [
            [row[0][0], *(_cell(leading, values) for _, values in row)]
            for row in zip(*scores, strict=True)
        ]
    print_table(title, ["Category", *header], rows, numeric=True)


def _print_means(study: Study) -> None:
    benchmark, metrics = study.benchmark, study.measures.metrics.values()
    sources = dict.fromkeys(
        report.training_data for report in study.reports if report.training_data
    )
    notes = {data: f"[{number}]" for data, number in zip(sources, count(1))}

    def row(name: str, report: Report, data: str) -> list[str]:
        given, mean = report.input_points, report.overall()
        sizes = [f"{given:,}" if given else "all", f"{report.count('points_out'):,}"]
        return [name, *sizes, *(_cell(metric, mean) for metric in metrics), data]

    rows = [
        row(
            f"{heading} {report.name}" if heading.startswith("#") else report.name,
            report,
            notes.get(report.training_data, "unknown"),
        )
        for heading, report in zip(_headings(study), study.reports, strict=True)
    ]
    rows += [row(report.name, report, "") for report in study.baselines]
    truths = dict.fromkeys(f"{report.count('truth_points'):,}" for report in study.reports)
    title = f"{benchmark.layout} {benchmark.split}, {len(study.reports[0].entries):,} scans"
    title += f", against {' and '.join(truths)} true points" if benchmark.has_truth else ""
    header = ["Model", "In", "Out", *(metric.label.replace(" x", "\nx") for metric in metrics)]
    print_table(title, [*header, "Data"], rows, numeric=True)
    for data, note in notes.items():
        print(printable(f"{note} Trained on: {'; '.join(data)}"))


def _cell(metric: Metric, values: Values) -> str:
    return f"{metric.scale * values[metric.key]:.{metric.decimals}f}"
