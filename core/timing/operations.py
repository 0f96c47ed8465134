"""Timing the operations on points, and how those on whole scans grow with their size."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch

from skeletail.core import metrics, scene
from skeletail.core.data.procedural import generate
from skeletail.core.evaluation.mmd import References
from skeletail.core.export import export
from skeletail.core.io import read, write
from skeletail.core.ops import batched
from skeletail.core.pipeline import complete
from skeletail.core.timing.clock import Timing, measure
from skeletail.core.timing.inputs import scan_of
from skeletail.core.timing.networks import measure_on

SIZES = (2048, 16384)
GROWTH_SIZES = (1_000_000, 10_000_000)
REFERENCES = 1000


def time_searches(device: torch.device, repeats: int) -> dict[str, Timing]:
    """What networks and losses call, on their device."""
    work: dict[str, Callable[[], object]] = {}
    for size in SIZES:
        a, b = (torch.from_numpy(chair[None]).float().to(device) for chair in _chairs(size))
        work[f"16 neighbours in {size:,}"] = partial(batched.neighbours, a, a, 16)
        work[f"farthest points, {size:,} to {size // 4:,}"] = partial(
            batched.farthest, a, size // 4
        )
        work[f"Chamfer loss, {size:,}"] = partial(batched.chamfer, a, b)
    return {name: measure_on(device, each, repeats) for name, each in work.items()}


def time_scores(repeats: int) -> dict[str, Timing]:
    work: dict[str, Callable[[], object]] = {}
    for size in SIZES:
        work[f"CD and F-score, {size:,}"] = partial(metrics.score, *_chairs(size))
    for size in (256, metrics.EMD_POINTS):
        work[f"exact EMD, {size:,}"] = partial(metrics.emd, *_chairs(size))
    metrics.emd(*_chairs(1))  # imports scipy's solver
    return {name: measure(each, repeats) for name, each in work.items()}


def time_mmd(count: int = REFERENCES) -> dict[str, Timing]:
    """Cars are the hard case: they are all alike, so few are ruled out early."""
    rng = np.random.default_rng(0)
    result, *cars = (generate("car", seed).sample(SIZES[-1], rng) for seed in range(count + 1))
    return {f"MMD against {count:,} cars": measure(lambda: References(cars).mmd(result), 0)}


def time_stages(size: int, folder: Path, device: str, repeats: int) -> dict[str, Timing]:
    """The way of one scan from file to file."""
    source = folder / f"{size}.ply"
    write(source, scan_of(size))
    scan = read(source)
    done = complete(scan, device=device)
    work: dict[str, Callable[[], object]] = {
        "reading": lambda: read(source),
        "cleaning": lambda: scene.inspect(scan.select(scene.without_strays(scan.points)).points),
        "completing": lambda: complete(scan, device=device),
        "writing": lambda: export(done, folder / "whole.ply", merge=True),
    }
    return {f"{name} {size:,} points": measure(each, repeats) for name, each in work.items()}


def _chairs(size: int) -> tuple[np.ndarray, np.ndarray]:
    """Two samples of one surface, a little apart, as a result and its truth are."""
    chair, rng = generate("chair", 0), np.random.default_rng(0)
    return chair.sample(size, rng), chair.sample(size, rng) + 0.005
