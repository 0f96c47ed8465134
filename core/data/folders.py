"""A folder of someone's own meshes or clouds, in any format, units and position."""

import os
import zlib
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np

from skeletail.core.data.shape import Shape
from skeletail.core.data.simplify import simplified
from skeletail.core.data.source import digest, spread
from skeletail.core.errors import SkeletailError
from skeletail.core.io import READ_SUFFIXES, read_mesh

# A simplified shape takes about half a megabyte at most. The rest are read again when drawn.
SHAPES_IN_MEMORY = 2000
FEWEST_CLOUD_POINTS = 512
# Beside meshes, these are textures, buffers, licences and lists.
_NEVER_SHAPES = {".png", ".bin"}
_OFTEN_NOTES = {".txt", ".csv", ".tsv"}
_SUFFIXES = set(READ_SUFFIXES) - _NEVER_SHAPES
_FOREIGN = {".fbx", ".step", ".stp", ".iges", ".igs", ".gltf", ".dae", ".3mf", ".3ds", ".blend"}
# A folder with one of these is Skeletail's own output.
_OUTPUTS = {"run.json", "PCN.json"}
_SPLITS = {"train", "val", "test"}


@dataclass(frozen=True)
class ShapeFile:
    """
    Attributes:
        name: its path within the folder.
        stamp: its size and time of change, so that an edited file is read again.
        turn: [3, 3] from the file's axes to those of the model frame.
    """

    path: Path
    name: str
    category: str
    stamp: tuple[int, int]
    turn: np.ndarray = field(default_factory=lambda: np.eye(3), compare=False)

    def load(self, rng: np.random.Generator) -> Shape:
        return self.as_saved()[0].mapped(lambda points: points @ self.turn.T)

    def as_saved(self) -> tuple[Shape, np.ndarray]:
        """Centred and scaled, but not turned; and [3] where the file's origin then lies."""
        return _read(self)


@dataclass(frozen=True)
class Listing:
    files: list[ShapeFile]
    warnings: list[str]

    def fingerprint(self) -> str:
        """The same wherever the folder is copied to."""
        sizes = [(file.name, file.stamp[0]) for file in self.files]
        return digest((sizes, [_checksum(file.path) for file in spread(self.files, 200)]))


def list_shapes(folder: Path) -> Listing:
    """The files at any depth. The folders that hold several at the top level are categories."""
    paths, warnings = _walk(folder) if folder.is_dir() else ([folder], [])
    foreign = [path for path in paths if path.suffix.lower() in _FOREIGN]
    paths = [path for path in paths if path.suffix.lower() in _SUFFIXES]
    paths = [path for path in paths if path.suffix.lower() not in _OFTEN_NOTES] or paths
    converted = {path.with_suffix("") for path in paths}
    warnings += [
        skipped(f"{path}: this format cannot be read; export it as OBJ, STL, PLY or GLB")
        for path in foreign
        if path.with_suffix("") not in converted
    ]
    root = folder if folder.is_dir() else folder.parent
    tops = [
        next((part for part in path.parent.relative_to(root).parts if part not in _SPLITS), "")
        for path in paths
    ]
    sizes, files = Counter(tops), []
    for path, top in zip(paths, tops, strict=True):
        category = top if top and sizes[top] > 1 else "shapes"
        try:
            status = path.stat()
        except OSError as error:
            warnings.append(skipped(f"{path}: {error.strerror}"))
        else:
            stamp = status.st_size, status.st_mtime_ns
            files.append(ShapeFile(path, path.relative_to(root).as_posix(), category, stamp))
    return Listing(files, warnings)


def skipped(error: SkeletailError | str) -> str:
    """For a message that starts with the file's name."""
    return f"skipped {error}"


def _walk(folder: Path) -> tuple[list[Path], list[str]]:
    paths, warnings, visited = [], [], set()

    def unreadable(error: OSError) -> None:
        warnings.append(skipped(f"{error.filename}: {error.strerror}"))

    for name, folders, names in os.walk(folder, onerror=unreadable, followlinks=True):
        parent = Path(name)
        is_test = parent != folder and parent.name == "test"
        if is_test:
            warnings.append(skipped(f"{parent}: a test split is never trained on"))
        if is_test or _OUTPUTS & set(names) or parent.resolve() in visited:
            folders.clear()
            continue
        visited.add(parent.resolve())
        folders[:] = sorted(each for each in folders if each[0] != "." and each != "__MACOSX")
        paths += [parent / each for each in sorted(names) if each[0] != "."]
    return paths, warnings


def _checksum(path: Path) -> int:
    try:
        with path.open("rb") as file:
            return zlib.crc32(file.read(1 << 18))
    except OSError:
        return 0  # reading the shape names the fault


@lru_cache(maxsize=SHAPES_IN_MEMORY)
def _read(file: ShapeFile) -> tuple[Shape, np.ndarray]:
    vertices, faces = read_mesh(file.path)
    low, high = vertices.min(0), vertices.max(0)
    centre, size = (low + high) / 2, float(np.linalg.norm(high - low))
    if not 0 < size < np.inf:
        raise SkeletailError(f"{file.path}: all of its points are equal, or out of range")
    local = ((vertices - centre) / size).astype(np.float32)
    shape = simplified(Shape(file.name, file.category, local, faces.astype(np.int32)))
    if not len(faces) and len(vertices) < FEWEST_CLOUD_POINTS:
        raise SkeletailError(
            f"{file.path}: has no faces and {len(vertices)} points; a whole shape needs "
            f"{FEWEST_CLOUD_POINTS}"
        )
    a, b, c = shape.vertices[shape.faces].transpose(1, 0, 2)
    if len(faces) and np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() < 1e-4:
        raise SkeletailError(
            f"{file.path}: has almost no surface for its size; is there a stray part far away?"
        )
    return shape, -centre / size
