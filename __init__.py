"""Skeletail completes partial 3D scans and shows why. Names are imported on first use."""

from importlib import import_module
from typing import Any

_HOMES = {
    "Completion": "completion",
    "Cut": "experiment",
    "Experiment": "experiment",
    "Floor": "frame",
    "Frame": "frame",
    "PointCloud": "cloud",
    "SkeletailError": "errors",
    "complete": "pipeline",
    "load_model": "models.weights",
    "read": "io",
    "score": "metrics",
    "virtual_scan": "experiment",
    "write": "io",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'skeletail' has no attribute {name!r}")
    return getattr(import_module(f"skeletail.core.{_HOMES[name]}"), name)
