"""Options and ways of printing that several commands share."""

import json
import sys
from enum import StrEnum
from typing import Annotated, Any

import typer


class FrameChoice(StrEnum):
    auto = "auto"
    canonical = "canonical"


MODEL_HELP = "A model's name, a weight file or a run folder."

ModelOption = Annotated[
    str | None, typer.Option("--model", help=MODEL_HELP, show_default="the first of `models`")
]
PointsOption = Annotated[int, typer.Option("--points", help="Points in the result.")]
FrameOption = Annotated[
    FrameChoice,
    typer.Option("--frame", help="Find the object's frame, or take the scan to be in the model's."),
]
UpOption = Annotated[
    str | None, typer.Option("--up", metavar="AXIS", help="Which way is up: z, -y or 0,1,1, say.")
]
DeviceOption = Annotated[str, typer.Option("--device", help="auto, cpu, cuda, cuda:1, mps...")]
SeedOption = Annotated[int, typer.Option("--seed", min=0, help="Seeds all that is random.")]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace an output that exists.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON alone on stdout.")]


def print_json(value: Any) -> None:
    print(json.dumps(value), flush=True)


def warn(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr)


def print_table(
    title: str, header: list[str], rows: list[list[str]], *, numeric: bool = False
) -> None:
    """Every cell is shown as it is: a name may hold brackets, which rich would read as markup."""
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    columns = [
        Column(name, justify="right" if numeric and index else "left", overflow="fold")
        for index, name in enumerate(header)
    ]
    table = Table(*columns, title=title, title_justify="left", box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*row)
    Console(markup=False, emoji=False, highlight=False).print(table)
