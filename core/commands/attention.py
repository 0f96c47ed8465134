"""`skeletail attention`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from skeletail.core.commands import isolating, options, reading
from skeletail.core.commands.batch import Batch, work_through
from skeletail.core.commands.startup import import_networks
from skeletail.core.errors import SkeletailError
from skeletail.core.limits import DEFAULT_POINTS

if TYPE_CHECKING:
    from skeletail.core.attention import AttentionLayer, Heatmap

STRONGEST = 8


def attention(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A scan.")],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="OUT", help="A file.")],
    query: Annotated[
        list[int] | None,
        typer.Option(min=0, help="A skeleton point, counted from 0. Repeat it to average."),
    ] = None,
    key: Annotated[
        int | None,
        typer.Option(min=0, help="In reverse: the scan's point to find the queries of, from 0."),
    ] = None,
    layer: Annotated[str, typer.Option(help="The attention layer's name.")] = "cross",
    head: Annotated[
        int | None, typer.Option(min=0, help="Counted from 0.", show_default="their mean")
    ] = None,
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
    """Write a heatmap of attention.

    Each point has a `weight` from 0 to 1: how much a query attends to it, or it draws on a key.
    """
    from skeletail.core.cloud import PointCloud
    from skeletail.core.io import write

    if query and key is not None:
        raise SkeletailError("give --query or --key, not both")
    read = reading.scan_reader(intrinsics, depth_scale, columns, array, item)
    isolation = isolating.Isolation(crop, box, remove_floor, remove_strays, keep, as_object, up=up)

    def weigh(source: Path, target: Path) -> dict[str, Any]:
        found = isolation.apply(read, source)
        import_networks()  # only once there is work for them
        from skeletail.core import pipeline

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
        chosen = result.layer(layer)
        heatmap = _ask(chosen, query or [], key, head)
        asked: dict[str, Any] = {"layer": layer, "head": head, "key": key}
        asked["query"] = query[0] if query and not query[1:] else query or None
        cloud = result.scan if heatmap.sites.on == "scan" else PointCloud(heatmap.points)
        weighted = replace(cloud, attributes=cloud.attributes | {"weight": heatmap.values})
        write(target, weighted, columns=["weight"], provenance=result.provenance | asked)
        doubts = list(result.warnings)
        if query and not heatmap.weights.any():
            doubts.append("Every weight is 0: selective attention passed this query over.")
        return {
            **result.provenance,
            **asked,
            **_summary(heatmap),
            "layers": {name: each.heads for name, each in result.layers.items()},
            "skeleton_points": len(result.skeleton),
            "warnings": [f"{source}: {doubt}" for doubt in doubts],
        }

    side_files = [*(box or ()), *([Path(intrinsics)] if intrinsics else ())]
    batch = Batch({source: output}, to_folder=False, side_files=side_files)
    work_through(batch, weigh, force=force, as_json=as_json)


def _ask(layer: "AttentionLayer", query: list[int], key: int | None, head: int | None) -> "Heatmap":
    if key is not None:
        return layer.column(key, head)
    if layer.queries and not query:
        raise SkeletailError("give a skeleton point with --query, or a scan's point with --key")
    if query and not layer.queries:
        raise SkeletailError(
            f"the queries of layer {layer.name!r} are memory slots, so leave out --query"
        )
    return layer.row(query, head)


def _summary(heatmap: "Heatmap") -> dict[str, Any]:
    sites, weights = heatmap.sites, heatmap.weights
    return {
        "position": heatmap.asked.mean(0).tolist() if len(heatmap.asked) else None,
        "written": sites.on,
        "entropy_bits": heatmap.entropy,
        "strongest": [
            {"position": sites.points[site].tolist(), "weight": float(weights[site])}
            for site in heatmap.strongest(STRONGEST)
        ],
    }
