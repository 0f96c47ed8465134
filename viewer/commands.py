"""The commands that need Qt or VTK. Importing this module imports neither."""

import os
import sys
from importlib import import_module
from pathlib import Path

from skeletail.core.errors import SkeletailError

HEADLESS_HINT = "`skeletail complete IN -o OUT` works without a window"


def open_window(files: list[Path]) -> int:
    """Show the window with these scans, and return its exit status once it is closed."""
    has_screen = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))
    if sys.platform == "linux" and not has_screen:
        raise SkeletailError(f"there is no display to open the window on; {HEADLESS_HINT}")
    if sys.platform == "win32":
        import_module("torch")  # after Qt, its DLLs fail to load
    try:
        from skeletail.viewer.application import run
    except ImportError as error:
        raise SkeletailError(f"the window needs a library that is missing: {error}") from error
    return run(files)
