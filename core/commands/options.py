"""Options and ways of printing that several commands share."""

import json
import os
import re
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from math import isfinite
from typing import Annotated, Any

import typer

from skeletail.core.errors import SkeletailError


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


def printable(text: str) -> str:
    """With escapes for what a name may hold but a line may not: line ends, terminal codes."""
    return re.sub(r"[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]", lambda c: ascii(c[0])[1:-1], text)


def quoted(word: str) -> str:
    """As it has to be typed in this system's shell."""
    if os.name == "posix":
        return shlex.quote(word)
    return word if re.fullmatch(r"[\w+=.:/\\-]+", word) else f'"{word}"'


def print_json(value: Any) -> None:
    print(json.dumps(value), flush=True)


def warn(message: str) -> None:
    print(f"warning: {printable(message)}", file=sys.stderr)


@contextmanager
def progress_bar(title: str, steps: int) -> Iterator[Callable[[], None]]:
    """Yields what to call after each step. The bar shows only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=steps)
        yield lambda: bar.advance(task)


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
    table = Table(*columns, box=box.SIMPLE_HEAD, collapse_padding=True)
    for row in rows:
        table.add_row(*map(printable, row))
    console = Console(markup=False, emoji=False, highlight=False)
    if numeric:  # a number that is folded over two lines is misread
        unlimited = console.options.update_width(sys.maxsize)
        console.width = max(console.width, console.measure(table, options=unlimited).maximum)
    console.print(printable(title), table, sep="\n")


def numbers(text: str) -> list[float]:
    """The finite numbers of a list, or none if it holds anything else."""
    try:
        values = [float(word) for word in re.findall(r"[^\s,;()\[\]]+", text)]
    except ValueError:
        return []
    return values if all(map(isfinite, values)) else []


def assigned(assignments: list[str] | None) -> dict[str, str]:
    """The values of `--set KEY=VALUE`, by key."""
    values = {}
    for assignment in assignments or []:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise SkeletailError(f"--set takes KEY=VALUE, not {assignment!r}")
        values[name.strip().replace("-", "_")] = value.strip()
    return values
