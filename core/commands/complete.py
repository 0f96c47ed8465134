"""`skeletail complete`: scans in, completed scans out."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from skeletail.core.commands import isolating, options, reading
from skeletail.core.commands.batch import plan, work_through
from skeletail.core.commands.startup import import_networks
from skeletail.core.errors import SkeletailError
from skeletail.core.limits import DEFAULT_POINTS, check_points


def complete(
    inputs: Annotated[
        list[Path], typer.Argument(metavar="IN...", help="Scans, or folders to search for them.")
    ],
    output: Annotated[
        str,
        typer.Option(
            "-o",
            "--output",
            metavar="OUT",
            help="A .ply, .pcd, .las, .laz, .xyz, .csv, .npy, .stl or .obj file; or a folder.",
        ),
    ],
    format_: Annotated[
        str | None,
        typer.Option(
            "--format", metavar="EXT", help="Of the outputs in a folder.", show_default="ply"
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
    crop: isolating.CropOption = None,
    box: isolating.BoxOption = None,
    remove_floor: isolating.RemoveFloorOption = False,
    remove_strays: isolating.RemoveStraysOption = False,
    keep: isolating.KeepOption = None,
    each: isolating.EachOption = False,
    label: isolating.LabelOption = None,
    as_object: isolating.AsObjectOption = False,
    intrinsics: reading.IntrinsicsOption = None,
    depth_scale: reading.DepthScaleOption = None,
    columns: reading.ColumnsOption = None,
    array: reading.ArrayOption = None,
    item: reading.ItemOption = None,
) -> None:
    """Complete partial scans, in their own coordinates and units."""
    from skeletail.core.export import EXPORT_SUFFIXES, check_format, export
    from skeletail.core.io import READ_SUFFIXES

    if each and frame is options.FrameChoice.canonical:
        raise SkeletailError("--each finds each object's frame, so it takes no --frame canonical")
    read = reading.scan_reader(intrinsics, depth_scale, columns, array, item)
    isolation = isolating.Isolation(
        crop, box, remove_floor, remove_strays, keep, as_object, each, label, up
    )
    batch = plan(
        inputs,
        output,
        format_,
        # Without a camera, the PNG files in a folder are textures and pictures.
        reads=[suffix for suffix in READ_SUFFIXES if suffix != ".png" or intrinsics],
        writes=EXPORT_SUFFIXES,
        side_files=[*(box or ()), *([Path(intrinsics)] if intrinsics else ())],
    )
    check_format(next(iter(batch.outputs.values())), mesh)
    settings: dict[str, Any] = {"points": points, "up": up, "device": device, "seed": seed}
    save = partial(export, merge=merge, normals=normals, mesh=mesh)

    def complete_object(source: Path, target: Path) -> dict[str, Any]:
        found = isolation.apply(read, source)
        import_networks()  # only once there is work for them
        from skeletail.core import pipeline

        result = pipeline.complete(
            found.scan, model, frame=found.frame or frame.value, floor=found.floor, **settings
        )
        warnings = [f"{source}: {doubt}" for doubt in result.warnings] + save(result, target)
        report = {"device": result.device, "timings": result.timings, "warnings": warnings}
        return result.provenance | report

    def complete_scene(source: Path, target: Path) -> dict[str, Any]:
        found = isolation.apply(read, source)
        import_networks()
        from skeletail.core.objects import complete_each

        scene = complete_each(
            found.scan, model, label=label, boxes=found.boxes, ground=found.ground, **settings
        )
        objects = list(zip(scene.ids, scene.completions, strict=True))
        warnings = [f"{source}: {skipped}" for skipped in scene.skipped]
        warnings += [
            f"{source}: object {n}: {doubt}" for n, one in objects for doubt in one.warnings
        ]
        return scene.completions[0].provenance | {
            "device": scene.completions[0].device,
            "objects": [{"id": n, "centre": one.frame.origin.tolist()} for n, one in objects],
            "skipped": [asdict(skipped) for skipped in scene.skipped],
            "warnings": warnings + save(scene.completions, target, ids=scene.ids),
        }

    if batch.to_folder:
        _check_settings(model, points, up, device)
    work_through(batch, complete_scene if each else complete_object, force=force, as_json=as_json)


def _check_settings(model: str | None, points: int, up: str | None, device: str) -> None:
    """A mistake in an option stops a batch at once, instead of failing each of its files."""
    import_networks()
    from skeletail.core.models.catalog import DEFAULT_MODEL
    from skeletail.core.models.weights import load_model
    from skeletail.core.placement.axes import direction

    info = load_model(model or DEFAULT_MODEL, device).info
    check_points(info.name, info.min_points, info.max_points, points)
    if up is not None:
        direction(up)
