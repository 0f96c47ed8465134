import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.path import Path as Polygon
from scenes import any_pose, kitti_corners
from scipy.spatial import Delaunay

from skeletail.core.errors import SkeletailError
from skeletail.core.scene import Box, in_lasso, read_boxes

seeds = st.integers(0, 10_000)
CAR = kitti_corners([10, -4, 1], 4.4, 1.8, 1.5, 30)


def test_a_box_between_corners_in_any_order_includes_its_faces():
    points = np.array([[0, 0, 0], [1, 2, 3], [0.5, 1, 1], [1.01, 1, 1], [0.5, -0.01, 1.0]])
    assert Box.between([1, 0, 3], [0, 2, 0]).contains(points).tolist() == [1, 1, 1, 0, 0]


def test_a_box_needs_finite_corners():
    with pytest.raises(SkeletailError, match="finite"):
        Box.between([0, 0, 0], [1, np.nan, 1])


@given(seeds)
def test_corners_in_any_order_and_pose_hold_what_their_hull_holds(seed):
    rng, (turn, scale, shift) = np.random.default_rng(seed), any_pose(seed)
    points = CAR.mean(0) + rng.uniform(-2.5, 2.5, (500, 3))
    box = Box.from_corners(turn.apply(rng.permutation(CAR)) * scale + shift)
    inside = box.contains(turn.apply(points) * scale + shift)
    assert (inside == (Delaunay(CAR).find_simplex(points) >= 0)).all()


def test_kitti_corners_give_the_benchmarks_frame():
    frame = Box.from_corners(CAR).frame
    assert np.allclose(frame.origin, [10, -4, 1])
    assert np.allclose(frame.axes[:2], [[np.sqrt(3) / 2, 0.5, 0], [0, 0, 1]])
    assert np.linalg.det(frame.axes) == pytest.approx(1)
    assert frame.size == pytest.approx(np.linalg.norm([4.4, 1.8, 1.5]))


def test_corners_in_another_order_give_no_frame():
    assert Box.from_corners(CAR[np.lexsort(CAR.T)]).frame is None


def test_a_file_holds_several_boxes_with_rounded_corners(tmp_path):
    np.savetxt(tmp_path / "boxes.txt", np.r_[CAR, CAR + 10], "%.2f")
    centres = [box.frame.origin for box in read_boxes(tmp_path / "boxes.txt")]
    assert np.allclose(centres, [[10, -4, 1], [20, 6, 11]], atol=0.02)


@pytest.mark.parametrize(
    ("corners", "cause"),
    [
        (CAR[:7], "has 7 corners"),
        (CAR + np.eye(8, 3), "not the corners of a box"),
        (np.r_[CAR[:4], CAR[:4]], "not the corners of a box"),
        (np.r_[CAR, np.ones((8, 3))], "corners 9 to 16"),
    ],
)
def test_a_bad_box_file_is_named_with_its_fault(tmp_path, corners, cause):
    np.savetxt(tmp_path / "box.txt", corners)
    with pytest.raises(SkeletailError, match=rf"box\.txt.*{cause}"):
        read_boxes(tmp_path / "box.txt")


@given(seeds)
def test_a_lasso_agrees_with_matplotlib_and_ignores_what_is_behind_the_camera(seed):
    rng = np.random.default_rng(seed)
    points, polygon = rng.normal(size=(2000, 3)), rng.normal(size=(rng.integers(3, 30), 2))
    pinhole = np.array([[1.0, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 1, 1]])
    depth = points[:, 2] + 1
    expected = Polygon(polygon).contains_points(points[:, :2] / depth[:, None]) & (depth > 0)
    assert (in_lasso(points, polygon, pinhole) == expected).all()


def test_a_lasso_of_two_corners_holds_nothing(rng):
    assert not in_lasso(rng.normal(size=(50, 3)), [[-9, -9], [9, 9]], np.eye(4)).any()
