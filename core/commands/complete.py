"""`skeletail complete`: scans in, completed scans out."""

from pathlib import Path
from typing import Annotated, Any

import typer

from skeletail.core.commands import options, reading
from skeletail.core.commands.batch import plan, run
from skeletail.core.limits import DEFAULT_POINTS


def complete(
    inputs: Annotated[
        list[Path], typer.Argument(metavar="IN...", help="Scans, or folders to search for them.")
    ],
    output: Annotated[
        str,
        typer.Option("-o", "--output", metavar="OUT", help="A file, or a folder for several."),
    ],
    format_: Annotated[
        str | None,
        typer.Option(
            "--format", metavar="EXT", help="Of the files in a folder.", show_default="ply"
        ),
    ] = None,
    merge: Annotated[
        bool,
        typer.Option("--merge", help="Keep every measured point, and invent only in the gaps."),
    ] = False,
    normals: Annotated[bool, typer.Option("--normals", help="Add outward normals.")] = False,
    mesh: Annotated[
        bool, typer.Option("--mesh", help="Write a closed surface, as STL and OBJ always do.")
    ] = False,
    model: options.ModelOption = None,
    points: options.PointsOption = DEFAULT_POINTS,
    frame: options.FrameOption = options.FrameChoice.auto,
    up: options.UpOption = None,
    device: options.DeviceOption = "auto",
    seed: options.SeedOption = 0,
    force: options.ForceOption = False,
    as_json: options.JsonOption = False,
    intrinsics: reading.IntrinsicsOption = None,
    depth_scale: reading.DepthScaleOption = None,
    columns: reading.ColumnsOption = None,
    array: reading.ArrayOption = None,
    item: reading.ItemOption = None,
) -> None:
    """Complete partial scans, in their own coordinates and units."""
    from skeletail.core.export import EXPORT_SUFFIXES, check_format, export
    from skeletail.core.io import READ_SUFFIXES

    read = reading.scan_reader(intrinsics, depth_scale, columns, array, item)
    # Without a camera, the PNG files in a folder are textures and pictures.
    searched = [suffix for suffix in READ_SUFFIXES if suffix != ".png" or intrinsics]
    batch = plan(inputs, output, format_, reads=searched, writes=EXPORT_SUFFIXES)
    check_format(next(iter(batch.outputs.values())), mesh)

    def complete_file(source: Path, target: Path) -> dict[str, Any]:
        scan = read(source)
        from skeletail.core import pipeline  # torch loads only once there is work for it

        result = pipeline.complete(
            scan, model, points=points, frame=frame.value, up=up, device=device, seed=seed
        )
        warnings = [f"{source}: {doubt}" for doubt in result.warnings]
        warnings += export(result, target, merge=merge, normals=normals, mesh=mesh)
        return result.provenance | {
            "device": result.device,
            "timings": result.timings,
            "warnings": warnings,
        }

    if batch.to_folder:
        _check_settings(model, up, device)
    run(batch, complete_file, force=force, as_json=as_json)


def _check_settings(model: str | None, up: str | None, device: str) -> None:
    """A mistake in an option stops a batch at once, instead of failing each of its files."""
    from skeletail.core.models.catalog import DEFAULT_MODEL
    from skeletail.core.models.weights import load_model
    from skeletail.core.placement.axes import direction

    load_model(model or DEFAULT_MODEL, device)
    if up is not None:
        direction(up)
