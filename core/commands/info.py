"""`skeletail info`: what a file holds."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from skeletail.core.commands import reading
from skeletail.core.commands.options import JsonOption, print_json


def info(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A scan, mesh or depth image.")],
    as_json: JsonOption = False,
    intrinsics: reading.IntrinsicsOption = None,
    depth_scale: reading.DepthScaleOption = None,
    columns: reading.ColumnsOption = None,
    array: reading.ArrayOption = None,
    item: reading.ItemOption = None,
) -> None:
    """Count and bound the usable points of a file."""
    from skeletail.core.io.faults import one_line

    cloud = reading.scan_reader(intrinsics, depth_scale, columns, array, item)(file)
    low = [float(axis.min()) for axis in cloud.points.T]
    high = [float(axis.max()) for axis in cloud.points.T]
    size = [end - start for start, end in zip(low, high, strict=True)]
    if as_json:
        print_json(
            {
                "file": str(file),
                "points": len(cloud),
                "dropped": cloud.dropped,
                "min": low,
                "max": high,
                "colors": cloud.colors is not None,
                "attributes": list(cloud.attributes),
                "mesh": cloud.mesh and asdict(cloud.mesh),
            }
        )
        return

    rows = {"points": f"{len(cloud):,}"}
    if cloud.dropped:
        rows["dropped"] = f"{cloud.dropped:,} rows that are empty, not finite or zero padding"
    if mesh := cloud.mesh:
        use = "sampled" if mesh.sampled else "its vertices are the points"
        rows["mesh"] = f"{mesh.vertices:,} vertices, {mesh.faces:,} triangles; {use}"
    for name, values, digits in (("min", low, 11), ("max", high, 11), ("size", size, 6)):
        rows[name] = "  ".join(f"{value:.{digits}g}" for value in values)
    rows["colours"] = "no" if cloud.colors is None else "yes"
    rows["attributes"] = ", ".join(map(one_line, cloud.attributes)) or "none"
    for name, text in rows.items():
        print(f"{name:<12}{text}")
