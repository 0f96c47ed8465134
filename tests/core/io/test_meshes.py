import json
import struct

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from skeletail.core import io
from skeletail.core.cloud import NORMALS, PointCloud

SUFFIXES = [".obj", ".off", ".stl", ".glb", ".ply"]


def painted(points):
    return np.rint(127 + 120 * points).astype(np.uint8)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_cad_mesh_is_sampled_evenly(tmp_path, suffix):
    trimesh.creation.box([1, 2, 4]).export(path := tmp_path / f"a{suffix}")
    cloud = io.read(path)
    on_side = np.isclose(abs(cloud.points), [0.5, 1, 2])
    assert cloud.mesh.sampled
    assert on_side.any(1).all()
    assert_allclose(on_side.mean(0), np.array([8, 4, 2]) / 14, atol=0.01)
    assert_array_equal(cloud.points, io.read(path).points)
    assert [len(part) for part in io.read_mesh(path)] == [8, 12]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_scanned_mesh_keeps_its_vertices_and_colors(tmp_path, suffix):
    sphere = trimesh.creation.icosphere(4)
    sphere.visual.vertex_colors = painted(sphere.vertices)
    sphere.export(path := tmp_path / f"a{suffix}")
    cloud = io.read(path)
    assert len(cloud) == len(sphere.vertices)
    assert sphere.kdtree.query(cloud.points)[0].max() < 1e-6
    if suffix not in (".stl", ".off"):
        assert_allclose(cloud.colors, painted(cloud.points), atol=1)


@pytest.mark.parametrize("suffix", [".obj", ".glb"])
def test_a_texture_gives_the_colors(tmp_path, suffix):
    sphere = trimesh.creation.icosphere(4)
    image = Image.new("RGB", (64, 64), (200, 100, 50))
    image.paste((0, 0, 0), (0, 0, 64, 32))
    sphere.visual = trimesh.visual.TextureVisuals(0.5 + 0.4 * sphere.vertices[:, :2], image=image)
    sphere.export(path := tmp_path / f"a{suffix}")
    cloud = io.read(path)
    assert (cloud.colors[cloud.points[:, 1] < -0.1] == [200, 100, 50]).all()
    assert not cloud.colors[cloud.points[:, 1] > 0.1].any()


def test_a_texture_that_cannot_be_read_costs_only_the_colors(saved):
    saved("a.mtl", "newmtl m\nmap_Kd a.dds\n")
    saved("a.dds", "DDS ")
    text = "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"
    cloud = io.read(saved("a.obj", text))
    assert (cloud.mesh.faces, cloud.colors) == (1, None)


def test_the_parts_of_a_scene_stand_in_their_places(tmp_path):
    scene = trimesh.Scene()
    for x in (0, 10):
        move = trimesh.transformations.translation_matrix([x, 0, 0])
        scene.add_geometry(trimesh.creation.box(), transform=move)
    scene.export(tmp_path / "a.glb")
    assert_allclose(np.ptp(io.read(tmp_path / "a.glb").points, axis=0), [11, 1, 1])


@pytest.mark.parametrize("kind", ["off", "stl", "stl_ascii", "glb", "ply", "obj"])
def test_a_cut_off_mesh_is_refused(saved, refused, kind):
    content = trimesh.creation.icosphere(1).export(file_type=kind)
    length = content.rindex(" ") if kind == "obj" else len(content) * 4 // 5
    refused(saved(f"a.{kind[:3]}", content[:length]), "cut off")


def test_faces_without_their_vertices_are_refused(saved, refused):
    refused(
        saved("a.off", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 7\n"), "vertex that is not there"
    )
    refused(saved("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 1 2 7\n"), "damaged")


def test_obj_corners_in_every_form(saved):
    text = "\ufeffv 0 0 0\n v\t1 0 0 1\nv 1 1 0 # a\nvt 0 0\nvn 0 0 1\nf -3//1 -2//1 -1//1\n"
    text += "v 0 1 \\\n2\nv 9 9 9\nusemtl a\nf 1/1/1 2/1/1 3/1/1 -2/-1/1\n"
    vertices, faces = io.read_mesh(saved("a.obj", text))
    assert vertices.tolist() == [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 2]]
    assert faces.tolist() == [[0, 1, 2], [0, 1, 2], [0, 2, 3]]


def test_draco_is_refused_by_name(saved, refused):
    text = json.dumps({"extensionsRequired": ["KHR_draco_mesh_compression"]}).encode()
    head = struct.pack("<4s3I4s", b"glTF", 2, 20 + len(text), len(text), b"JSON")
    refused(saved("a.glb", head + text), "Draco")


@pytest.mark.parametrize("suffix", io.MESH_WRITE_SUFFIXES)
@pytest.mark.parametrize("shift", [0, 5_523_100.123])
def test_written_meshes_read_back(tmp_path, suffix, shift):
    sphere = trimesh.creation.icosphere(1)
    io.write_mesh(path := tmp_path / f"a{suffix}", sphere.vertices + shift, sphere.faces)
    read = trimesh.load_mesh(path, process=False)
    assert_allclose(read.triangles - shift, sphere.triangles, atol=1e-6)


def test_obj_carries_normals_and_colors(tmp_path):
    sphere = trimesh.creation.icosphere(1)
    normals = dict(zip(NORMALS, -sphere.vertices.T, strict=True))
    vertices = PointCloud(sphere.vertices, painted(sphere.vertices), normals)
    io.write_mesh(tmp_path / "a.obj", vertices, sphere.faces)
    read = trimesh.load(tmp_path / "a.obj", process=False)
    assert_allclose(read.vertex_normals, -read.vertices, atol=1e-4)
    assert_allclose(read.visual.vertex_colors[:, :3], painted(read.vertices), atol=1)


def test_a_cloud_has_no_faces(tmp_path, points):
    io.write(tmp_path / "a.ply", points)
    vertices, faces = io.read_mesh(tmp_path / "a.ply")
    assert_array_equal(vertices, points)
    assert faces.shape == (0, 3)


def test_a_vertex_too_far_out_to_measure_is_refused(saved, refused):
    refused(saved("a.obj", "v 0 0 0\nv 1e200 0 0\nv 0 1e200 0\nf 1 2 3\n"), "a vertex lies beyond")
