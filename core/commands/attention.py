"""`skeletail attention`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from skeletail.core.commands import isolating, options, reading
from skeletail.core.commands.batch import Batch, run
from skeletail.core.limits import DEFAULT_POINTS


def attention(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A scan.")],
    query: Annotated[int, typer.Option(min=0, help="The skeleton point, counted from 0.")],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="OUT", help="A file.")],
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
    as_object: isolating.AsObjectOption = False,
    intrinsics: reading.IntrinsicsOption = None,
    depth_scale: reading.DepthScaleOption = None,
    columns: reading.ColumnsOption = None,
    array: reading.ArrayOption = None,
    item: reading.ItemOption = None,
) -> None:
    """Write a scan with a `weight` from 0 to 1: how much a skeleton point attends to each point."""
    from skeletail.core.io import write

    read = reading.scan_reader(intrinsics, depth_scale, columns, array, item)
    isolation = isolating.Isolation(crop, box, remove_floor, remove_strays, keep, as_object, up=up)

    def weigh(source: Path, target: Path) -> dict[str, Any]:
        found = isolation.apply(read, source)
        from skeletail.core import pipeline  # torch loads only once there is work for it

        result = pipeline.complete(
            found.scan,
            model,
            points=points,
            frame=found.frame or frame.value,
            up=up,
            floor=found.floor,
            device=device,
            seed=seed,
        )
        scan = result.scan
        weighted = replace(scan, attributes=scan.attributes | {"weight": result.heatmap(query)})
        write(target, weighted, columns=["weight"], provenance=result.provenance | {"query": query})
        return result.provenance | {
            "query": query,
            "position": result.skeleton[query].tolist(),
            "skeleton_points": len(result.skeleton),
            "warnings": [f"{source}: {doubt}" for doubt in result.warnings],
        }

    side_files = [*(box or ()), *([Path(intrinsics)] if intrinsics else ())]
    run(
        Batch({source: output}, to_folder=False, side_files=side_files),
        weigh,
        force=force,
        as_json=as_json,
    )
