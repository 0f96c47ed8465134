"""`skeletail evaluate`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from skeletail.core.commands.options import (
    MODEL_HELP,
    DeviceOption,
    JsonOption,
    PointsOption,
    SeedOption,
    print_json,
    print_table,
)
from skeletail.core.limits import DEFAULT_POINTS, MIN_POINTS

if TYPE_CHECKING:
    from skeletail.core.evaluation import Report
    from skeletail.core.metrics import Scores

DEFINITIONS = {
    "cd_l1": "CD-L1 x 1000: mean nearest distance, averaged over both directions",
    "cd_l2": "CD-L2 x 1000: mean squared nearest distance, summed over both directions",
    "f_score": "F-score at 1% of the complete shape's diagonal",
}


class PoseChoice(StrEnum):
    heading = "heading"
    any = "any"


def evaluate(
    dataset: Annotated[Path, typer.Argument(help="PCN's layout, or partial/ and complete/.")],
    models: Annotated[list[str] | None, typer.Option("--model", help=MODEL_HELP)] = None,
    points: PointsOption = DEFAULT_POINTS,
    input_points: Annotated[
        int | None, typer.Option(min=MIN_POINTS, help="Keep this many points of each scan.")
    ] = None,
    pose: Annotated[
        PoseChoice | None,
        typer.Option(help="Move, scale and turn each scan at random: about y, or any way."),
    ] = None,
    device: DeviceOption = "auto",
    seed: SeedOption = 0,
    as_json: JsonOption = False,
) -> None:
    """Score models against the true shapes of a data set, by category."""
    from rich.console import Console
    from rich.progress import Progress

    from skeletail.core import evaluation
    from skeletail.core.data.benchmarks import open_benchmark
    from skeletail.core.models.catalog import DEFAULT_MODEL

    benchmark, console = open_benchmark(dataset), Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Evaluating", total=len(benchmark.pairs))
        reports, baseline = evaluation.evaluate(
            benchmark,
            models or [DEFAULT_MODEL],
            points=points,
            input_points=input_points,
            pose=pose.value if pose else None,
            device=device,
            seed=seed,
            advance=lambda: bar.advance(task),
        )
    if as_json:
        options = {"points": points, "input_points": input_points, "pose": pose, "seed": seed}
        print_json(
            {"dataset": str(dataset), "layout": benchmark.layout, "scans": len(benchmark.pairs)}
            | options
            | {"metrics": DEFINITIONS, "models": [_as_json(report) for report in reports]}
            | {"input_alone": _as_json(baseline)}
        )
        return
    for report in reports:
        rows = [*report.by_category().items(), ("mean", report.mean())]
        print_table(
            f"{report.name}: {len(report.rows)} scans, {points:,} points out",
            ["Category", "CD-L1 x 1000", "CD-L2 x 1000", "F-score"],
            [_cells(*row) for row in [*rows, (baseline.name, baseline.mean())]],
            numeric=True,
        )
    print("\n".join(DEFINITIONS.values()))


def _scaled(scores: "Scores") -> dict[str, float]:
    return {"cd_l1": 1000 * scores.cd_l1, "cd_l2": 1000 * scores.cd_l2, "f_score": scores.f_score}


def _cells(name: str, scores: "Scores") -> list[str]:
    return [name, *map(format, _scaled(scores).values(), (".2f", ".3f", ".3f"))]


def _as_json(report: "Report") -> dict[str, Any]:
    return {
        "model": report.name,
        **_scaled(report.mean()),
        "categories": {name: _scaled(scores) for name, scores in report.by_category().items()},
        "scans": {pair.name: _scaled(scores) for pair, scores in report.rows},
    }
