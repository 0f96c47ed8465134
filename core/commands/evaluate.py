"""`skeletail evaluate`."""

import json
from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skeletail.core.commands import options
from skeletail.core.commands.batch import Batch
from skeletail.core.commands.models import usable_models
from skeletail.core.commands.startup import import_networks
from skeletail.core.errors import SkeletailError
from skeletail.core.files import atomic_path, check_writable
from skeletail.core.limits import MIN_POINTS

if TYPE_CHECKING:
    from skeletail.core.data.benchmarks import Benchmark
    from skeletail.core.evaluation.study import Study

OUTPUT_SUFFIXES = (".json", ".csv", ".png", ".svg", ".pdf")
# Exact matching takes minutes a scan at this size, and a matrix of 0.5 GB.
MAX_EMD_POINTS = 8192
DEFAULT_WORST = 5


class PoseChoice(StrEnum):
    heading = "heading"
    any = "any"


class FrameChoice(StrEnum):
    auto = "auto"
    canonical = "canonical"
    truth = "truth"


class AverageChoice(StrEnum):
    category = "category"
    scan = "scan"


def evaluate(
    dataset: Annotated[
        Path,
        typer.Argument(
            help="PCN, Completion3D, MVP, ShapeNet-55/34, KITTI, ScanNet, or plain pairs."
        ),
    ],
    models: Annotated[
        list[str] | None,
        typer.Option("--model", help=f"{options.MODEL_HELP} Repeat it to compare, or say all."),
    ] = None,
    results: Annotated[
        list[Path] | None,
        typer.Option(metavar="FOLDER", help="Another tool's results, named by id. Repeatable."),
    ] = None,
    points: Annotated[
        list[str] | None,
        typer.Option(metavar="N,...", help="Points in the result.", show_default="the benchmark's"),
    ] = None,
    input_points: Annotated[
        list[str] | None, typer.Option(metavar="N,...", help="Keep this many points of each scan.")
    ] = None,
    thin_truth: Annotated[
        bool, typer.Option("--thin-truth", help="Thin the truth to the size of the result.")
    ] = False,
    metric: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME,...", help="Also score emd, fidelity-l2 or mmd-l2."),
    ] = None,
    emd_points: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=MAX_EMD_POINTS,
            help="Score EMD, on this many points of each cloud.",
            show_default="1024",
        ),
    ] = None,
    references: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Score MMD against this data set, or these shapes."),
    ] = None,
    split: Annotated[
        str | None, typer.Option(metavar="NAME", help="test, val or train.", show_default="test")
    ] = None,
    category: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Score only this one. Repeatable.")
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, help="Score only the first N shapes of each category.")
    ] = None,
    average: Annotated[
        AverageChoice | None,
        typer.Option(help="What counts equally in a mean.", show_default="the benchmark's"),
    ] = None,
    frame: Annotated[
        FrameChoice | None,
        typer.Option(
            help="Find each scan's frame, take it as it is, or take the truth's box.",
            show_default="the benchmark's",
        ),
    ] = None,
    pose: Annotated[
        PoseChoice | None,
        typer.Option(help="Move, scale and turn each scan at random: about y, or any way."),
    ] = None,
    outputs: Annotated[
        list[Path] | None,
        typer.Option(
            "-o",
            "--output",
            metavar="FILE",
            help="JSON, CSV, or a PNG, SVG or PDF plot. Repeatable.",
        ),
    ] = None,
    worst: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="List the first model's N worst scans.")
    ] = None,
    worst_folder: Annotated[
        Path | None,
        typer.Option(
            "--save-worst", metavar="FOLDER", help="Write them, or five, for render and the window."
        ),
    ] = None,
    device: options.DeviceOption = "auto",
    seed: options.SeedOption = 0,
    force: options.ForceOption = False,
    as_json: options.JsonOption = False,
) -> None:
    """Score models, or saved results, on a benchmark, by category."""
    from skeletail.core.data.benchmarks import open_benchmark
    from skeletail.core.evaluation import Measures, SavedResults
    from skeletail.core.evaluation.study import Study
    from skeletail.core.metrics import EMD_POINTS

    benchmark = _narrowed(open_benchmark(dataset, split), category, limit)
    benchmark = replace(benchmark, average=average.value) if average else benchmark
    extra = [name.lower().replace("-", "_") for name in _listed(metric)]
    extra += ["emd"] if emd_points else []
    saved = [SavedResults(folder, benchmark) for folder in dict.fromkeys(results or ())]
    study = Study(
        str(dataset),
        benchmark,
        [*(_models(models) if models or not saved else ()), *saved],
        Measures(benchmark, extra, references=references, emd_points=emd_points or EMD_POINTS),
        points=_counts(points, "--points") or [benchmark.points],
        input_points=_counts(input_points, "--input-points") or [None],
        pose=pose.value if pose else None,
        frame=frame.value if frame else None,
        thin_truth=thin_truth,
        seed=seed,
        worst_count=worst or (DEFAULT_WORST if worst_folder else 0),
    )
    inputs = [file for pair in benchmark.pairs for file in pair.files]
    inputs += [dataset, dataset / "PCN.json", dataset / "KITTI.json"]
    inputs += [file for each in saved for file in each.files.values()]
    _check_outputs(outputs or [], worst_folder, inputs, force)

    if len(saved) < len(study.contenders):
        import_networks()
    with options.progress_bar("Evaluating", study.steps) as advance:
        study.run(device, advance)
    _warn_of_doubts(study)
    _report(study, outputs or [], worst_folder, as_json)


def _models(names: list[str] | None) -> list[str]:
    from skeletail.core.models.catalog import DEFAULT_MODEL

    chosen: list[str] = []
    for name in names or [DEFAULT_MODEL]:
        chosen += [info.name for info in usable_models()] if name == "all" else [name]
    return list(dict.fromkeys(chosen))


def _check_outputs(files: list[Path], folder: Path | None, inputs: list[Path], force: bool) -> None:
    batch = Batch({}, to_folder=False, side_files=inputs)
    for file in files:
        if file.suffix.lower() not in OUTPUT_SUFFIXES:
            raise SkeletailError(f"{file}: its name must end in {', '.join(OUTPUT_SUFFIXES)}")
        batch.check(file, force)
    if folder is not None:
        check_writable(folder / "partial")
        if any(folder.glob("*")):
            raise SkeletailError(f"{folder}: is not empty; name a new folder")


def _report(study: "Study", files: list[Path], folder: Path | None, as_json: bool) -> None:
    """The files come first and the scores regardless, so that neither's failure loses both."""
    from skeletail.core.commands.scoreboard import print_study, render_line
    from skeletail.core.evaluation.worst import save_worst

    try:
        for file in files:
            _write(study, file)
        command = folder and render_line(study, folder, save_worst(study, folder))
    finally:
        if as_json:
            options.print_json(study.as_json())
        else:
            print_study(study)
    if command and not as_json:
        print(f"To draw them: {options.printable(command)}")


def _listed(values: Sequence[str] | None) -> list[str]:
    """An option can be repeated, or hold a list."""
    return [word for value in values or () for word in value.replace(",", " ").split()]


def _counts(values: Sequence[str] | None, option: str) -> list[int]:
    words = _listed(values)
    if not all(word.isdecimal() and word[0] != "0" and int(word) >= MIN_POINTS for word in words):
        raise SkeletailError(
            f"{option} takes whole numbers from {MIN_POINTS} up, such as 2048 or 2048,4096, "
            f"not {' '.join(values or ())}"
        )
    return list(dict.fromkeys(map(int, words)))


def _narrowed(benchmark: "Benchmark", wanted: list[str] | None, limit: int | None) -> "Benchmark":
    if wanted:
        known = dict.fromkeys(pair.category for pair in benchmark.pairs)
        if unknown := [name for name in wanted if name not in known]:
            raise SkeletailError(f"no category is called {unknown[0]!r}; try {', '.join(known)}")
        benchmark = replace(benchmark, pairs=[p for p in benchmark.pairs if p.category in wanted])
    return benchmark.limited(limit) if limit else benchmark


def _warn_of_doubts(study: "Study") -> None:
    from skeletail.core.data.benchmarks.base import follows_model_frame

    benchmark, skipped = study.benchmark, study.baselines[0].skipped
    if skipped:
        options.warn(
            f"scans with fewer than {MIN_POINTS} points are left out of every score: "
            f"{len(skipped):,}, such as {skipped[0]}"
        )
    if not benchmark.has_truth:
        if study.measures.library is None:
            options.warn("with no true shapes this is Fidelity alone; --references adds MMD")
    elif study.framing == "canonical" and not follows_model_frame(benchmark.pairs):
        options.warn(
            f"{study.dataset}: its true shapes are not centred with a diagonal of 1, as models "
            "expect; --frame auto finds each scan's frame"
        )


def _write(study: "Study", path: Path) -> None:
    from skeletail.core.io.sheets import write_sheet

    if path.suffix.lower() == ".json":
        with atomic_path(path) as scratch:
            scratch.write_text(json.dumps(study.as_json(), indent=1) + "\n")
    elif path.suffix.lower() == ".csv":
        write_sheet(path, study.as_rows())
    else:
        from skeletail.core.evaluation.plot import write_plot

        write_plot(study, path)
