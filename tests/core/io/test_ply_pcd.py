import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from plyfile import PlyData, PlyElement
from pypcd4 import Encoding
from pypcd4 import PointCloud as Pcd

from skeletail.core import io

ENCODINGS = [{"text": True}, {"byte_order": "<"}, {"byte_order": ">"}]
XYZ = "property float x\nproperty float y\nproperty float z\n"


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_ply_in_each_encoding(tmp_path, survey, colors, encoding):
    label = np.arange(40, dtype=np.int16)
    vertices = np.rec.fromarrays([label, *survey.T, *colors.T], names="label,x,y,z,red,green,blue")
    camera = np.rec.fromarrays([[1.0]], names="focal")
    elements = [PlyElement.describe(camera, "camera"), PlyElement.describe(vertices, "vertex")]
    PlyData(elements, **encoding).write(tmp_path / "a.ply")
    cloud = io.read(tmp_path / "a.ply")
    assert_array_equal(cloud.points, survey)
    assert_array_equal(cloud.colors, colors)
    assert_array_equal(cloud.attributes["label"], label, strict=True)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_ply_with_triangles_among_quads(tmp_path, saved, refused, points, encoding):
    polygons = [[0, 1, 2], [1, 2, 3, 4], [2, 3, 4, 5], [3, 4, 5]]
    faces = np.array(
        [(np.array(p, "i4"), 7) for p in polygons], [("vertex_indices", "O"), ("k", "u1")]
    )
    vertices = np.rec.fromarrays(points.T, names="x,y,z")
    elements = [PlyElement.describe(vertices, "vertex"), PlyElement.describe(faces, "face")]
    PlyData(elements, **encoding).write(path := tmp_path / "a.ply")
    read_vertices, read_faces = io.read_mesh(path)
    assert_array_equal(read_vertices, points[:6])
    expected = [[0, 1, 2], [1, 2, 3], [1, 3, 4], [2, 3, 4], [2, 4, 5], [3, 4, 5]]
    assert sorted(read_faces.tolist()) == expected
    refused(saved("cut.ply", path.read_bytes()[:-5]), "cut off")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_ascii_ply_as_an_editor_saves_it(saved, line_end):
    text = f"\ufeffply\nformat ascii 1.0\ncomment é end_header\nelement vertex 2\n{XYZ}end_header\n"
    text += "412300,125 2 3 \n\n4 5 6"
    cloud = io.read(saved("a.ply", text.replace("\n", line_end)))
    assert_array_equal(cloud.points, [[412300.125, 2, 3], [4, 5, 6]])


@pytest.mark.parametrize(
    ("encoding", "count", "body", "cause"),
    [
        ("binary_little_endian", 10**15, "", "cut off"),
        ("ascii", 10**15, "1 2 3\n", "cut off"),
        ("ascii", 2, "1.0 2.0 3.0\n", "cut off"),
        ("ascii", 2, "1 2 3\n4 5\n", "'4 5' is not 3 numbers"),
        ("ascii", 1, "1 2 3\n4 5 6\n", "more rows than its header"),
        ("ascii", 0, "", "no points"),
        ("ascii", -1, "", "is not PLY"),
        ("zipped", 1, "1 2 3\n", "'zipped' cannot be decoded"),
    ],
)
def test_ply_faults(saved, refused, encoding, count, body, cause):
    text = f"ply\nformat {encoding} 1.0\nelement vertex {count}\n{XYZ}end_header\n{body}"
    refused(saved("a.ply", text), cause)


@pytest.mark.parametrize("encoding", [Encoding.ASCII, Encoding.BINARY, Encoding.BINARY_COMPRESSED])
def test_pcd_in_each_encoding(tmp_path, saved, refused, points, colors, encoding):
    points, colors = np.tile(points, (9, 1)), np.tile(colors, (9, 1))
    packed = colors.astype(np.uint32) @ np.array([1 << 16, 1 << 8, 1], np.uint32)
    types = (np.float32, np.float32, np.float32, np.uint32)
    Pcd.from_points([*points.T, packed], ("x", "y", "z", "rgb"), types).save(
        path := tmp_path / "a.pcd", encoding
    )
    cloud = io.read(path)
    assert_allclose(cloud.points, points, atol=1e-6)
    assert_array_equal(cloud.colors, colors)
    refused(saved("cut.pcd", path.read_bytes()[:-50]), "cut off")
    refused(
        saved("vast.pcd", path.read_bytes().replace(b"POINTS 360", b"POINTS 9999999999")), "cut off"
    )


def test_pcd_padding_fields_and_colors_written_as_floats(saved, refused):
    header = (
        "FIELDS x y z _ rgb _\nSIZE 4 4 4 1 4 1\nTYPE F F F U F U\nCOUNT 1 1 1 2 1 1\nPOINTS 2\n"
    )
    rows = "1 2 3 0 0 2.3418052e-38 0\n4 5 6 0 0 4278255360 0\n"
    cloud = io.read(saved("a.pcd", f"{header}DATA ascii\n{rows}"))
    assert_array_equal(cloud.colors, [[255, 0, 0], [0, 255, 0]])
    assert not cloud.attributes
    refused(saved("a.pcd", f"{header}DATA binary_zstd\n{rows}"), "'binary_zstd' cannot be decoded")
