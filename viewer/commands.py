"""The commands that need Qt or VTK. Importing this module imports neither."""

import os
import sys
from contextlib import suppress
from enum import StrEnum
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer

from skeletail.core.commands import isolating, options, reading
from skeletail.core.commands.batch import Batch
from skeletail.core.errors import SkeletailError
from skeletail.core.limits import DEFAULT_POINTS

HEADLESS_HINT = "`skeletail complete IN -o OUT` works without a window"


def open_window(files: list[Path]) -> int:
    """Show the window with these scans, and return its exit status once it is closed."""
    if not has_screen():
        raise SkeletailError(f"there is no display to open the window on; {HEADLESS_HINT}")
    load_triton_first()
    if sys.platform == "win32":
        import_module("torch")  # after Qt, its DLLs fail to load
    try:
        from skeletail.viewer.application import run
    except ImportError as error:
        raise SkeletailError(f"the window needs a library that is missing: {error}") from error
    return run(files)


class Column(StrEnum):
    result = "result"
    skeleton = "skeleton"
    attention = "attention"
    distance = "distance"
    error = "error"
    missed = "missed"


def render(
    inputs: Annotated[list[Path], typer.Argument(metavar="IN...", help="Scans: one for each row.")],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FIGURE.png")],
    model: Annotated[
        list[str] | None, typer.Option(help=f"{options.MODEL_HELP} Repeat it to compare.")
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
    frame: options.FrameOption = options.FrameChoice.auto,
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
    if reference and len(reference) != len(inputs):
        raise SkeletailError("give --reference once for each scan, or not at all")
    files = Batch(dict.fromkeys(inputs, output), False, [*(reference or ()), *(box or ())])
    files.check(output, force)
    read = reading.scan_reader(intrinsics, depth_scale, columns, array, item)
    isolation = isolating.Isolation(crop, box, remove_floor, remove_strays, keep, as_object, up=up)
    load_triton_first()
    from skeletail.core.pipeline import complete  # torch before Qt
    from skeletail.viewer.plates import row_of, write_plate
    from skeletail.viewer.state.comparison import Show
    from skeletail.viewer.state.sources import reference_beside

    shows = [Show[each.name.upper()] for each in show or (Column.result, Column.attention)]
    settings: dict[str, Any] = {"points": points, "up": up, "device": device, "seed": seed}
    is_canonical = frame is options.FrameChoice.canonical
    rows, warnings = [], []
    for number, path in enumerate(inputs):
        found, completions = isolation.apply(read, path), []
        placement = found.frame or frame.value
        for each in model or [""]:
            done = complete(found.scan, each, frame=placement, floor=found.floor, **settings)
            placement = placement if is_canonical else done.frame
            completions.append(done)
            warnings += [f"{path}: {done.provenance['model']}: {it}" for it in done.warnings]
        truth = reference[number] if reference else reference_beside(path.absolute())
        rows.append(row_of(completions, shows, truth, query, is_canonical=is_canonical))
    write_plate(rows, output, scale, transparent=transparent)
    for warning in warnings:
        options.warn(warning)
    if as_json:
        titles = [cell.title for cell in max(rows, key=len)]
        options.print_json({"output": str(output), "columns": titles, "warnings": warnings})


def load_triton_first() -> None:
    """Triton and Mesa each bring their own LLVM, and the process crashes if Triton loads second.

    Torch would import it late, when the kernels or a plug-in first need it.
    """
    with suppress(ImportError):
        import_module("triton")


def has_screen() -> bool:
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform != "linux" or any(map(os.environ.get, names))
