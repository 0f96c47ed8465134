"""`skeletail make-dataset`."""

import math
import sys
import tempfile
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from skeletail.core.commands.options import JsonOption, SeedOption, print_json, warn
from skeletail.core.commands.train import ShapesUpOption, up_setting
from skeletail.core.errors import SkeletailError
from skeletail.core.limits import DEFAULT_POINTS


class Scanner(StrEnum):
    depth = "depth"
    lidar = "lidar"


def make_dataset(
    meshes: Annotated[Path, typer.Argument(help="A folder of meshes or clouds of whole objects.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="A new folder.")],
    scanner: Annotated[Scanner, typer.Option(help="A grid of rays, or rings.")] = Scanner.depth,
    views: Annotated[int, typer.Option(min=1, max=100, help="Scans of each training shape.")] = 8,
    noise: Annotated[
        float, typer.Option(help="Its standard deviation, as a share of the shape's diagonal.")
    ] = 0.0,
    split: Annotated[
        str, typer.Option(metavar="TRAIN,VAL,TEST", help="Shares of the shapes.")
    ] = "80,10,10",
    points: Annotated[
        int, typer.Option(min=512, max=1_000_000, help="Points of each true shape.")
    ] = DEFAULT_POINTS,
    up: ShapesUpOption = None,
    seed: SeedOption = 0,
    as_json: JsonOption = False,
) -> None:
    """Scan meshes, and write partial and complete pairs in PCN's layout."""
    shares = _shares(split)
    if not 0 <= noise <= 0.1:
        raise SkeletailError("--noise is a share of the diagonal from 0 to 0.1, such as 0.002")
    if output.exists() and not (output.is_dir() and not any(output.iterdir())):
        raise SkeletailError(f"{output}: exists and is not an empty folder; name a new one")

    from skeletail.core.data.benchmarks import is_benchmark
    from skeletail.core.data.making import Making, write_dataset
    from skeletail.core.models.config import updated
    from skeletail.core.training.settings import Hyperparameters
    from skeletail.core.training.sources import open_shapes

    if is_benchmark(meshes):
        raise SkeletailError(f"{meshes}: holds pairs already, which train and evaluate can read")
    axis = updated(Hyperparameters(), {"up": up_setting(up or "auto")}).up
    source = open_shapes(meshes, axis, lambda done, total: _count("Reading", done, total))
    for warning in source.warnings:
        warn(warning)

    making = Making(scanner.value, views, noise, points, shares, seed)
    total, target = len(source.training), output.resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # The folder appears whole or not at all.
        with tempfile.TemporaryDirectory(".part", ".", target.parent) as scratch:
            (made := Path(scratch, "pairs")).mkdir()
            counts = write_dataset(
                source.training, made, making, warn, lambda done: _count("Scanning", done, total)
            )
            if not any(counts.values()):
                raise SkeletailError(f"{meshes}: holds no usable shapes")
            target.mkdir(exist_ok=True)
            for part in sorted(made.iterdir(), key=Path.is_file):
                part.rename(target / part.name)
    except OSError as error:
        raise SkeletailError(f"{output}: cannot be written: {error.strerror}") from error

    if as_json:
        print_json({"output": str(output), **counts, "notes": source.notes})
        return
    sizes = ", ".join(f"{count} {name}" for name, count in counts.items())
    print(*source.notes, f"Wrote {sum(counts.values())} shapes to {output}: {sizes}", sep="\n")


def _shares(text: str) -> tuple[float, ...]:
    try:
        shares = tuple(map(float, text.replace("%", "").replace("/", ",").split(",")))
    except ValueError:
        shares = ()
    if len(shares) != 3 or min(shares) < 0 or not 0 < sum(shares) < math.inf:
        raise SkeletailError(f"--split takes three shares such as 80,10,10, not {text!r}")
    return shares


def _count(doing: str, done: int, total: int) -> None:
    if sys.stderr.isatty():
        line = f"{doing} {done + 1} of {total}" if done + 1 < total else ""
        print(f"{line:32}", end="\r", file=sys.stderr, flush=True)
