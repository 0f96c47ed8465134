"""`skeletail ablate`."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from skeletail.core.commands import options
from skeletail.core.commands.steering import Steering
from skeletail.core.errors import SkeletailError
from skeletail.core.files import atomic_path
from skeletail.core.training.events import Progress
from skeletail.core.training.studies import STUDIES

DEFAULT_STEPS = 1000


def ablate(
    studies: Annotated[
        list[str], typer.Argument(metavar="STUDY...", help=f"Any of {', '.join(STUDIES)}; or all.")
    ],
    benchmark: Annotated[Path, typer.Option(metavar="DATASET", help="What to score on.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="For the runs and the results.")
    ],
    data: Annotated[
        Path | None, typer.Option(help="What to train on.", show_default="procedural shapes")
    ] = None,
    steps: Annotated[
        int | None, typer.Option(min=1, help="For each variant.", show_default=str(DEFAULT_STEPS))
    ] = None,
    minutes: Annotated[float | None, typer.Option(help="Or this much time for each.")] = None,
    preset: Annotated[str, typer.Option(help="compact, or paper.")] = "compact",
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change one setting of every variant."),
    ] = None,
    emd: Annotated[bool, typer.Option("--emd", help="Also score EMD, which is slow.")] = False,
    seed: options.SeedOption = 0,
    device: options.DeviceOption = "auto",
    as_json: options.JsonOption = False,
) -> None:
    """Train and score the variants of a paper's ablation. Run it again to go on after Ctrl+C."""
    names = list(STUDIES if "all" in studies else dict.fromkeys(studies))
    if unknown := [name for name in names if name not in STUDIES]:
        raise SkeletailError(f"no study is called {unknown[0]!r}; try {', '.join(STUDIES)} or all")
    if minutes is not None and (steps is not None or not 0 < minutes < float("inf")):
        raise SkeletailError("give --steps, or --minutes above 0, but not both")
    values = options.assigned(assignments)

    from skeletail.core.data.benchmarks import open_benchmark
    from skeletail.core.evaluation import Measures
    from skeletail.core.training.ablation import Ablation
    from skeletail.core.training.settings import Budget

    # All that can be refused is, before any time goes into training.
    scans = open_benchmark(benchmark)
    measures = Measures(scans, ["cd_l1", *["emd"] * emd])
    budget = Budget(minutes, None if minutes else steps or DEFAULT_STEPS)
    ablation = Ablation(output, budget, data, preset, values, seed, device)
    runs, steering = ablation.runs([STUDIES[name] for name in names]), Steering()

    with steering.listening(stdin=False):
        for number, (folder, settings) in enumerate(runs.items(), 1):
            title = f"Run {number} of {len(runs)}: {folder.name}"
            print(title, file=sys.stderr)
            with options.progress_bar("Training", 100) as advance:
                shown = 0
                for event in ablation.train(folder, settings, steering.stop.is_set):
                    while isinstance(event, Progress) and shown < 100 * event.done:
                        advance()
                        shown += 1
            if steering.stop.is_set():
                print("Saved. The same command goes on from here.", file=sys.stderr)
                raise typer.Abort

    results = {}
    for name in names:
        results[name] = {
            "title": STUDIES[name].title,
            "benchmark": str(benchmark),
            "preset": preset,
            "budget": asdict(budget),
            "settings": values,
            "seed": seed,
            "metrics": {key: metric.label for key, metric in measures.metrics.items()},
            "rows": ablation.score(STUDIES[name], scans, measures),
        }
        with atomic_path(output / f"{name}.json") as scratch:
            scratch.write_text(json.dumps(results[name], indent=2), "utf-8")
        if not as_json:
            _print(results[name])
    if as_json:
        options.print_json(results)


def _print(result: dict[str, Any]) -> None:
    labels = result["metrics"]
    columns = {
        "variant": ("Variant", ""),
        "input_points": ("Points in", ","),
        "parameters": ("Parameters", ","),
        "cd_l1": (labels["cd_l1"], ".2f"),
        "f_score": (labels["f_score"], ".3f"),
        **({"emd": (labels["emd"], ".2f")} if "emd" in labels else {}),
        "gain": ("Gain", ".1%"),
        "published_cd_l1": ("Paper's CD-L1", ".2f"),
        "published_gain": ("Paper's gain", ".1%"),
    }
    rows = [
        [
            ("all" if key == "input_points" else "") if row[key] is None else format(row[key], form)
            for key, (_, form) in columns.items()
        ]
        for row in result["rows"]
    ]
    budget = " ".join(f"{size:g} {unit}" for unit, size in result["budget"].items() if size)
    title = f"{result['title']} ({result['preset']}, {budget} each)"
    options.print_table(title, [name for name, _ in columns.values()], rows, numeric=True)
