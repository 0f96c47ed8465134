import subprocess
import sys

import numpy as np
import pytest
from scenes import any_pose, car_park, lone_scan, on_floor, on_table, overlap, room_corner

from skeletail.core.data.procedural import CATEGORIES, generate
from skeletail.core.io import read
from skeletail.core.scene import find_ground, inspect


def posed(points, seed):
    turn, scale, shift = any_pose(seed)
    return turn.apply(points) * scale + shift


@pytest.mark.parametrize("category", CATEGORIES)
def test_one_object_is_no_scene(category):
    for seed in range(8 if category in ("table", "lamp") else 2):
        assert not inspect(posed(lone_scan(category, seed, 0.002 * (seed % 2)), seed)).is_scene


@pytest.mark.parametrize("seed", [900_001, 900_006, 900_031])
def test_a_whole_table_is_not_its_legs_standing_on_its_top(seed, rng):
    assert not inspect(generate("table", seed).sample(6000, rng).astype(float)).is_scene


def test_a_car_cut_in_two_by_a_post_is_no_scene(rng):
    points = generate("car", 0).sample(4000, rng).astype(float)
    assert not inspect(points[np.abs(points[:, 0]) > 0.07]).is_scene


@pytest.mark.parametrize("category", ["chair", "table", "car", "lamp"])
def test_an_object_on_a_floor_is_a_scene(category):
    found = inspect(posed(on_floor([generate(category, 1)], width=2.5).points, 1))
    assert found.reason == "a floor and one object"


@pytest.mark.parametrize("seed", [0, 3, 4, 7])
def test_small_objects_on_a_table_are_a_scene_and_come_clear_of_it(seed):
    scene = on_table(seed)
    points = posed(scene.points, seed)
    found = inspect(points)
    assert found.reason.startswith("a table top and")
    assert found.objects == len(scene.objects)
    assert overlap(found.ground.clear(points), scene.labels >= 0) > 0.8


def test_objects_side_by_side_are_a_scene_without_any_floor():
    scene = on_floor([generate("chair", seed) for seed in (3, 4)])
    assert inspect(posed(scene.points[scene.labels >= 0], 2)).reason == "2 objects"


@pytest.mark.parametrize("seed", [0, 1])  # in 1, the seat hides where a leg joins it
def test_a_room_corner_is_a_scene_until_its_ground_is_removed(seed):
    points = room_corner(seed).points
    assert inspect(points).reason == "a floor, walls and one object"
    ground = find_ground(points)
    assert not inspect(points[ground.clear(points)], ground.floor).is_scene


def test_cars_are_counted_and_never_taken_for_a_floor_themselves():
    scene = car_park()
    assert inspect(scene.points).reason == "a floor and 20 objects"
    assert inspect(scene.points[scene.labels >= 0]).reason == "20 objects"


@pytest.mark.parametrize("spread", [(0, 0, 0), (1, 0, 0), (1, 1, 0), (1, 1, 1)])
def test_shapeless_points_are_no_scene(rng, spread):
    assert not inspect(rng.uniform(size=(1000, 3)) * spread).is_scene


def test_no_benchmark_scan_is_a_scene(shared):
    files = sorted(shared.glob("data/*-dev/**/partial/**/*.p*"))
    assert len(files) == 61 + 6
    scenes = [
        path for seed, path in enumerate(files) if inspect(posed(read(path).points, seed)).is_scene
    ]
    assert not scenes


def test_torch_is_not_imported():
    script = "import sys, skeletail.core.scene; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
