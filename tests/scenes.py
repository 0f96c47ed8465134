"""Simulated scenes with known truth, in metres. Import with `from scenes import ...`."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import trimesh
from scipy.spatial.transform import Rotation

from skeletail.core.data.procedural import generate
from skeletail.core.data.scanner import Camera, photograph
from skeletail.core.data.shape import Shape

FLOOR, WALL = -1, -2
# Takes the model frame's y up to a survey's z up.
Z_UP = Rotation.from_euler("x", 90, degrees=True)


@dataclass(frozen=True)
class Scene:
    """[N, 3] points, the [N] object or FLOOR or WALL that each hit, the whole objects, and up."""

    points: np.ndarray
    labels: np.ndarray
    objects: list[Shape]
    up: np.ndarray

    def moved(self, turn, scale=1.0, shift=(0, 0, 0)):
        def move(points):
            return turn.apply(points) * scale + shift

        objects = [replace(shape, vertices=move(shape.vertices)) for shape in self.objects]
        return Scene(move(self.points), self.labels, objects, turn.apply(self.up))

    def truth(self, number, count=4096):
        """[count, 3] points all over one object."""
        shape = self.objects[number]
        mesh = trimesh.Trimesh(shape.vertices, shape.faces, process=False)
        return np.asarray(trimesh.sample.sample_surface(mesh, count, seed=0)[0])


def standing(shape, size, heading, spot, tilt=None):
    """The shape with a diagonal of `size`, turned by `heading` degrees, its feet on `spot`."""
    vertices = size * (shape.vertices - [0, shape.vertices[:, 1].min(), 0])
    vertices = Rotation.from_euler("y", heading, degrees=True).apply(vertices)
    return replace(shape, vertices=(vertices if tilt is None else tilt.apply(vertices)) + spot)


def sheet(grid):
    """A [rows, columns, 3] grid of points as a surface."""
    index = np.arange(grid[..., 0].size).reshape(grid.shape[:2])
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    faces = np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)
    return Shape("sheet", "backdrop", grid.reshape(-1, 3), faces)


def rectangle(corner, side, other_side):
    steps = np.arange(2.0)
    return sheet(corner + steps[:, None, None] * side + steps[:, None] * other_side)


def cast(objects, backdrops, origins, directions, noise, rng):
    """The scene that rays see, y up. `noise` maps ranges to their standard deviations."""
    labelled = [*enumerate(objects), *backdrops]
    mesh = trimesh.util.concatenate(
        [trimesh.Trimesh(shape.vertices, shape.faces, process=False) for _, shape in labelled]
    )
    labels = np.concatenate([np.full(len(shape.faces), label) for label, shape in labelled])
    origins = np.broadcast_to(origins, directions.shape)
    hits, ray, face = mesh.ray.intersects_location(origins, directions, multiple_hits=False)
    offsets = hits - origins[ray]
    ranges = np.linalg.norm(offsets, axis=1, keepdims=True)
    points = hits + offsets / ranges * rng.normal(0, noise(ranges), ranges.shape)
    return Scene(points, labels[face], objects, np.array([0.0, 1, 0]))


def depth_frame(objects, backdrops, eye, target, rng, columns=320, noise=0.0012):
    """A depth camera's view, in its own frame: x right, y down, z ahead."""
    ahead = (target - eye) / np.linalg.norm(target - eye)
    right = np.cross(ahead, [0, 1, 0]) / np.hypot(ahead[0], ahead[2])
    axes = np.array([right, np.cross(ahead, right), ahead])
    u, v = np.meshgrid(np.linspace(-0.6, 0.6, columns), np.linspace(-0.45, 0.45, columns * 3 // 4))
    rays = np.column_stack([u.ravel(), v.ravel(), np.ones(u.size)]) @ axes
    scene = cast(objects, backdrops, eye, rays, lambda ranges: noise * ranges**2, rng)
    return scene.moved(Rotation.from_matrix(axes), shift=-axes @ eye)


def room_corner(seed=0, shape=None, size=1.15):
    """A depth frame of a chair, or of another shape, that stands near two walls."""
    rng = np.random.default_rng(seed)
    thing = standing(shape or generate("chair", seed), size, rng.uniform(-90, 0), 0)
    spot = (rng.uniform(0.1, 0.5, 3) - thing.vertices.min(0)) * [1, 0, 1]
    x, y, z = 5 * np.eye(3)
    backdrops = [
        (FLOOR, rectangle(0, x, z)),
        (WALL, rectangle(0, x, y)),
        (WALL, rectangle(0, z, y)),
    ]
    bearing, away = np.radians(rng.uniform(25, 65)), size * rng.uniform(1.3, 1.8)
    eye = spot + np.array([away * np.cos(bearing), rng.uniform(1.1, 1.6), away * np.sin(bearing)])
    target = spot + np.array([0, thing.vertices[:, 1].max() / 2, 0])
    return depth_frame(
        [replace(thing, vertices=thing.vertices + spot)], backdrops, eye, target, rng
    )


@cache
def car_park(seed=0, slope=0.08, swell=0.15):
    """Twenty cars along a road over a hillside, z up, from three sweeps of a 64-ring lidar."""
    rng = np.random.default_rng(seed)
    phase = rng.uniform(0, 2 * np.pi, 2)

    def on_ground(x, z):
        waves = np.sin(x / 6 + phase[0]) * np.cos(z / 7 + phase[1])
        return np.stack([x, slope * (x + 0.4 * z) + swell * waves, z], -1)

    shapes = (generate("car", number) for number in range(100 * seed, 100 * seed + 100))
    no_buses = (shape for shape in shapes if np.ptp(shape.vertices[:, 2]) > 0.3)
    cars = []
    for place in range(20):
        x, z = 4.2 * (place // 2 - 4.5) + rng.uniform(-0.2, 0.2), (-1) ** place * rng.uniform(6, 8)
        spot = on_ground(x, z)
        normal = np.cross(on_ground(x, z + 1) - on_ground(x, z - 1), on_ground(x + 1, z) - spot)
        tilt = Rotation.align_vectors(normal, [0, 1, 0])[0]
        heading = rng.choice([90, 270]) + rng.uniform(-12, 12)
        cars.append(standing(next(no_buses), rng.uniform(4.7, 5.3), heading, spot, tilt))

    ground = sheet(on_ground(*np.meshgrid(np.linspace(-32, 32, 65), np.linspace(-20, 20, 41))))
    bearing, dip = np.meshgrid(
        np.radians(np.arange(0, 360, 0.4)), np.radians(np.linspace(-25, 8, 64))
    )
    rays = np.stack([np.cos(bearing), np.tan(dip), np.sin(bearing)], -1).reshape(-1, 3)
    stops = on_ground(np.array([-14.0, 0, 14]), np.zeros(3)) + np.array([0, 2, 0])
    origins, rays = np.repeat(stops, len(rays), 0), np.tile(rays, (len(stops), 1))
    return cast(cars, [(FLOOR, ground)], origins, rays, lambda ranges: 0.02, rng).moved(Z_UP)


def lone_scan(category, seed, noise=0.0):
    """[n, 3] what a depth camera at a random place sees of one object, in the model frame."""
    rng = np.random.default_rng(seed)
    position = Rotation.random(rng=rng).apply([1.2, 0, 0])
    points = photograph(generate(category, seed), Camera(position, (0.011, 0.011)))
    return points + rng.normal(0, noise, points.shape)


def on_floor(shapes, seed=0, width=4.0, support=None):
    """A depth frame of shapes in a row on a square floor, or on the top of a `support` shape."""
    rng = np.random.default_rng(seed)
    places = 1.3 * (np.arange(len(shapes)) - (len(shapes) - 1) / 2)
    things = [
        standing(shape, 1, rng.uniform(0, 360), np.array([0, 0, place]))
        for shape, place in zip(shapes, places, strict=True)
    ]
    x, _, z = width * np.eye(3)
    floor = support or rectangle(-(x + z) / 2, x, z)
    eye = (1 + 0.55 * len(shapes)) * np.array([1, 0.8, rng.uniform(-0.2, 0.2)])
    return depth_frame(things, [(FLOOR, floor)], eye, np.array([0, 0.2, 0]), rng, columns=200)


def on_table(seed):
    """A depth frame of one or two small objects on a table, with no floor in view."""
    rng = np.random.default_rng(seed)
    table = standing(generate("table", seed), 1.7, 0, 0)
    height = table.vertices[:, 1].max()
    half = np.abs(table.vertices[table.vertices[:, 1] > height - 1e-3]).max(0) * [1, 0, 1]
    count, centre = rng.integers(1, 3), np.array([0, height, 0])
    apart = 0.45 * half * np.eye(3)[half.argmax()] * [[-1], [1]] if count == 2 else 0
    spots = centre + rng.uniform(-0.25, 0.25, (count, 3)) * half + apart
    things = [
        standing(
            generate(rng.choice(["container", "lamp", "car", "assembly"]), seed + number),
            rng.uniform(0.18, 0.4),
            rng.uniform(0, 360),
            spot,
        )
        for number, spot in enumerate(spots)
    ]
    bearing, away = rng.uniform(0, 6.28), rng.uniform(0.9, 1.6)
    eye = centre + np.array([away * np.cos(bearing), rng.uniform(0.4, 0.9), away * np.sin(bearing)])
    return depth_frame(things, [(FLOOR, table)], eye, centre, rng, columns=240)


def any_pose(seed):
    """A turn, scale and shift for `Scene.moved`: millimetres to kilometres, survey coordinates."""
    rng = np.random.default_rng(seed)
    return Rotation.random(rng=rng), 10 ** rng.uniform(-3, 3), rng.uniform(-5e6, 5e6, 3)


def kitti_corners(centre, length, width, height, heading):
    """[8, 3] in KITTI's order, z up: the bottom face from the rear left corner, then the top."""
    signs = np.array([[-1, -1, 1, 1] * 2, [1, -1, -1, 1] * 2, [-1] * 4 + [1] * 4]).T
    turn = Rotation.from_euler("z", heading, degrees=True)
    return turn.apply(signs * [length, width, height] / 2) + centre


def overlap(one, other):
    """Of two masks: their intersection over their union."""
    return (one & other).sum() / (one | other).sum()


def degrees_between(one, other):
    return np.degrees(np.arccos(np.clip(one @ other, -1, 1)))
