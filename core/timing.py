"""How fast this machine completes a scan: medians, batch 1, 2,048 points in and 16,384 out."""

import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

import numpy as np
import torch

from skeletail.assets import sample_scans
from skeletail.core.io import read
from skeletail.core.layers.attention import Recorder
from skeletail.core.limits import DEFAULT_POINTS, NETWORK_POINTS
from skeletail.core.models.catalog import shipped_models
from skeletail.core.models.sdt import SDT
from skeletail.core.models.weights import choose_device, load_model
from skeletail.core.pipeline import complete

UNIT_SIDE = 2048


def median_ms(work: Callable[[], object], repeats: int) -> float:
    """After one run to warm up."""
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return median(times[1:])


@torch.inference_mode()
def time_models(device: str = "auto", repeats: int = 5) -> dict[str, Any]:
    """`unit_ms` is one float32 matrix product on the CPU. `sdt/paper` has random weights."""
    points, target = read(sample_scans()[0]).points, choose_device(device)
    sample = np.random.default_rng(0).choice(points, NETWORK_POINTS, replace=False)
    runs = [complete(sample, device=device) for _ in range(repeats + 1)]
    seen = runs[0].frame.to_model(sample)[None]
    batch, square = torch.from_numpy(seen).to(target), torch.rand(UNIT_SIDE, UNIT_SIDE)
    networks: dict[str, torch.nn.Module] = {
        "sdt/paper": SDT(SDT.presets["paper"]).eval().to(target)
    }
    networks |= {info.name: load_model(info.name, device).network for info in shipped_models()}

    def run(network: torch.nn.Module) -> None:
        network(batch, DEFAULT_POINTS, recorder=Recorder())["result"].cpu()

    timed = partial(median_ms, repeats=repeats)
    return {
        "device": str(target),
        "threads": torch.get_num_threads(),
        "unit_ms": timed(lambda: square @ square),
        "complete_ms": {name: timed(partial(run, network)) for name, network in networks.items()},
        "place_ms": 1000 * median(each.timings["place"] for each in runs[1:]),
    }
