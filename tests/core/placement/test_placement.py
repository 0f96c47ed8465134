import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from skeletail import Frame
from skeletail.core.placement.axes import direction
from skeletail.core.placement.sample import representative
from skeletail.core.placement.squaring import squared, surface_normals


@given(st.integers(0, 999), st.floats(1e-3, 1e3))
def test_a_frame_leads_there_and_back_at_survey_coordinates(seed, size):
    points = np.random.default_rng(seed).uniform(-0.5, 0.5, (20, 3))
    frame = Frame(Rotation.random(None, seed).as_matrix(), np.array([4e5, 5e6, 300]), size)
    assert np.allclose(frame.to_model(frame.to_scan(points)), points, atol=2e-6)


def test_a_quarter_turn_about_up_keeps_up_and_moves_the_front():
    assert np.allclose(Frame().turned(1, 90).axes[:2], [[0, 0, -1], [0, 1, 0]])


@given(st.integers(0, 999))
def test_flat_faces_square_a_pose_that_is_a_few_degrees_out(seed):
    points = trimesh.sample.sample_surface(trimesh.creation.box([1, 2, 3]), 600, seed=seed)[0]
    error = Rotation.from_rotvec(np.random.default_rng(seed).uniform(-4, 4, 3), degrees=True)
    found = squared(error.as_matrix(), surface_normals(points), np.ones(3))
    assert np.degrees(Rotation.from_matrix(found).magnitude()) < 0.3


def test_a_sparse_side_is_kept_beside_a_dense_one(rng):
    dense, sparse = rng.random((200_000, 3)) * [1, 1, 0], rng.random((20_000, 3)) * [1, 0, 1]
    rows = representative(np.r_[dense, sparse], rng)
    assert len(set(rows)) == 2048
    assert (rows >= len(dense)).mean() > 0.3


@pytest.mark.parametrize(
    ("given", "wanted"), [("Z", [0, 0, 1]), ("-y", [0, -1, 0]), ("0, 3,4", [0, 0.6, 0.8])]
)
def test_directions_as_people_type_them(given, wanted):
    assert direction(given) == pytest.approx(wanted)
