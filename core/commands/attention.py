"""`skeletail attention`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from skeletail.core.commands import options, reading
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
    intrinsics: reading.IntrinsicsOption = None,
    depth_scale: reading.DepthScaleOption = None,
    columns: reading.ColumnsOption = None,
    array: reading.ArrayOption = None,
    item: reading.ItemOption = None,
) -> None:
    """Write a scan with a `weight` from 0 to 1: how much a skeleton point attends to each point."""
    from skeletail.core.io import write

    def weigh(source: Path, target: Path) -> dict[str, Any]:
        scan = reading.scan_reader(intrinsics, depth_scale, columns, array, item)(source)
        from skeletail.core import pipeline  # torch loads only once there is work for it

        result = pipeline.complete(
            scan, model, points=points, frame=frame.value, up=up, device=device, seed=seed
        )
        weighted = replace(scan, attributes=scan.attributes | {"weight": result.heatmap(query)})
        write(target, weighted, columns=["weight"], provenance=result.provenance | {"query": query})
        return result.provenance | {
            "query": query,
            "position": result.skeleton[query].tolist(),
            "skeleton_points": len(result.skeleton),
            "warnings": [f"{source}: {doubt}" for doubt in result.warnings],
        }

    run(Batch({source: output}, to_folder=False), weigh, force=force, as_json=as_json)
