"""`skeletail bench`. It is here because it times the window too, in a process of its own."""

import json
import subprocess
import sys
from collections.abc import Collection
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any

import typer

from skeletail.core.commands import options
from skeletail.core.errors import SkeletailError
from skeletail.viewer.system import has_screen

if TYPE_CHECKING:
    from skeletail.core.timing import Timing

# Whole processes take seconds each, so their medians are of at most this many.
MOST_PROCESS_REPEATS = 3
# Starts as `skeletail` does, and leaves as soon as the window has been painted.
UNTIL_VISIBLE = """
import os, skeletail.main, skeletail.viewer.window
skeletail.viewer.window.MainWindow.start = lambda *_: os._exit(0)
skeletail.main.main()
"""


class Part(StrEnum):
    models = "models"
    operations = "operations"
    commands = "commands"
    window = "window"
    long_commands = "long-commands"
    mmd = "mmd"
    growth = "growth"


USUAL = (Part.models, Part.operations, Part.commands, Part.window)


def bench(
    only: Annotated[
        list[Part] | None,
        typer.Option(help="Time just this part. Repeatable.", show_default=", ".join(USUAL)),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every part. Takes minutes.")] = False,
    dataset: Annotated[
        Path | None, typer.Option(help="Time the long commands too, with `evaluate` on this.")
    ] = None,
    repeats: Annotated[int, typer.Option(min=1, help="Runs that each median is of.")] = 5,
    memory: Annotated[
        bool, typer.Option("--memory", help="Also open 200 scans in the window. Takes minutes.")
    ] = False,
    device: options.DeviceOption = "auto",
    as_json: options.JsonOption = False,
) -> None:
    """Time the models, operations, commands and window on this machine."""
    import torch

    from skeletail.core.data.benchmarks import open_benchmark
    from skeletail.core.models.weights import choose_device
    from skeletail.core.timing.networks import FEW, unit_ms

    if memory and sys.platform == "win32":
        raise SkeletailError("--memory needs Linux or macOS")
    wanted = {*(Part if everything else only or USUAL)}
    wanted |= {Part.window} if memory else set()
    if dataset:
        open_benchmark(dataset)
        wanted.add(Part.long_commands)
    parts = [part for part in Part if part in wanted]
    device, unit = str(choose_device(device)), unit_ms(repeats)
    found: dict[str, Any] = {"device": device, "threads": torch.get_num_threads(), "unit_ms": unit}
    timings: dict[Part, dict[str, Timing]] = {}
    with options.progress_bar("Timing", len(parts)) as advance:
        for part in parts:
            with TemporaryDirectory() as folder:
                if part is not Part.window:
                    timings[part] = _time(part, Path(folder), device, repeats, dataset)
                elif window := _time_window(repeats, memory):
                    timings[part], found["window"] = window
            advance()

    if Part.models in timings:
        times = {name: timing.ms for name, timing in timings[Part.models].items()}
        found["complete_ms"] = {
            name: ms for name, ms in times.items() if FEW not in name and "placement" not in name
        }
        found["place_ms"] = times["placement"]
    if Part.growth in timings:
        found["growth"] = _growth(timings[Part.growth])
    found["timings"] = {
        part: {name: it._asdict() | {"units": it.ms / unit} for name, it in each.items()}
        for part, each in timings.items()
    }
    (options.print_json if as_json else _print)(found)


def _time(
    part: Part, folder: Path, device: str, repeats: int, dataset: Path | None
) -> dict[str, "Timing"]:
    import torch

    from skeletail.core.timing import networks, operations, processes

    target = torch.device(device)
    match part:
        case Part.models:
            return networks.time_networks(target, repeats) | networks.time_placement(repeats)
        case Part.operations:
            timings = operations.time_searches(target, repeats) | operations.time_scores(repeats)
            return timings | operations.time_stages(10_000, folder, device, repeats)
        case Part.commands:
            return processes.time_commands(folder, device, min(repeats, MOST_PROCESS_REPEATS))
        case Part.long_commands:
            return processes.time_long_commands(folder, device, dataset)
        case Part.mmd:
            return operations.time_mmd()
    small, large = (operations.time_stages(n, folder, device, 1) for n in operations.GROWTH_SIZES)
    return small | large


def _time_window(repeats: int, memory: bool) -> tuple[dict[str, "Timing"], dict[str, float]] | None:
    """Qt ends a process that cannot reach the display, and the other timings must outlive that."""
    from skeletail.core.timing.processes import time_process

    if not has_screen():
        options.warn("the window was not timed: there is no display")
        return None
    command = [sys.executable, "-P", "-m", "skeletail.viewer.timing", *["--memory"] * memory]
    try:
        starts = min(repeats, MOST_PROCESS_REPEATS)
        visible = time_process([sys.executable, "-P", "-c", UNTIL_VISIBLE], starts)
        run = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if run.returncode:
            raise SkeletailError(run.stderr.strip().rpartition("\n")[2])
    except SkeletailError as error:
        options.warn(f"the window was not timed: {error}")
        return None
    return {"window visible": visible}, json.loads(run.stdout)


def _growth(timings: dict[str, "Timing"]) -> dict[str, dict[str, float | None]]:
    """For each stage, the large scan's time and memory over the small one's."""
    stages: dict[str, list[Timing]] = {}
    for name, timing in timings.items():
        stages.setdefault(name.split()[0], []).append(timing)
    return {
        stage: {
            "time": large.ms / small.ms,
            "memory": large.peak_mb / small.peak_mb if large.peak_mb and small.peak_mb else None,
        }
        for stage, (small, large) in stages.items()
    }


def _print(found: dict[str, Any]) -> None:
    print(f"{found['device']}, {found['threads']} threads; a unit is {found['unit_ms']:.1f} ms\n")
    for part, timings in found["timings"].items():
        rows = [
            [name, *_cells([it["ms"], it["units"], it["peak_mb"]], [",.1f", ",.2f", ",.0f"])]
            for name, it in timings.items()
        ]
        options.print_table(part.capitalize(), ["", "ms", "units", "peak MB"], rows, numeric=True)
    if "growth" in found:
        rows = [[name, *_cells(it.values(), [".1f"] * 2)] for name, it in found["growth"].items()]
        options.print_table("Ten times the points", ["", "x time", "x memory"], rows, numeric=True)
    if "window" in found:
        rows = [[name.replace("_", " "), f"{it:,.1f}"] for name, it in found["window"].items()]
        options.print_table("In the window, 1400 x 900", ["", "Value"], rows, numeric=True)


def _cells(values: Collection[float | None], styles: list[str]) -> list[str]:
    return [
        "" if it is None else format(it, style) for it, style in zip(values, styles, strict=True)
    ]
