"""OFF, STL and GLB."""

import json
import re
import struct
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from skeletail.core.cloud import NORMALS, PointCloud, join
from skeletail.core.errors import SkeletailError
from skeletail.core.io import records
from skeletail.core.io.columns import AXES, COLORS, from_columns
from skeletail.core.io.limits import CHUNK_CHARACTERS, check_mesh_size, cut_off
from skeletail.core.io.mesh import Mesh, triangles
from skeletail.core.io.options import ReadOptions
from skeletail.core.io.text import open_text

_GLB_COMPRESSIONS = {
    "KHR_draco_mesh_compression": "Draco",
    "EXT_meshopt_compression": "meshopt",
    "KHR_meshopt_compression": "meshopt",
}
_STL_ROW = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("unused", "<u2")])


def read_off(path: Path, options: ReadOptions) -> Iterator[Mesh]:
    check_mesh_size(path)
    with open_text(path) as file:
        lines = records.filled_lines(file)
        # ModelNet runs the counts into the keyword.
        start = re.match(r"\s*(?:ST)?(C?)(N?)OFF([^#]*)", next(lines, ""))
        counts = start and re.match(r"\s*(\d+)\s+(\d+)", start[3].strip() or next(lines, ""))
        if not start or not counts:
            raise SkeletailError("not an OFF file: it does not start with OFF and two counts")
        names = [*AXES, *(NORMALS if start[2] else []), *(COLORS if start[1] else [])]
        tables = (
            records.number_table(chunk, len(chunk[0].partition("#")[0].split()))
            for chunk in records.take_lines(lines, int(counts[1]), "vertices")
        )
        vertices = [from_columns(dict(zip(names, table.T, strict=False))) for table in tables]
        polygons = []
        for chunk in records.take_lines(lines, int(counts[2]), "faces"):
            for table in records.tables_by_width(chunk):
                if table[:, 0].max() >= table.shape[1]:
                    raise cut_off(int(counts[2]), "faces")
                polygons += [table[table[:, 0] == n, 1 : int(n) + 1] for n in set(table[:, 0])]
    if vertices:
        yield Mesh(join(vertices), triangles(polygons))


def read_stl(path: Path, options: ReadOptions) -> Iterator[Mesh]:
    size = check_mesh_size(path)
    with path.open("rb") as file:
        head = file.read(512)
        file.seek(max(size - 1024, 0))
        tail = file.read()
    count = int.from_bytes(head[80:84], "little")
    if b"\0" in head or size == 84 + count * _STL_ROW.itemsize:
        if size < 84 + count * _STL_ROW.itemsize:
            raise cut_off(count, "triangles")
        corners = np.fromfile(path, _STL_ROW, count, offset=84)["corners"].reshape(-1, 3)
    elif not re.search(rb"(?i)end ?solid", tail):
        raise SkeletailError("cut off, or not an STL file: it does not end in 'endsolid'")
    else:
        with open_text(path) as file:
            chunks = iter(lambda: "".join(file.readlines(CHUNK_CHARACTERS)), "")
            found = (re.findall(r"(?im)^\s*vertex(.*\n)", chunk) for chunk in chunks)
            tables = [records.number_table(lines, 3) for lines in found if lines]
        corners = np.concatenate([np.empty((0, 3)), *tables])
    faces = np.arange(len(corners)).reshape(-1, 3)
    yield _welded(PointCloud(corners.astype(np.float64)), faces)


def read_glb(path: Path, options: ReadOptions) -> Iterator[Mesh]:
    size = check_mesh_size(path)
    with path.open("rb") as file:
        magic, _, length, json_length, _ = struct.unpack("<4s4I", file.read(20))
        if magic != b"glTF":
            raise SkeletailError("not a GLB file: it does not start with 'glTF'")
        if max(length, json_length) > size:
            raise cut_off(max(length, json_length), "bytes")
        document = json.loads(file.read(json_length))
        for extension in document.get("extensionsRequired", ()):
            if name := _GLB_COMPRESSIONS.get(extension):
                raise SkeletailError(f"compressed with {name}, which cannot be decoded")
        for accessor in document.get("accessors", ()):
            if accessor["count"] > size:
                raise cut_off(accessor["count"], "values")
        file.seek(0)
        yield _scene(file)


def _scene(file: BinaryIO) -> Mesh:
    """Every part of a scene, in its place."""
    import trimesh

    scene = trimesh.load_scene(file, "glb", process=False)
    parts, faces, count = [], [np.empty((0, 3), np.int64)], 0
    for node in scene.graph.nodes_geometry:
        matrix, name = scene.graph[node]
        part = scene.geometry[name]
        if not isinstance(part, trimesh.Trimesh | trimesh.PointCloud):
            continue
        if isinstance(part, trimesh.Trimesh):
            faces.append(np.asarray(part.faces).reshape(-1, 3) + count)
        parts.append(PointCloud(trimesh.transform_points(part.vertices, matrix), _colors(part)))
        count += len(part.vertices)
    if not count:
        raise SkeletailError("holds no points")
    return _welded(join(parts), np.concatenate(faces))


def _colors(part: Any) -> np.ndarray | None:
    from trimesh.visual import to_rgba

    visual = part.visual
    if visual.kind == "texture":
        if (painted := visual.vertex_attributes.get("color")) is not None:
            return to_rgba(painted >> 8 if painted.dtype == np.uint16 else painted)[:, :3]
        if visual.uv is None or visual.material.baseColorTexture is None:
            return None
        visual = visual.to_color()
    colors = np.asarray(visual.vertex_colors) if visual.kind else np.empty(0)
    return colors[:, :3] if colors.ndim == 2 and len(colors) == len(part.vertices) else None


def _welded(vertices: PointCloud, faces: np.ndarray) -> Mesh:
    """With one vertex for each position. STL repeats them for each face, others at seams."""
    mesh = Mesh(vertices, faces)
    if not len(faces):
        return mesh
    order = np.lexsort(vertices.points.T)
    is_new = np.r_[True, np.diff(vertices.points[order], axis=0).any(1)]
    first = np.empty_like(order)
    first[order] = order[is_new][is_new.cumsum() - 1]
    return Mesh(vertices, first[faces])


def write_stl(path: Path, vertices: PointCloud, note: str, faces: np.ndarray) -> None:
    corners = vertices.points[faces]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True).clip(np.finfo(float).tiny)
    with path.open("wb") as file:
        if records.fits_single_precision(vertices.points):
            rows = np.zeros(len(faces), _STL_ROW)
            rows["normal"], rows["corners"] = normals, corners
            file.write(struct.pack("<80sI", b"Skeletail", len(faces)) + rows.tobytes())
            return
        # Binary STL would round survey coordinates to half a metre.
        facet = "facet normal %.6f %.6f %.6f\nouter loop\n" + "vertex %r %r %r\n" * 3
        table = np.hstack([normals, corners.reshape(-1, 9)]).tolist()
        facets = (facet % tuple(row) + "endloop\nendfacet\n" for row in table)
        lines = chain(["solid skeletail\n"], facets, ["endsolid skeletail\n"])
        file.writelines(line.encode() for line in lines)
