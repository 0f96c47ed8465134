import subprocess
import sys

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from skeletail.core.data.procedural import CATEGORIES, generate, solids
from skeletail.core.errors import SkeletailError


def area(mesh):
    return trimesh.Trimesh(mesh.vertices, mesh.faces, process=False).area


def samples(category, shapes=30, count=1500):
    rng = np.random.default_rng(0)
    return [generate(category, seed).sample(count, rng) for seed in range(shapes)]


def asymmetry(category, seed):
    vertices = generate(category, seed).vertices
    return KDTree(vertices).query(vertices * (1, 1, -1))[0].mean()


@pytest.mark.parametrize("category", CATEGORIES)
@given(seed=st.integers())
def test_every_shape_is_a_small_sound_mesh_in_the_model_frame(category, seed):
    shape = generate(category, seed)
    mesh = trimesh.Trimesh(shape.vertices, shape.faces, process=False)
    assert shape.category == category
    assert shape.vertices.dtype == np.float32
    assert 0 < len(shape.faces) < 5000
    assert mesh.referenced_vertices.all()
    assert np.allclose(mesh.bounds.sum(0), 0, atol=1e-6)
    assert np.linalg.norm(mesh.extents) == pytest.approx(1, abs=1e-6)


@pytest.mark.parametrize("category", CATEGORIES)
def test_seeds_give_different_shapes(category):
    assert len({generate(category, seed).vertices.tobytes() for seed in range(20)}) == 20


def test_another_process_makes_the_same_shape_without_torch():
    script = (
        "import sys; from skeletail.core.data.procedural import generate;"
        "print(generate('lamp', 7).vertices.tobytes().hex(), 'torch' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert printed == [generate("lamp", 7).vertices.tobytes().hex(), "False"]


def test_an_unknown_category_names_the_known_ones():
    with pytest.raises(SkeletailError, match=r"boat.*watercraft"):
        generate("boat", 0)


@pytest.mark.parametrize(
    ("category", "longest"),
    [("car", 0), ("watercraft", 0), ("lamp", 1), ("chair", 1), ("sofa", 2), ("table", 2)],
)
def test_shapes_are_longest_along_the_benchmarks_axis(category, longest):
    assert (
        np.median([np.ptp(points, axis=0) for points in samples(category)], 0).argmax() == longest
    )


@pytest.mark.parametrize("category", ["chair", "sofa", "airplane", "car"])
def test_the_highest_part_is_behind_the_middle(category):
    tops = [points[points[:, 1].argsort()[-60:], 0].mean() for points in samples(category)]
    assert np.mean(np.array(tops) < 0) > 0.8


def test_bows_point_forward():
    pointed = [
        np.ptp(points[points[:, 0] > 0.9 * points[:, 0].max(), 2])
        < np.ptp(points[points[:, 0] < 0.9 * points[:, 0].min(), 2])
        for points in samples("watercraft")
    ]
    assert np.mean(pointed) > 0.7


def test_cars_are_mirrored_but_some_lamps_and_sofas_are_not():
    assert max(asymmetry("car", seed) for seed in range(20)) < 0.005
    for category in ("lamp", "sofa"):
        assert 0.03 < np.mean([asymmetry(category, seed) > 0.02 for seed in range(100)]) < 0.5


def test_cars_have_inner_surfaces():
    inner = [(np.abs(points) < (0.2, 0.07, 0.12)).all(1).mean() for points in samples("car")]
    assert np.median(inner) > 0.04


@pytest.mark.parametrize(
    ("mesh", "expected"),
    [
        (solids.box((0, 1), (0, 2), (0, 3)), 22),
        (solids.ball(2, 64), 16 * np.pi),
        (solids.drum(1, (0, 3), solids.outline(64)), 8 * np.pi),
        (solids.tube([(0, 0, 0), (1, 2, 2)], 0.5, solids.SQUARE), 14),
        (solids.slab([(0, 0), (3, 0), (0, 4)], (0, 1)), 24),
    ],
)
def test_solids_have_their_textbook_areas(mesh, expected):
    assert area(mesh) == pytest.approx(expected, rel=0.005)


@given(axis=st.integers(0, 2), degrees=st.floats(-360, 360))
def test_turning_agrees_with_scipy(axis, degrees):
    mesh = solids.box((0, 1), (0, 2), (0, 3))
    turn = Rotation.from_rotvec(degrees * np.eye(3)[axis], degrees=True)
    assert np.allclose(mesh.turned(axis, degrees).vertices, turn.apply(mesh.vertices))
