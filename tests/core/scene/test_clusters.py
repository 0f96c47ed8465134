import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scenes import any_pose, car_park, lone_scan, on_floor, overlap

from skeletail.core.data.procedural import generate
from skeletail.core.scene import (
    NO_CLUSTER,
    find_clusters,
    find_ground,
    in_cluster_of,
    without_strays,
)
from skeletail.core.scene.thinning import thin


def balls(rng, centres, counts):
    directions = rng.normal(size=(sum(counts), 3))
    surface = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    return surface + np.repeat(centres, counts, 0), np.repeat(np.arange(len(counts)), counts)


@given(st.integers(0, 10_000))
def test_clusters_count_by_falling_size_in_any_pose(seed):
    turn, scale, shift = any_pose(seed)
    points, truth = balls(np.random.default_rng(seed), 3 * np.eye(3), [900, 600, 400])
    labels = find_clusters(turn.apply(points) * scale + shift)
    assert np.mean(labels == truth) > 0.99


def test_a_click_near_a_ball_keeps_it_and_no_strays(rng):
    points, truth = balls(rng, 4 * np.eye(3), [900, 600, 400])
    points, truth = np.r_[points, [[0, 7, 0]]], np.r_[truth, NO_CLUSTER]
    assert overlap(in_cluster_of(points, points[-1]), truth == 1) > 0.99
    assert find_clusters(points)[-1] == NO_CLUSTER


@pytest.mark.parametrize("seed", range(3))
def test_furniture_on_a_floor_stays_whole_though_seen_in_pieces(seed):
    scene = on_floor([generate(kind, seed) for kind in ("lamp", "table", "chair")], seed, 6)
    ground = find_ground(scene.points)
    clear = ground.clear(scene.points)
    labels, truth = find_clusters(scene.points[clear], ground.floor), scene.labels[clear]
    for number in range(3):
        assert max(overlap(labels == label, truth == number) for label in range(3)) > 0.95


@pytest.mark.parametrize("count", [0, 1, 9, 30])
def test_few_or_equal_points_raise_nothing(rng, count):
    for points in (rng.normal(size=(count, 3)), np.ones((count, 3))):
        assert find_clusters(points).shape == without_strays(points).shape == (count,)


@pytest.mark.parametrize("category", ["lamp", "chair", "airplane"])
def test_strays_go_and_thin_parts_stay(rng, category):
    scan = lone_scan(category, 3, noise=0.001)
    keep = without_strays(np.r_[scan, rng.uniform(-1, 1, (len(scan) // 10, 3))])
    assert keep[: len(scan)].mean() > 0.98
    assert keep[len(scan) :].mean() < 0.1


def test_the_sparse_far_rings_of_a_lidar_are_no_strays():
    assert without_strays(car_park().points).mean() > 0.98


def test_a_scan_larger_than_the_working_copy_gets_an_answer_for_every_point(rng):
    points, truth = balls(rng, 3 * np.eye(3)[:2], [200_000, 100_000])
    assert np.mean(find_clusters(points) == truth) > 0.999


def test_thinning_keeps_the_same_rows_in_any_pose_and_each_near_its_points(rng):
    points = rng.exponential(size=(20_000, 3)) * [3, 2, 0.01]
    turn, scale, shift = any_pose(0)
    thinned, moved = thin(points, 2000), thin(turn.apply(points) * scale + shift, 2000)
    assert 1000 < len(thinned.points) <= 2000
    assert (thinned.owner == moved.owner).all()
    assert (thinned.counts == np.bincount(thinned.owner)).all()
    assert np.linalg.norm(thinned.points[thinned.owner] - points, axis=1).max() < 0.6


def test_a_point_at_the_origin_does_not_blur_a_scan_in_survey_coordinates():
    points = np.r_[lone_scan("chair", 0) + np.array([4e5, 5.5e6, 310]), np.zeros((1, 3))]
    assert len(thin(points, 10_000).points) > 0.99 * len(points)
    assert np.flatnonzero(~without_strays(points))[-1] == len(points) - 1
