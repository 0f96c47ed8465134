"""Meshes of a kind that no shipped model has seen: `make_telescopes.py FOLDER COUNT [FIRST_SEED]`.

They are telescopes on tripods, saved as a CAD program would: STL, in millimetres, with z up.
"""

import sys
from pathlib import Path

import numpy as np

from skeletail.core.data.procedural.dice import Dice
from skeletail.core.data.procedural.mesh import Mesh, X, Y, Z
from skeletail.core.data.procedural.solids import across, box, drum, tube
from skeletail.core.io import write_mesh


def telescope(seed: int) -> Mesh:
    dice = Dice(f"telescope-{seed}")
    height, stance, rod = dice(650, 1100), dice(300, 520), dice(14, 24)
    leg = tube([(45, height, 0), (stance, 0, 0)], rod)
    brace = dice(0.35, 0.55)
    leg += tube([(0, brace * height, 0), (stance + brace * (45 - stance), brace * height, 0)], 8)
    pivot = height + dice(150, 260)
    stand = leg.around(3) + drum(70, (height - 25, height + 25)) + drum(38, (height, pivot))

    radius, length = dice(55, 120), dice(650, 1150)
    back, front = -dice(0.35, 0.5) * length, dice(0.5, 0.6) * length
    barrel = drum(radius, (back, front)) + drum(1.2 * radius, (front - dice(120, 240), front))
    barrel += drum(24, (back - 110, back)) + tube([(0, back - 95, 0), (-100, back - 95, 0)], 18)
    barrel += drum(22, (back + 30, back + dice(200, 300))).moved(x=-radius - 45)
    barrel += box((radius, radius + 45), across(110), across(35))
    shaft = dice(220, 360)
    barrel += tube([(radius, 0, 0), (radius + shaft, 0, 0)], 11)
    weight = drum(dice(50, 80), across(dice(25, 45))).turned(Z, 90).moved(x=radius + shaft - 50)
    aimed = (barrel + weight).moved(x=-radius - 45).turned(Z, dice(15, 50) - 90)
    return (stand + aimed.moved(y=pivot)).without_slivers().turned(Y, 90).turned(X, 90)


def main(folder: Path, count: int, first: int = 0) -> None:
    for seed in range(first, first + count):
        mesh = telescope(seed)
        write_mesh(folder / f"telescope-{seed:03d}.stl", np.round(mesh.vertices, 2), mesh.faces)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
