"""Reading and writing scans. Each format's library is imported only when a file needs it."""

from skeletail.core.io.limits import MAX_POINTS
from skeletail.core.io.options import CameraNeededError, Intrinsics
from skeletail.core.io.reading import READ_SUFFIXES, read, read_mesh
from skeletail.core.io.writing import (
    MESH_WRITE_SUFFIXES,
    WRITE_SUFFIXES,
    write,
    write_mesh,
)

__all__ = [
    "MAX_POINTS",
    "MESH_WRITE_SUFFIXES",
    "READ_SUFFIXES",
    "WRITE_SUFFIXES",
    "CameraNeededError",
    "Intrinsics",
    "read",
    "read_mesh",
    "write",
    "write_mesh",
]
