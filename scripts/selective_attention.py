"""The cost of one attention layer of SDT at each share of queries, as in the paper's Table 6.

The layer is the global one at the published size. Times are processor time on one thread, and
memory is what the forward pass keeps for the backward pass.
"""

import time
from collections.abc import Callable
from statistics import median

import torch

from skeletail.core.layers.skeleton_detail import OffsetAttention, Selection

POINTS, WIDTH = 3072, 120


def milliseconds(work: Callable[[], object], repeats: int = 5) -> float:
    times = []
    for _ in range(repeats + 1):
        start = time.process_time()
        work()
        times.append(1000 * (time.process_time() - start))
    return median(times[1:])


def costs(share: float) -> str:
    layer, kept = OffsetAttention("global", WIDTH, Selection(share)), {}
    inputs = torch.randn(1, POINTS, WIDTH, requires_grad=True), torch.rand(1, POINTS, 3), None

    def keep(tensor: torch.Tensor) -> torch.Tensor:
        kept[tensor.untyped_storage().data_ptr()] = tensor.untyped_storage().nbytes()
        return tensor

    with torch.autograd.graph.saved_tensors_hooks(keep, lambda tensor: tensor):
        layer(*inputs)
    training = milliseconds(lambda: layer(*inputs).sum().backward())
    with torch.inference_mode():
        inference = milliseconds(lambda: layer.eval()(*inputs))
    return f"{share:5} {inference:13.1f} {training:12.1f} {sum(kept.values()) / 2**20:5.1f}"


if __name__ == "__main__":
    torch.set_num_threads(1)
    print("share  inference ms  training ms   MiB")
    for share in (1.0, 0.75, 0.5, 0.25):
        print(costs(share))
