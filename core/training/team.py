"""The processes that share one run under `torchrun`. Without it, the team is one process."""

import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch
import torch.distributed as dist
from torch import Tensor


@dataclass(frozen=True)
class Team:
    device: torch.device
    rank: int = 0
    size: int = 1

    @property
    def leads(self) -> bool:
        """The leader alone writes the run folder and reports."""
        return self.rank == 0

    def average(self, parts: list[Tensor]) -> None:
        """Replace each tensor by its mean over the team, in one exchange."""
        if self.size > 1:
            flat = torch.cat([part.flatten() for part in parts]) / self.size
            dist.all_reduce(flat)
            for part, mean in zip(parts, flat.split([p.numel() for p in parts]), strict=True):
                part.copy_(mean.view_as(part))

    def agrees(self, text: str) -> bool:
        """Whether every process has the same text."""
        checksum = zlib.crc32(text.encode())
        ends = torch.tensor([checksum, -checksum], device=self.device)
        if self.size > 1:
            dist.all_reduce(ends, dist.ReduceOp.MAX)
        return not ends.sum()


@contextmanager
def join_team(device: torch.device) -> Iterator[Team]:
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield Team(device)
        return
    if device.type == "cuda":
        device = torch.device("cuda", int(os.environ["LOCAL_RANK"]))
        torch.cuda.set_device(device)
    dist.init_process_group("nccl" if device.type == "cuda" else "gloo")
    try:
        yield Team(device, dist.get_rank(), dist.get_world_size())
    finally:
        dist.destroy_process_group()
