"""How fast this machine is: networks, operations and whole commands, with their peak memory."""

from skeletail.core.timing.clock import Timing, measure, median_ms

__all__ = ["Timing", "measure", "median_ms"]
