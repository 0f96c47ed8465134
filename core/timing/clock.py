"""Timing work within this process."""

import ctypes
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import NamedTuple

_SELF = Path("/proc/self")


class Timing(NamedTuple):
    """A median, and the peak memory where the system tells it."""

    ms: float
    peak_mb: float | None


def median_ms(work: Callable[[], object], repeats: int) -> float:
    """After one run to warm up."""
    work()
    return median(_ms(work) for _ in range(repeats))


def measure(work: Callable[[], object], repeats: int) -> Timing:
    """The first run gives the memory that the work adds, and with no `repeats` the time too."""
    before = _reset_peak()
    first = _ms(work)
    peak = None if before is None else _peak_mb() - before
    return Timing(median([_ms(work) for _ in range(repeats)] or [first]), peak)


def _ms(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def _reset_peak() -> float | None:
    """Lower the process's peak memory to what it uses now, and return that. Only Linux can."""
    if sys.platform != "linux":
        return None
    try:
        ctypes.CDLL(None).malloc_trim(0)  # or memory freed earlier would hide the work's own
        (_SELF / "clear_refs").write_text("5")
    except (AttributeError, OSError):
        return None
    return _peak_mb()


def _peak_mb() -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", (_SELF / "status").read_text())[0]) * 1024 / 1e6
