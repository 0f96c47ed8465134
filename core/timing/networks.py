"""Timing every network at batch 1 with 16,384 points out, and the unit of speed."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import torch

from skeletail.core.layers.attention import Recorder
from skeletail.core.limits import DEFAULT_POINTS, MIN_POINTS, NETWORK_POINTS
from skeletail.core.models.base import Completer
from skeletail.core.models.catalog import shipped_models
from skeletail.core.models.registry import ARCHITECTURES
from skeletail.core.models.weights import load_model
from skeletail.core.placement.search import place
from skeletail.core.timing.clock import Timing, measure, median_ms
from skeletail.core.timing.inputs import scan_of

UNIT_SIDE = 2048
FEW = f", {MIN_POINTS} points in"


def unit_ms(repeats: int) -> float:
    """One float32 matrix product on the CPU."""
    square = torch.rand(UNIT_SIDE, UNIT_SIDE)
    return median_ms(lambda: square @ square, repeats)


def measure_on(device: torch.device, work: Callable[[], object], repeats: int) -> Timing:
    """On CUDA, waits for the work to end and gives the GPU's memory."""
    if device.type == "cpu":
        return measure(work, repeats)

    def finished() -> None:
        work()
        torch.accelerator.synchronize(device)

    if device.type != "cuda":
        return Timing(median_ms(finished, repeats), None)
    torch.cuda.reset_peak_memory_stats(device)
    before, ms = torch.cuda.memory_allocated(device), median_ms(finished, repeats)
    return Timing(ms, (torch.cuda.max_memory_allocated(device) - before) / 1e6)


def time_networks(device: torch.device, repeats: int) -> dict[str, Timing]:
    """With 2,048 points in, and the trained models with very few too."""
    scan = scan_of(NETWORK_POINTS)
    seen = torch.from_numpy(place(scan, None)[0].to_model(scan)[None]).to(device)
    timings = {}
    for name, network in _networks(device):
        sizes = {"": seen} if "/" in name else {"": seen, FEW: seen[:, :MIN_POINTS]}
        for suffix, batch in sizes.items():
            timings[name + suffix] = measure_on(device, partial(_run, network, batch), repeats)
    return timings


def time_placement(repeats: int) -> dict[str, Timing]:
    scan = scan_of(NETWORK_POINTS)
    hints = {"placement": None, "placement, up known": np.array([0.0, 0, 1])}
    return {name: measure(partial(place, scan, up), repeats) for name, up in hints.items()}


def _networks(device: torch.device) -> Iterator[tuple[str, Completer]]:
    """The trained models, then each paper's size with random weights."""
    for info in shipped_models():
        if isinstance(network := load_model(info.name, str(device)).network, Completer):
            yield info.name, network
    for name, kind in ARCHITECTURES.items():
        if issubclass(kind, Completer) and "paper" in kind.presets:
            torch.manual_seed(0)
            yield (
                f"{name}/paper",
                kind(kind.presets["paper"]).requires_grad_(False).eval().to(device),
            )


@torch.inference_mode()
def _run(network: Completer, batch: torch.Tensor) -> None:
    count = min(DEFAULT_POINTS, network.point_range[1])
    network(batch, count, recorder=Recorder())["result"].cpu()
