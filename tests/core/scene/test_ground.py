from dataclasses import replace

import numpy as np
import pytest
from scenes import (
    FLOOR,
    any_pose,
    car_park,
    degrees_between,
    on_floor,
    overlap,
    room_corner,
)

from skeletail.core.data.procedural import generate, solids
from skeletail.core.data.shape import Shape
from skeletail.core.scene import find_ground


def as_shape(mesh):
    return Shape("block", "assembly", mesh.vertices, mesh.faces)


@pytest.mark.parametrize("seed", range(4))
def test_a_room_corner_in_any_pose_loses_its_floor_and_both_walls(seed):
    scene = room_corner(seed).moved(*any_pose(seed))
    ground = find_ground(scene.points)
    assert len(ground.walls) == 2
    assert degrees_between(ground.floor.up, scene.up) < 1
    assert overlap(ground.clear(scene.points), scene.labels == 0) > 0.97


def test_up_says_which_side_of_a_corner_is_the_floor():
    scene = room_corner(0)
    wall = find_ground(scene.points).walls[0].normal
    assert degrees_between(find_ground(scene.points, up=5 * wall).floor.up, wall) < 1


def test_steep_and_uneven_ground_is_followed_under_each_car():
    scene = car_park(1, slope=0.2, swell=0.5)
    ground = find_ground(scene.points)
    clear = ground.clear(scene.points)
    assert clear[scene.labels == FLOOR].mean() < 0.003
    assert clear[scene.labels != FLOOR].mean() > 0.99
    for number, car in enumerate(scene.objects):
        floor = ground.under(scene.points[scene.labels == number])
        assert abs(floor.height(car.vertices).min()) < 0.15


@pytest.mark.parametrize("category", ["table", "cabinet", "sofa"])
def test_the_faces_of_furniture_are_neither_floor_nor_walls(category):
    scene = on_floor([generate(category, 3)], width=2.2)
    ground = find_ground(scene.points)
    assert degrees_between(ground.floor.up, scene.up) < 1
    assert overlap(ground.clear(scene.points), scene.labels == 0) > 0.95


def test_a_table_goes_with_its_edge_and_legs():
    legs = solids.box((1.3, 1.5), (-3, -0.2), (1.8, 2)).cornered()
    table = as_shape(solids.box((-1.5, 1.5), (-0.3, 0), (-2, 2)) + legs)
    scene = on_floor([generate("container", 7), generate("container", 8)], support=table)
    ground = find_ground(scene.points)
    assert degrees_between(ground.floor.up, scene.up) < 1
    assert overlap(ground.clear(scene.points), scene.labels >= 0) > 0.95


def test_a_whole_room_loses_its_ceiling_too(rng):
    room = as_shape(solids.box((-2, 2), (0, 2.5), (-3, 3)))
    chair = generate("chair", 3)
    chair = replace(chair, vertices=chair.vertices - [0, chair.vertices[:, 1].min(), 0])
    points = np.r_[chair.sample(3000, rng), room.sample(40_000, rng)]
    ground = find_ground(points + rng.normal(0, 0.002, points.shape))
    assert degrees_between(ground.floor.up, [0, 1, 0]) < 1
    assert overlap(ground.clear(points), np.arange(len(points)) < 3000) > 0.95


@pytest.mark.parametrize("spread", [(0, 0, 0), (1, 0, 0), (1, 1, 0)])
def test_a_point_a_line_and_a_bare_plane_have_no_ground(rng, spread):
    assert find_ground(rng.uniform(size=(2000, 3)) * spread) is None
