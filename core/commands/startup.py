"""Getting to the first result sooner."""

import gc
import sys
from importlib import import_module


def import_networks() -> None:
    """Import torch and the pipeline without the garbage collector.

    Their many objects last as long as the process, so looking through them only costs time.
    """
    if "torch" in sys.modules:
        return
    gc.disable()
    try:
        import_module("skeletail.core.pipeline")
        gc.freeze()
    finally:
        gc.enable()
