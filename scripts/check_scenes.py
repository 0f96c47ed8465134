"""Prints the table of errors in docs/scenes.md, from the tests' simulator. No model is used.

.venv/bin/python scripts/check_scenes.py
"""

import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

from skeletail.core.data.procedural import CATEGORIES, generate
from skeletail.core.data.shape import Shape
from skeletail.core.scene import inspect

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from scenes import any_pose, lone_scan, on_floor, on_table, room_corner

# Far from the seeds that the tests use, and that the bounds were set on.
FIRST_SEED = 7_000_000

# [N, 3] points, and how many objects they show.
Case = tuple[np.ndarray, int]


def category(seed: int) -> str:
    return CATEGORIES[seed % len(CATEGORIES)]


def shapes(seed: int, count: int) -> list[Shape]:
    kinds = np.random.default_rng(seed).choice(CATEGORIES, count)
    return [generate(str(kind), 10 * seed + number) for number, kind in enumerate(kinds)]


def alone(seed: int) -> Case:
    noise = np.random.default_rng(seed).choice([0, 0.002, 0.005])
    return lone_scan(category(seed), seed, noise), 1


def whole(seed: int) -> Case:
    rng = np.random.default_rng(seed)
    return generate(category(seed), seed).sample(20_000, rng) + rng.normal(0, 0.002, (20_000, 3)), 1


def banded(seed: int) -> Case:
    points = lone_scan(category(seed), seed)
    along = points[:, np.ptp(points, axis=0).argmax()]
    return points[abs(along - (along.min() + along.max()) / 2) > 0.1 * np.ptp(along)], 1


def standing(seed: int) -> Case:
    return on_floor(shapes(seed, 1), seed, width=2.5).points, 1


def in_a_row(seed: int) -> Case:
    count = 2 + seed % 3
    return on_floor(shapes(seed, count), seed, width=1.5 * count + 1).points, count


def in_a_corner(seed: int) -> Case:
    return room_corner(seed, *shapes(seed, 1)).points, 1


def floating(seed: int) -> Case:
    scene = on_floor(shapes(seed, 2 + seed % 3), seed)
    return scene.points[scene.labels >= 0], len(scene.objects)


def on_a_table(seed: int) -> Case:
    scene = on_table(seed)
    return scene.points, len(scene.objects)


# Each with its number of scans, and whether they are scenes.
ROWS: list[tuple[str, Callable[[int], Case], int, bool]] = [
    ("One object from one side, with noise of up to 0.5%", alone, 300, False),
    ("One object from all sides, densely and with noise", whole, 50, False),
    ("One object with a fifth cut out of its middle", banded, 100, False),
    ("One object on a floor", standing, 50, True),
    ("Two to four objects on a floor", in_a_row, 30, True),
    ("One object in a room corner", in_a_corner, 50, True),
    ("Two to four objects with no floor", floating, 30, True),
    ("One or two small objects on a table, with no floor in view", on_a_table, 40, True),
]


def main() -> None:
    print("| Scan | Scans | Judged wrongly | Scene found, objects miscounted |\n|---|---|---|---|")
    for title, make, count, is_scene in ROWS:
        wrong = miscounted = 0
        for seed in range(FIRST_SEED, FIRST_SEED + count):
            (points, objects), (turn, scale, shift) = make(seed), any_pose(seed)
            found = inspect(turn.apply(points) * scale + shift)
            wrong += found.is_scene != is_scene
            miscounted += found.is_scene and found.objects != objects
        print(f"| {title} | {count} | {wrong} | {miscounted if is_scene else ''} |", flush=True)


if __name__ == "__main__":
    main()
