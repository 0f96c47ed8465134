"""Skeletail completes partial 3D scans and shows why. Names are imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # for editors and type checkers, which do not follow __getattr__
    from skeletail.core.cloud import PointCloud as PointCloud
    from skeletail.core.completion import Completion as Completion
    from skeletail.core.errors import SkeletailError as SkeletailError
    from skeletail.core.experiment import Cut as Cut
    from skeletail.core.experiment import Experiment as Experiment
    from skeletail.core.experiment import virtual_scan as virtual_scan
    from skeletail.core.frame import Floor as Floor
    from skeletail.core.frame import Frame as Frame
    from skeletail.core.io import read as read
    from skeletail.core.io import write as write
    from skeletail.core.metrics import score as score
    from skeletail.core.models.weights import load_model as load_model
    from skeletail.core.pipeline import complete as complete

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


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'skeletail' has no attribute {name!r}")
    return getattr(import_module(f"skeletail.core.{_HOMES[name]}"), name)
