"""What drawing needs of the system, and what to say where it is missing. Imports no Qt or VTK."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module

from skeletail.core.errors import SkeletailError

HEADLESS_HINT = "`skeletail complete IN -o OUT` works without a window"
OPENGL_REMEDY = (
    "on Debian or Ubuntu, install libgl1, libegl1 and libgl1-mesa-dri"
    if sys.platform == "linux"
    else "update the graphics driver"
)


def has_screen() -> bool:
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, names))


def load_before_qt() -> None:
    """Import the libraries that fail if Qt or OpenGL was there first.

    Triton and Mesa each bring their own LLVM, and the process crashes if Triton loads second. Torch
    would import it late, when the kernels or a plug-in first need it. On Windows, torch's own DLLs
    fail to load after Qt's.
    """
    with suppress(ImportError):
        import_module("triton")
    if sys.platform == "win32":
        import_module("torch")


@contextmanager
def importing_graphics() -> Iterator[None]:
    """For the first import of Qt or VTK, which link to libraries that a server may not have."""
    load_before_qt()
    try:
        yield
    except ImportError as error:
        remedy = f"; {OPENGL_REMEDY}" if "GL" in str(error) else ""
        raise SkeletailError(f"drawing needs a library that is missing: {error}{remedy}") from error
