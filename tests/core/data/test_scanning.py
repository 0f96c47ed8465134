import io
import tarfile

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st

from skeletail import SkeletailError
from skeletail.core.data.archives import pack_shapes, read_shapes
from skeletail.core.data.corpus import Corpus
from skeletail.core.data.procedural import CATEGORIES, generate
from skeletail.core.data.scanner import Camera, photograph
from skeletail.core.data.shape import Shape
from skeletail.core.data.simulate import ScanMix, simulate
from skeletail.core.ops.search import nearest


def first_hits(shape, origin, directions):
    """Distance along each ray to the nearest triangle, by solving for every pair."""
    a, b, c = shape.vertices[shape.faces].astype(float).transpose(1, 0, 2)
    across = np.cross(directions[:, None], c - a)
    upward = np.cross(origin - a, b - a)
    with np.errstate(all="ignore"):
        scale = 1 / (across * (b - a)).sum(-1)
        u, v = (across * (origin - a)).sum(-1) * scale, directions @ upward.T * scale
        inside = (u >= -1e-6) & (v >= -1e-6) & (u + v <= 1 + 1e-6)
        return np.where(inside, (upward * (c - a)).sum(-1) * scale, np.inf).min(1)


@pytest.mark.parametrize("category", ["chair", "lamp", "table"])
def test_the_camera_sees_what_cast_rays_hit(category):
    shape, camera = generate(category, 1), Camera(np.array([0.7, 0.5, 0.6]), (0.03, 0.04), 0.3)
    grid = (
        np.mgrid[-20:21, -20:21].reshape(2, -1).T * camera.pitch / np.linalg.norm(camera.position)
    )
    directions = np.c_[grid, np.ones(len(grid))] @ camera.axes()
    reach = first_hits(shape, camera.position, directions)
    wanted = camera.position + (directions * np.nan_to_num(reach, posinf=0)[:, None])[reach < 9]
    seen = photograph(shape, camera)
    assert len(seen) == len(wanted) > 20
    assert nearest(wanted, seen)[0].max() < 1e-4


def test_a_shape_given_as_points_hides_its_back(rng):
    ball = rng.normal(size=(8192, 3)).astype(np.float32)
    ball *= 0.25 / np.linalg.norm(ball, axis=1, keepdims=True)
    seen = photograph(Shape("ball", "ball", ball, np.empty((0, 3))), Camera(np.array([1.0, 0, 0])))
    assert len(seen) > 1000
    assert (seen[:, 0] > 0).mean() > 0.98


def test_surface_points_are_drawn_by_area(rng):
    box = trimesh.creation.box([1, 2, 4])
    points = Shape("box", "box", np.float32(box.vertices), box.faces).sample(20_000, rng)
    on_face = np.isclose(np.abs(points), [0.5, 1, 2], atol=1e-5)
    assert on_face.mean(0) == pytest.approx(np.array([8, 4, 2]) / 14, abs=0.015)
    assert points[on_face[:, 0], 2].std() == pytest.approx(4 / 12**0.5, rel=0.03)


@given(st.sampled_from(CATEGORIES), st.integers(0, 999))
def test_every_simulated_scan_is_usable(category, seed):
    mix = ScanMix(0.25, 0.25, 0.5, 0.5, 0.5, 0.5, 0.5)
    scan = simulate(generate(category, seed), mix, np.random.default_rng(seed))
    assert 16 <= len(scan) <= 2048
    assert scan.dtype == np.float32
    assert np.abs(scan).max() < 0.6


def test_archives_and_their_packed_form_hold_the_same_shapes(tmp_path):
    box = trimesh.creation.box([100, 200, 200])
    with tarfile.open(tmp_path / "crate.tar.xz", "w:xz") as tar:
        for name, thing in [("mesh", box), ("cloud", trimesh.PointCloud(box.vertices))]:
            content, member = thing.export(file_type="ply"), tarfile.TarInfo(f"crate/{name}.ply")
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    (tmp_path / "credits.csv").write_text("file,source,terms\nmesh.ply,Ours,CC0\n")
    pack_shapes(*read_shapes(tmp_path), tmp_path / "packed.npz")
    for shapes, credit in map(read_shapes, (tmp_path, tmp_path / "packed.npz")):
        assert credit == "Ours (CC0)"
        assert [(shape.category, len(shape.faces)) for shape in shapes] == [
            ("crate", 12),
            ("crate", 0),
        ]
        assert np.allclose(shapes[0].vertices, box.vertices / 300, atol=6e-4)


def test_a_benchmark_is_not_taken_for_training_shapes(shared):
    with pytest.raises(SkeletailError, match="not a set of shapes"):
        read_shapes(shared / "data" / "pcn-dev")


def test_validation_shapes_are_never_drawn(rng):
    corpus = Corpus(None, 12, 0)
    held = {shape.name for shape in corpus.validation()}
    assert held
    assert not held & {corpus.draw(rng).name for _ in range(1500)}
