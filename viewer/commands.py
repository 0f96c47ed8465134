"""The commands that need Qt or VTK. Importing this module imports neither."""

from contextlib import closing
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from skeletail.core.commands import isolating, options, reading
from skeletail.core.commands.batch import Batch
from skeletail.core.errors import SkeletailError
from skeletail.core.limits import DEFAULT_POINTS
from skeletail.viewer.system import HEADLESS_HINT, has_screen, importing_graphics


def open_window(files: list[Path]) -> int:
    """Show the window with these scans, and return its exit status once it is closed."""
    if not has_screen():
        raise SkeletailError(f"there is no display to open the window on; {HEADLESS_HINT}")
    with importing_graphics():
        from skeletail.viewer.application import run
    return run(files)


class Column(StrEnum):
    result = "result"
    skeleton = "skeleton"
    attention = "attention"
    distance = "distance"
    error = "error"
    missed = "missed"


def render(
    inputs: Annotated[
        list[Path],
        typer.Argument(metavar="IN...", help="Scans, folders or a benchmark: a row for each scan."),
    ],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FIGURE.png")],
    model: Annotated[
        list[str] | None, typer.Option(help=f"{options.MODEL_HELP} Repeat it to compare.")
    ] = None,
    worst: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Only the scans that the first model does worst on."),
    ] = None,
    show: Annotated[
        list[Column] | None,
        typer.Option(help="A column for each model. Repeat it.", show_default="result, attention"),
    ] = None,
    reference: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="The true shape of each scan in turn.")
    ] = None,
    query: Annotated[
        int | None, typer.Option(min=0, help="The first model's skeleton point, for attention.")
    ] = None,
    scale: Annotated[float, typer.Option(min=0.5, max=8, help="Times 260 pixels a cell.")] = 2,
    transparent: Annotated[bool, typer.Option("--transparent", help="No background.")] = False,
    points: options.PointsOption = DEFAULT_POINTS,
    frame: Annotated[
        options.FrameChoice | None,
        typer.Option(
            help="Find the object's frame, or take the scan to be in the model's.",
            show_default="a benchmark's own, else auto",
        ),
    ] = None,
    up: options.UpOption = None,
    device: options.DeviceOption = "auto",
    seed: options.SeedOption = 0,
    force: options.ForceOption = False,
    as_json: options.JsonOption = False,
    crop: isolating.CropOption = None,
    box: isolating.BoxOption = None,
    remove_floor: isolating.RemoveFloorOption = False,
    remove_strays: isolating.RemoveStraysOption = False,
    keep: isolating.KeepOption = None,
    as_object: isolating.AsObjectOption = False,
    intrinsics: reading.IntrinsicsOption = None,
    depth_scale: reading.DepthScaleOption = None,
    columns: reading.ColumnsOption = None,
    array: reading.ArrayOption = None,
    item: reading.ItemOption = None,
) -> None:
    """Draw a figure without a window: a row for each scan, columns for each model."""
    if output.suffix.lower() != ".png":
        raise SkeletailError(f"{output}: a figure's name must end in .png")
    from skeletail.viewer.state.sources import Companions, Source, sources_of

    sources = sources_of(inputs, depth_images=bool(intrinsics))
    if reference and len(reference) != len(sources):
        raise SkeletailError("give --reference once for each scan, or not at all")
    beside = (
        Companions.beside(replace(one, path=one.path.absolute())).reference for one in sources
    )
    truths = list(map(Source, reference) if reference else beside)
    others = [*(truth.path for truth in truths if truth), *(box or ())]
    Batch({source.path: output for source in sources}, False, others).check(output, force)
    read = reading.scan_reader(intrinsics, depth_scale, columns, array, item)
    isolation = isolating.Isolation(crop, box, remove_floor, remove_strays, keep, as_object, up=up)
    with importing_graphics():
        from skeletail.viewer.plates import Plate
        from skeletail.viewer.specimens import Procedure, Specimen
        from skeletail.viewer.state.comparison import Show

    specimens, models = list(map(Specimen, sources, truths)), model or [""]
    shows = [Show[each.name.upper()] for each in show or (Column.result, Column.attention)]
    procedure = Procedure(read, isolation, frame and frame.value, points, device, seed)
    with closing(Plate(shows, query, scale)) as plate:
        plate.check(specimens, len(models), worst)
        if worst:
            specimens = procedure.worst(specimens, models[0], worst)
        with options.progress_bar("Drawing", len(specimens)) as advance:
            for specimen in specimens:
                plate.add_row(procedure.complete(specimen, models))
                advance()
        plate.write(output, transparent=transparent)
    for warning in procedure.warnings:
        options.warn(warning)
    if as_json:
        scans = [str(each.source.path) for each in specimens]
        said = {"output": str(output), "scans": scans, "columns": plate.titles}
        options.print_json(said | {"warnings": procedure.warnings})
