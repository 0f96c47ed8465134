"""The options that say how to read a scan, for every command that takes one."""

import json
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from skeletail.core.commands.options import numbers
from skeletail.core.errors import SkeletailError

if TYPE_CHECKING:
    from skeletail.core.cloud import PointCloud

IntrinsicsOption = Annotated[
    str | None,
    typer.Option(
        "--intrinsics",
        metavar="FX,FY,CX,CY",
        help="A depth camera's focal lengths and centre in pixels, or a file with its matrix.",
    ),
]
DepthScaleOption = Annotated[
    float | None,
    typer.Option("--depth-scale", help="Divides depth values: 1000 turns millimetres into metres."),
]
ColumnsOption = Annotated[
    str | None,
    typer.Option(
        "--columns", metavar="NAMES", help="Names for a table's columns, such as id,x,y,z."
    ),
]
ArrayOption = Annotated[
    str | None,
    typer.Option("--array", metavar="NAME", help="The array of an NPZ or HDF5 file to read."),
]
ItemOption = Annotated[
    int | None, typer.Option("--item", min=0, help="The cloud to read from an array of several.")
]

_MAX_CAMERA_CHARACTERS = 1 << 16


def scan_reader(
    intrinsics: str | None,
    depth_scale: float | None,
    columns: str | None,
    array: str | None,
    item: int | None,
) -> Callable[..., "PointCloud"]:
    """`read` with these options filled in. It still takes the path and `keep`."""
    from skeletail.core.io import read

    return partial(
        read,
        intrinsics=None if intrinsics is None else _intrinsics(intrinsics),
        depth_scale=depth_scale,
        columns=None if columns is None else re.findall(r"[^\s,;]+", columns),
        array=array,
        item=item,
    )


def _intrinsics(given: str) -> list[float]:
    """fx, fy, cx and cy from four numbers or a camera matrix, typed or in a text or JSON file."""
    from skeletail.core.io.faults import naming
    from skeletail.core.io.text import open_text

    text = given
    if not re.fullmatch(r"[-+\d\s.,;eE()\[\]]*", given):
        with naming(Path(given)), open_text(Path(given)) as file:
            text = file.read(_MAX_CAMERA_CHARACTERS)
    if text.lstrip().startswith("{"):
        with naming(Path(given)):
            text = str(_camera_values(json.loads(text))).replace("'", "")
    match numbers(re.sub("#.*", "", text)):
        case (
            [fx, fy, cx, cy]
            | [fx, 0, cx, 0, fy, cy, 0, 0, 1]
            | [fx, 0, 0, 0, fy, 0, cx, cy, 1]  # Open3D lists it by column
            | [fx, 0, cx, 0, 0, fy, cy, 0, 0, 0, 1, 0, 0, 0, 0, 1]
        ):
            return [fx, fy, cx, cy]
    raise SkeletailError(f"--intrinsics {given}: not four numbers FX,FY,CX,CY or a camera matrix")


def _camera_values(camera: dict[str, Any]) -> Any:
    if "intrinsic_matrix" in camera:
        return camera["intrinsic_matrix"]
    centre = ("ppx", "ppy") if "ppx" in camera else ("cx", "cy")
    if missing := [name for name in ("fx", "fy", *centre) if name not in camera]:
        raise SkeletailError(f"has neither {missing[0]} nor intrinsic_matrix")
    return [camera[name] for name in ("fx", "fy", *centre)]
