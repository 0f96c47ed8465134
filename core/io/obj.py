"""Wavefront OBJ, with colours from its vertices or its textures.

trimesh reads these in one piece, which takes much memory and stalls other threads.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

import numpy as np

from skeletail.core.cloud import NORMALS, PointCloud, join
from skeletail.core.errors import SkeletailError
from skeletail.core.io import records
from skeletail.core.io.columns import AXES, COLORS, from_columns, to_columns
from skeletail.core.io.limits import CHUNK_CHARACTERS, check_mesh_size
from skeletail.core.io.mesh import Mesh, triangles
from skeletail.core.io.options import ReadOptions
from skeletail.core.io.text import open_text


class _Parser:
    """Collects a file's statements, a chunk of lines at a time."""

    def __init__(self) -> None:
        self.vertices: list[PointCloud] = []
        self.uvs: list[np.ndarray] = []
        # By material: [n, corners, 2] of each corner's vertex and texture coordinate, or -1.
        self.polygons: dict[str, list[np.ndarray]] = defaultdict(list)
        self.libraries: list[str] = []
        self._material = ""
        self._counts = {"v": 0, "vt": 0}

    def feed(self, lines: list[str]) -> None:
        rows: dict[str, list[str]] = {"v": [], "vt": []}
        faces = defaultdict(list)
        for line in lines:
            match line.partition("#")[0].split(None, 1):
                case ["v" | "vt" as kind, rest]:
                    rows[kind].append(rest.rstrip() + "\n")
                    self._counts[kind] += 1
                case ["f", rest]:
                    # Negative indices count back from the place where they stand.
                    behind = tuple(self._counts.values()) if "-" in rest else (0, 0)
                    corners = rest.split()
                    faces[self._material, len(corners), behind].append(" ".join(corners))
                case ["usemtl", rest]:
                    self._material = rest.strip()
                case ["mtllib", rest]:
                    self.libraries.append(rest.strip())
                case ["v" | "vt" | "f"]:
                    raise SkeletailError(f"cut off or damaged: {line.strip()!r} has no values")
        if rows["v"]:
            table = _padded(rows["v"], 3, 6)
            names = AXES if np.isnan(table[:, 5]).all() else AXES + COLORS
            self.vertices.append(from_columns(dict(zip(names, table.T, strict=False))))
        if rows["vt"]:
            self.uvs.append(np.nan_to_num(_padded(rows["vt"], 1, 2)))
        for (material, size, behind), texts in faces.items():
            self.polygons[material].append(_corners(texts, size, behind))


def _padded(rows: list[str], least: int, width: int) -> np.ndarray:
    """[n, width] from rows of at least `least` numbers; NaN where a row has fewer."""
    table, lengths = np.full((len(rows), width), np.nan), np.array([len(r.split()) for r in rows])
    for length in np.unique(lengths):
        (chosen,) = np.nonzero(lengths == length)
        values = records.number_table([rows[row] for row in chosen], max(length, least))
        table[chosen, :length] = values[:, :width]
    return table


def _corners(texts: list[str], size: int, behind: tuple[int, ...]) -> np.ndarray:
    """[n, size, 2] indices from 0, of faces with corners like 7, 7/2, 7//5 or 7/2/5."""
    if size < 3:
        raise SkeletailError(f"cut off or damaged: the face {texts[-1]!r} lacks corners")
    words = " ".join(texts).replace("//", "/0/").split()
    pairs = [[*word.split("/", 2), "0"][:2] for word in words]
    indices = np.array(pairs, np.int64).reshape(-1, size, 2)
    return np.where(indices < 0, indices + behind, indices - 1)


def read(path: Path, options: ReadOptions) -> Iterator[Mesh]:
    check_mesh_size(path)
    parser = _Parser()
    with open_text(path) as file:
        while lines := file.readlines(CHUNK_CHARACTERS):
            while lines[-1].endswith("\\\n") and (line := file.readline()):
                lines.append(line)
            _check_ending(lines)
            parser.feed("".join(lines).replace("\\\n", " ").split("\n"))
    if not parser.vertices:
        return
    if parser.uvs and not parser.polygons:
        raise SkeletailError("cut off: it has texture coordinates but no faces")
    faces = triangles(part[..., 0] for parts in parser.polygons.values() for part in parts)
    mesh = Mesh(join(parser.vertices), faces)
    if parser.uvs and "red" not in mesh.vertices.attributes:
        mesh = Mesh(PointCloud(mesh.vertices.points, _texture_colors(path, parser)), faces)
    yield mesh


def _check_ending(lines: list[str]) -> None:
    """OBJ has no counts, so only a cut inside a line shows."""
    last, before = lines[-1].split(), "".join(lines[-2:-1]).split()
    if lines[-1].endswith("\n") or not last:
        return
    if last[0] == "f":
        is_cut = last[-1].endswith("/") or len({word.count("/") for word in last[1:]}) > 1
    else:
        is_cut = last[0] in ("v", "vt", "vn") and last[0] in before and len(last) < len(before)
    if is_cut:
        raise SkeletailError(f"cut off inside its last line: {lines[-1][:60]!r}")
    if last[0] == "v":
        records.check_ending(lines)


def _texture_colors(path: Path, parser: _Parser) -> np.ndarray | None:
    """[V, 3] from the pictures beside the file, or None if none of them can be read."""
    uvs, colors = np.concatenate(parser.uvs), None
    for material, picture in _pictures(path, parser.libraries).items():
        if material not in parser.polygons or (pixels := _pixels(picture)) is None:
            continue
        corners = np.concatenate([part.reshape(-1, 2) for part in parser.polygons[material]])
        vertex, uv = corners[corners[:, 1] >= 0].T
        size = np.array(pixels.shape[1::-1])
        wrapped = np.where(uvs[uv] == 1, 1, uvs[uv] % 1)
        column, row = np.minimum(wrapped * size, size - 1).astype(int).T
        if colors is None:
            colors = np.full((sum(map(len, parser.vertices)), 3), 128, np.uint8)
        colors[vertex] = pixels[row, column]
    return colors


def _pixels(picture: Path) -> np.ndarray | None:
    """[H, W, 3] from the bottom row up. A bad picture costs a mesh only its colours."""
    from PIL import Image

    try:
        # Some of Pillow's other formats start outside programs.
        with Image.open(picture, formats=["PNG", "JPEG", "TIFF", "BMP", "WEBP", "TGA"]) as image:
            return np.asarray(image.convert("RGB"))[::-1]
    except (OSError, SyntaxError, Image.DecompressionBombError):
        return None


def _pictures(path: Path, libraries: list[str]) -> dict[str, Path]:
    """Each material's diffuse texture. Only the file's own folder, and those in it, are tried."""

    def beside(name: str) -> Path | None:
        named = PureWindowsPath(name)
        is_inside = not named.anchor and ".." not in named.parts
        file = path.parent.joinpath(*(named.parts if is_inside else [named.name]))
        return file if file.is_file() else None

    pictures, material = {}, ""
    for library in filter(None, map(beside, libraries)):
        with open_text(library) as file:
            for key, name in re.findall(r"(?m)^\s*(newmtl|map_Kd)[ \t]+(.*\S)", file.read()):
                if key == "newmtl":
                    material = name
                elif picture := beside(name) or beside(name.split()[-1]):  # after any options
                    pictures[material] = picture
    return pictures


def write(path: Path, vertices: PointCloud, note: str, faces: np.ndarray) -> None:
    columns = to_columns(PointCloud(vertices.points))
    if vertices.colors is not None:
        columns |= zip(COLORS, (vertices.colors.T / 255).round(4), strict=True)
    with path.open("w", encoding="ascii", newline="\n") as file:
        file.write(f"# {note}\n")
        file.writelines(f"v {' '.join(row)}\n" for row in records.as_text(columns))
        if all(name in vertices.attributes for name in NORMALS):
            normals = zip(*(vertices.attributes[name].tolist() for name in NORMALS), strict=True)
            file.writelines(f"vn {x:.5f} {y:.5f} {z:.5f}\n" for x, y, z in normals)
            face = "f {0}//{0} {1}//{1} {2}//{2}\n"
        else:
            face = "f {} {} {}\n"
        file.writelines(face.format(*corners) for corners in (faces + 1).tolist())
