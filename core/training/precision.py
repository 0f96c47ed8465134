"""Mixed precision that spares the geometry.

Plain autocast would also round distances, covariances and the positional terms of attention to
bfloat16, whose step at the edge of a shape is as large as the errors being trained away.
"""

from collections.abc import Callable
from typing import Any

import torch
import torch.nn.functional as F
from torch.overrides import TorchFunctionMode

# Narrower layers read or write coordinates, and take little of the time.
_WIDE = 64


def is_mixed(precision: str, device: torch.device) -> bool:
    """`auto` mixes on GPUs that multiply bfloat16 in hardware."""
    if precision != "auto":
        return precision == "mixed"
    return device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)


class MixedPrecision(TorchFunctionMode):
    """Runs wide linear layers in bfloat16, both ways. All that lies between them stays float32."""

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if func is not F.linear or min(args[1].shape) < _WIDE:
            return func(*args, **kwargs or {})
        with torch.autocast(args[0].device.type, torch.bfloat16):
            return func(*args, **kwargs or {}).float()
