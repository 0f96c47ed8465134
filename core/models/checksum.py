"""Telling whether stored tensors are still those that were saved; safetensors does not."""

import json
import zlib
from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor


def checksum(tensors: Mapping[str, Tensor], facts: Any) -> int:
    """Of the tensors' bytes, and of the JSON `facts` that give them their meaning."""
    total = zlib.crc32(json.dumps(facts, sort_keys=True).encode())
    for name in sorted(tensors):
        content = tensors[name].detach().cpu().reshape(-1).view(torch.uint8)
        total = zlib.crc32(content.numpy().data, total)
    return total
