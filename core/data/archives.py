"""Collections of complete shapes on disk: a folder of archives, or one packed `.npz`."""

import csv
import io
import tarfile
import zipfile
from collections import defaultdict
from pathlib import Path

import numpy as np

from skeletail.core.data.shape import Shape
from skeletail.core.data.source import Source, digest
from skeletail.core.errors import SkeletailError
from skeletail.core.files import atomic_path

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
    try:
        if not archives:
            return _unpack(path)
        shapes = [shape for archive in archives for shape in _read_archive(archive)]
        return shapes, _credit(path)
    except (OSError, ValueError, KeyError, EOFError, tarfile.TarError, zipfile.BadZipFile) as error:
        raise SkeletailError(f"{path}: cannot be read as a set of shapes: {error}") from error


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
    with np.load(path) as packed:
        ends = packed["sizes"].cumsum(0)[:-1]
        vertices = np.split(packed["vertices"] / np.float32(_PACKED_SCALE), ends[:, 0])
        faces = np.split(packed["faces"].astype(np.int32), ends[:, 1])
        rows = zip(
            packed["names"].tolist(), packed["categories"].tolist(), vertices, faces, strict=True
        )
        return [Shape(*row) for row in rows], str(packed["credit"])


def _read_archive(archive: Path) -> list[Shape]:
    from trimesh.exchange.ply import load_ply

    shapes = []
    with tarfile.open(archive) as tar:
        for member in tar:
            if not member.name.lower().endswith(".ply") or not (file := tar.extractfile(member)):
                continue
            mesh = load_ply(io.BytesIO(file.read()), skip_materials=True)
            faces = np.asarray(mesh.get("faces", np.empty((0, 3))), np.int32)
            vertices = np.asarray(mesh["vertices"], np.float64)
            category = archive.name.partition(".")[0]
            shapes.append(Shape(member.name, category, vertices, faces).normalised())
    return shapes


def _credit(folder: Path) -> str:
    """Sources and their terms, from the `source` and `terms` columns of credits.csv."""
    listing = folder / "credits.csv"
    if not listing.is_file():
        return f"{folder.resolve().name} (terms unknown)"
    terms = defaultdict(set)
    for row in csv.DictReader(listing.read_text("utf-8-sig").splitlines()):
        terms[row["source"]].add(row["terms"])
    return "; ".join(f"{source} ({', '.join(sorted(terms[source]))})" for source in sorted(terms))
