"""Collections of complete shapes on disk: a folder of archives, or one packed `.npz`."""

import io
import tarfile
import zipfile
from pathlib import Path

import numpy as np

from skeletail.core.data.credits import credit_line
from skeletail.core.data.shape import Shape
from skeletail.core.data.source import Source, digest
from skeletail.core.errors import SkeletailError
from skeletail.core.files import atomic_path
from skeletail.core.io.faults import naming

# Packed coordinates are whole thousandths of the diagonal, which compress well.
_PACKED_SCALE = 1000
_BESIDE_ARCHIVES = ("", ".csv", ".md", ".txt", ".json", ".npz")


def is_packed(path: Path) -> bool:
    """Whether it is one of the two kinds here. A download beside its unpacked meshes is not."""
    if not path.is_dir():
        return path.suffix == ".npz"
    archives = set(path.glob("*.tar*"))
    others = set(path.glob("[!.]*")) - archives
    return bool(archives) and all(p.is_file() and p.suffix in _BESIDE_ARCHIVES for p in others)


def packed_source(path: Path) -> Source:
    shapes, credit = read_shapes(path)
    sizes = [(shape.name, len(shape.vertices), len(shape.faces)) for shape in shapes]
    return Source(shapes, None, credit, digest(sizes))


def read_shapes(path: Path) -> tuple[list[Shape], str]:
    """The shapes, each in the model frame, and a line that credits their sources."""
    archives = sorted(path.glob("*.tar*"))
    if not archives and not (path.suffix == ".npz" and path.is_file()):
        raise SkeletailError(
            f"{path}: not a set of shapes: give a folder with one tar archive of PLY files for "
            "each category, or a packed .npz"
        )
    if not archives:
        return _unpack(path)
    return [shape for archive in archives for shape in _read_archive(archive)], credit_line(path)


def pack_shapes(shapes: list[Shape], credit: str, path: Path) -> None:
    """Write one small file that numpy alone can read, for hosts without mesh libraries."""
    vertices = np.concatenate([shape.vertices for shape in shapes])
    arrays = {
        "names": np.array([shape.name for shape in shapes]),
        "categories": np.array([shape.category for shape in shapes]),
        "sizes": np.array([(len(shape.vertices), len(shape.faces)) for shape in shapes]),
        "vertices": np.round(vertices * _PACKED_SCALE).astype(np.int16),
        "faces": np.concatenate([shape.faces for shape in shapes]),
        "credit": np.array(credit),
    }
    arrays["faces"] = arrays["faces"].astype(np.min_scalar_type(arrays["sizes"][:, 0].max()))
    with atomic_path(path) as scratch, zipfile.ZipFile(scratch, "w", zipfile.ZIP_LZMA) as packed:
        for name, array in arrays.items():
            with packed.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array)


def _unpack(path: Path) -> tuple[list[Shape], str]:
    with naming(path), path.open("rb") as file, np.load(file) as packed:
        if "sizes" not in packed:
            raise SkeletailError("not a packed set of shapes; give a folder that holds the files")
        ends = packed["sizes"].cumsum(0)[:-1]
        vertices = np.split(packed["vertices"] / np.float32(_PACKED_SCALE), ends[:, 0])
        faces = np.split(packed["faces"].astype(np.int32), ends[:, 1])
        rows = zip(
            packed["names"].tolist(), packed["categories"].tolist(), vertices, faces, strict=True
        )
        return [Shape(*row) for row in rows], str(packed["credit"])


def _read_archive(archive: Path) -> list[Shape]:
    shapes, category = [], archive.name.partition(".")[0]
    with naming(archive), tarfile.open(archive) as tar:
        for member in tar:
            name = Path(member.name)
            is_shape = name.suffix.lower() == ".ply" and not name.name.startswith(".")
            if is_shape and (file := tar.extractfile(member)):
                with naming(name):
                    shapes.append(Shape(member.name, category, *_mesh(file.read())).normalised())
        assert tar.fileobj is not None
        tar.fileobj.read(-1)  # gzip checks its sum only at the very end
        if not shapes:
            raise SkeletailError("holds no PLY files; unpack it, and give that folder")
    return shapes


def _mesh(ply: bytes) -> tuple[np.ndarray, np.ndarray]:
    """[V, 3] vertices and [F, 3] triangles."""
    from trimesh.exchange.ply import load_ply
    from trimesh.geometry import triangulate_quads

    mesh = load_ply(io.BytesIO(ply), skip_materials=True)
    vertices = np.asarray(mesh["vertices"], np.float64)
    faces = np.asarray(triangulate_quads(mesh.get("faces", [])), np.int32).reshape(-1, 3)
    if not 0 < np.ptp(vertices, axis=0).max() < np.inf:
        raise SkeletailError("all of its points are equal, or out of range")
    if ((faces < 0) | (faces >= len(vertices))).any():
        raise SkeletailError("a face names a vertex that it does not have")
    return vertices, faces
