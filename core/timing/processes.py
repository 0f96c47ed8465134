"""Timing commands as whole processes, from starting Python to its exit."""

import json
import shutil
import subprocess
import sys
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from statistics import median

import skeletail
from skeletail.assets import sample_scans
from skeletail.core.data.procedural import CATEGORIES, generate
from skeletail.core.errors import SkeletailError
from skeletail.core.io import write, write_mesh
from skeletail.core.timing import stopwatch
from skeletail.core.timing.clock import Timing
from skeletail.core.timing.inputs import sample_file, scan_of

# -P keeps the script's folder, with its `core` and `viewer`, off the import path.
SKELETAIL = (sys.executable, "-P", Path(skeletail.__file__).with_name("main.py"))
LARGE, FOLDER, SHAPES, STEPS = 1_000_000, 200, 61, 10


def time_process(command: Sequence[object], repeats: int = 1) -> Timing:
    runs = []
    for _ in range(repeats):
        words = [sys.executable, "-I", stopwatch.__file__, *map(str, command)]
        done = subprocess.run(words, capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise SkeletailError(
                "a timed command failed: " + done.stderr.strip().rpartition("\n")[2]
            )
        runs.append(Timing(*json.loads(done.stdout)))
    return Timing(median(run.ms for run in runs), max(run.peak_mb or 0 for run in runs) or None)


def time_commands(folder: Path, device: str, repeats: int) -> dict[str, Timing]:
    """The commands that people wait for."""
    small, large = sample_file(), folder / "large.ply"
    write(large, scan_of(LARGE))
    completing = ("complete", "-o", folder / "whole.ply", "--force", "--device", device)
    lines = {
        "--help": ("--help",),
        "models": ("models",),
        "info": ("info", small),
        f"info, {LARGE:,} points": ("info", large),
        "complete": (*completing, small),
        f"complete, {LARGE:,} points": (*completing, large),
    }
    return {name: time_process([*SKELETAIL, *line], repeats) for name, line in lines.items()}


def time_long_commands(folder: Path, device: str, dataset: Path | None) -> dict[str, Timing]:
    """The other commands, once each. `evaluate` runs on the `dataset`, or on one that is made."""
    scans, meshes, made = folder / "scans", folder / "meshes", folder / "set"
    scans.mkdir()
    for number, sample in zip(range(FOLDER), cycle(sample_scans())):
        shutil.copy(sample, scans / f"{number}{sample.suffix}")
    for seed, category in zip(range(SHAPES), cycle(CATEGORIES)):
        shape = generate(category, seed)
        write_mesh(meshes / f"{shape.name}.ply", skeletail.PointCloud(shape.vertices), shape.faces)
    small, on = sample_file(), ("--device", device)
    lines = {
        "attention": ("attention", small, "--query", 0, "-o", folder / "weights.ply", *on),
        "render": ("render", small, "-o", folder / "figure.png", *on),
        f"complete, {FOLDER} scans": ("complete", scans, "-o", folder / "completed", *on),
        f"make-dataset, {SHAPES} meshes": (
            *("make-dataset", meshes, "-o", made),
            *("--split", "0,0,100", "--up", "y"),
        ),
        f"evaluate, {dataset or f'{SHAPES} scans'}": ("evaluate", dataset or made, *on),
        f"train, {STEPS} steps": ("train", "-o", folder / "run", "--steps", STEPS, *on),
    }
    return {name: time_process([*SKELETAIL, *line]) for name, line in lines.items()}
