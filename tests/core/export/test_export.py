import json
from dataclasses import replace

import laspy
import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose, assert_array_equal
from plyfile import PlyData
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from skeletail.core import io
from skeletail.core.cloud import PointCloud
from skeletail.core.completion import Completion
from skeletail.core.errors import SkeletailError
from skeletail.core.export import export, surface
from skeletail.core.frame import Floor, Frame

SURVEY = Frame(Rotation.from_rotvec([0.3, 0.9, -0.5]).as_matrix(), np.array([4e5, 5.5e6, 310]), 2.0)
LEGS = [(x, z) for x in (-0.19, 0.19) for z in (-0.19, 0.19)]


def completion_of(local, frame=SURVEY):
    """A perfect completion of a scan that saw the half with z > 0."""
    rng = np.random.default_rng(0)
    seen = local[local[:, 2] > 0][::2]
    scan = PointCloud(
        frame.to_scan(seen + rng.normal(0, 1e-4, seen.shape)),
        rng.integers(0, 256, seen.shape, np.uint8),
        {"intensity": rng.integers(1, 999, len(seen), np.uint16)},
    )
    stages, measured = {"result": frame.to_scan(local)}, np.zeros(len(local), bool)
    provenance = {"model": "sdt", "weights_sha256": "ab12", "seed": 0}
    return Completion(scan, stages, measured, frame, (), None, {}, (), {}, "cpu", provenance)


@pytest.fixture(scope="module")
def chair():
    """With a thick seat that has a surface inside it, a back with no thickness, and thin legs."""
    boxes = [
        [(-0.2, -0.05, -0.2), (0.2, 0.05, 0.2)],
        [(-0.1, 0, -0.1), (0.1, 0, 0.1)],
        [(-0.2, 0, -0.2), (-0.2, 0.4, 0.2)],
        *([(x - 0.01, -0.4, z - 0.01), (x + 0.01, 0, z + 0.01)] for x, z in LEGS),
    ]
    mesh = trimesh.util.concatenate([trimesh.creation.box(bounds=bounds) for bounds in boxes])
    return completion_of(trimesh.sample.sample_surface(mesh, 16384, seed=0)[0])


@pytest.fixture(scope="module")
def ball():
    points = np.random.default_rng(0).normal(size=(4000, 3))
    return completion_of(0.3 * points / np.linalg.norm(points, axis=1, keepdims=True))


def vertices_of(path):
    rows = PlyData.read(path)["vertex"]
    return np.stack([rows[axis] for axis in "xyz"], axis=1), rows


def test_a_plain_export_is_the_result_with_its_provenance(tmp_path, chair):
    assert export(chair, tmp_path / "a.ply") == export(chair, tmp_path / "a.npy") == []
    assert_array_equal(vertices_of(tmp_path / "a.ply")[0], chair.points)
    assert_array_equal(np.load(tmp_path / "a.npy"), chair.points)
    (comment,) = PlyData.read(tmp_path / "a.ply").comments
    assert json.loads(comment.removeprefix("skeletail ")).items() >= chair.provenance.items()


def test_merging_keeps_the_scan_and_fills_only_its_gaps(tmp_path, chair):
    assert export(chair, tmp_path / "a.ply", merge=True) == []
    points, rows = vertices_of(tmp_path / "a.ply")
    scan, count = chair.scan, len(chair.scan)
    assert_array_equal(points[:count], scan.points)
    assert_array_equal(rows["green"][:count], scan.colors[:, 1])
    assert_array_equal(rows["intensity"][:count], scan.attributes["intensity"])
    assert not rows["intensity"][count:].any()
    assert_array_equal(rows["invented"], np.arange(len(points)) >= count)
    assert_allclose(rows["scan_distance"], KDTree(scan.points).query(points)[0], atol=1e-6)
    assert (SURVEY.to_model(points[count:])[:, 2] > 0).mean() < 0.03
    assert KDTree(points).query(chair.points)[0].max() < 0.03 * SURVEY.size


def test_an_export_completed_again_remembers_what_was_invented(tmp_path, chair):
    export(chair, tmp_path / "a.ply", merge=True)
    first = io.read(tmp_path / "a.ply")
    export(replace(chair, scan=first), tmp_path / "b.ply", merge=True)
    again = io.read(tmp_path / "b.ply").attributes
    assert again.keys() == first.attributes.keys()
    assert_array_equal(again["invented"][: len(first)], first.attributes["invented"])


@pytest.mark.parametrize("suffix", [".npy", ".xyz"])
def test_a_format_without_the_flag_says_so(tmp_path, chair, suffix):
    (warning,) = export(chair, tmp_path / f"a{suffix}", merge=True)
    assert "cannot hold the flag" in warning


@pytest.mark.parametrize("suffix", [".las", ".laz"])
def test_las_keeps_its_header_and_marks_invented_points(tmp_path, chair, suffix):
    header = laspy.LasHeader(version="1.2", point_format=3)
    header.scales, header.offsets = [0.001] * 3, [4e5, 5e6, 0]
    header.vlrs.append(laspy.vlrs.known.WktCoordinateSystemVlr('PROJCS["UTM 32N"]'))
    source = laspy.LasData(header)
    source.xyz = chair.scan.points
    source.red = source.gps_time = np.arange(len(chair.scan)) * 7
    source.write(tmp_path / "scan.las")
    export(replace(chair, scan=io.read(tmp_path / "scan.las")), tmp_path / f"a{suffix}", merge=True)

    result, count = laspy.read(tmp_path / f"a{suffix}"), len(chair.scan)
    assert (result.header.version, result.point_format.id) == ("1.2", 3)
    assert_array_equal(
        [result.header.scales, result.header.offsets], [header.scales, header.offsets]
    )
    assert result.vlrs.get("WktCoordinateSystemVlr")[0].string == 'PROJCS["UTM 32N"]'
    assert b"ab12" in result.vlrs.get_by_id("skeletail")[0].record_data
    for name in source.point_format.dimension_names:
        assert_array_equal(np.asarray(result[name])[:count], source[name])
    assert_array_equal(result.synthetic, np.arange(len(result)) >= count)
    assert KDTree(chair.points).query(result.xyz[count:])[0].max() < 0.001


def test_objects_stand_in_place_with_their_ids(tmp_path, chair, ball):
    export([chair, ball], tmp_path / "a.ply", ids=[7, 3])
    points, rows = vertices_of(tmp_path / "a.ply")
    assert_array_equal(points[rows["object_id"] == 7], chair.points)
    assert_array_equal(points[rows["object_id"] == 3], ball.points)
    assert "object_id" in export([chair, ball], tmp_path / "a.npy")[0]


def test_normals_face_away_from_the_solid_not_the_centre(tmp_path):
    points = trimesh.sample.sample_surface(trimesh.creation.torus(0.25, 0.08), 8000, seed=0)[0]
    export(completion_of(points), tmp_path / "a.npy", normals=True)
    ring = 0.25 * points * [1, 1, 0] / np.linalg.norm(points[:, :2], axis=1, keepdims=True)
    assert ((points - ring) @ SURVEY.axes * np.load(tmp_path / "a.npy")[:, 3:]).sum(
        1
    ).min() > 0.9 * 0.08


def test_a_chair_is_watertight_and_keeps_its_legs_apart(tmp_path, chair):
    floor = Floor(SURVEY.to_scan(np.array([0, -0.39, 0])), SURVEY.up)
    vertices, faces = surface(replace(chair, floor=floor))
    mesh = trimesh.Trimesh(SURVEY.to_model(vertices), faces)
    assert mesh.is_volume
    assert (mesh.body_count, mesh.euler_number) == (1, 2)
    assert floor.height(vertices).min() > -1e-3
    legs = mesh.section([0, 1, 0], [0, -0.25, 0]).discrete
    assert len(legs) == 4
    assert KDTree([leg.mean(0)[::2] for leg in legs]).query(LEGS)[0].max() < 0.01
    assert mesh.kdtree.query([[-0.2, 0.3, 0], [0, 0.05, 0]])[0].max() < 0.012


def test_meshes_are_closed_and_in_the_scans_units(tmp_path, ball):
    export(ball, tmp_path / "a.ply", mesh=True, normals=True)
    read = trimesh.load(tmp_path / "a.ply", process=False)
    assert ((read.vertices - SURVEY.origin) * read.vertex_normals).sum(1).mean() > 0.55
    mesh = trimesh.Trimesh(read.vertices - SURVEY.origin, read.faces)
    assert mesh.is_volume
    assert mesh.volume == pytest.approx(4 / 3 * np.pi * 0.6**3, rel=0.06)


def test_exports_that_are_refused(tmp_path, chair):
    io.write(tmp_path / "scan.ply", chair.scan)
    with pytest.raises(SkeletailError, match="never replaced"):
        export(replace(chair, scan=io.read(tmp_path / "scan.ply")), tmp_path / "scan.ply")
    with pytest.raises(SkeletailError, match="cannot write a mesh"):
        export(chair, tmp_path / "a.las", mesh=True)


def test_a_far_stray_gets_a_normal_too(tmp_path, rng):
    ball = rng.normal(size=(800, 3))
    done = completion_of(0.3 * ball / np.linalg.norm(ball, axis=1, keepdims=True))
    scan = PointCloud(np.r_[done.scan.points, [[1e20, 0, 0]]])
    export(replace(done, scan=scan), tmp_path / "a.npy", merge=True, normals=True)
    assert_allclose(np.linalg.norm(np.load(tmp_path / "a.npy")[:, 3:], axis=1), 1, atol=1e-5)
