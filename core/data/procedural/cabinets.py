"""Cabinets built from boards, in metres, with their shelves and drawers: the front faces +x."""

from itertools import pairwise

import numpy as np

from skeletail.core.data.procedural.dice import Dice
from skeletail.core.data.procedural.fittings import leg
from skeletail.core.data.procedural.mesh import Mesh, join
from skeletail.core.data.procedural.solids import Span, across, box

_BOARD = 0.02


def cabinet(dice: Dice) -> Mesh:
    depth, width, height = dice.weighted(
        {
            (dice(0.4, 0.65), dice(0.5, 1.8), dice(1.6, 2.2)): 3,  # wardrobe
            (dice(0.35, 0.55), dice(1.1, 2.2), dice(0.4, 0.9)): 3.5,  # sideboard
            (dice(0.4, 0.6), dice(0.6, 1.3), dice(0.7, 1.3)): 3,  # chest
            (dice(0.35, 0.6), dice(0.4, 0.65), dice(0.4, 0.85)): 2,  # bedside
            (dice(0.25, 0.42), dice(0.4, 1.3), dice(0.9, 2.1)): 2,  # bookcase
        }
    )
    x, z = depth / 2, width / 2
    stand = dice.weighted({"floor": 3, "plinth": 4, "legs": 3})
    lift = {"floor": 0, "plinth": dice(0.04, 0.1), "legs": dice.scale(0.04, 0.28)}[stand]
    split = height * dice(0.4, 0.5) if height > 1.6 and dice.chance(0.25) else height
    mesh = carcass(dice, across(x), (lift, lift + split), across(z))
    if split < height:
        mesh += carcass(dice, (-x, x * dice(0, 0.6)), (lift + split, lift + height), across(z))
    if dice.chance(0.45):
        lip, top = dice(0.01, 0.04), lift + split
        mesh += box((-x, x + lip), (top, top + dice(0.02, 0.05)), across(z + lip))
    if stand == "plinth":
        inset = dice(-0.02, 0.05)
        mesh += box((-x, x - inset), (0, lift), across(z - inset))
    elif stand == "legs":
        mesh += leg(dice, dice(0.015, 0.03), lift).moved(x - 0.035, 0, z - 0.035).cornered()
    return mesh


def carcass(dice: Dice, x: Span, y: Span, z: Span, drawers: bool = False) -> Mesh:
    """A case divided into bays of drawers, doors and open shelves; all drawers if asked."""
    if dice.chance(0.2):
        return box(x, y, z) + _handle(dice, x[1], 0.3 * y[0] + 0.7 * y[1], sum(z) / 2)
    bays = max(1, round((z[1] - z[0]) / dice(0.4, 0.9)))
    walls = np.linspace(z[0], z[1] - _BOARD, bays + 1)
    mesh = box((x[0], x[0] + _BOARD / 2), y, z)
    mesh += join(box(x, (level, level + _BOARD), z) for level in (y[0], y[1] - _BOARD))
    mesh += join(box(x, y, (wall, wall + _BOARD)) for wall in walls)
    fronts = {"drawers": 4, "door": 5, "open": 2.5}
    outer, inner = ("drawers",) * 2 if drawers else (dice.weighted(fronts), dice.weighted(fronts))
    pitch, lined = dice(0.16, 0.3), dice.chance(0.55)
    for bay, (left, right) in enumerate(pairwise(walls)):
        front, span = outer if bay in (0, bays - 1) else inner, (left + _BOARD, right)
        rows = max(1, round((y[1] - y[0]) / (pitch if front == "drawers" else 1.8 * pitch)))
        levels = np.linspace(y[0] + _BOARD, y[1] - _BOARD, rows + 1)
        if front == "drawers":
            handle = _handle(dice, x[1] + _BOARD, 0, sum(span) / 2)
            for low, high in pairwise(levels):
                mesh += _drawer(x, (low, high - 0.008), span, lined)
                mesh += handle.moved(y=(low + high) / 2)
            continue
        if lined or front == "open":
            mesh += join(box(x, (level, level + _BOARD), span) for level in levels[1:-1])
        if front == "door":
            mesh += box((x[1], x[1] + _BOARD), y, (left + 0.012, right + 0.008))
            latch = right - 0.04 if bay < bays / 2 else left + 0.06
            mesh += box((0, 0.045), across(0.06), across(0.008)).moved(x[1], sum(y) / 2, latch)
    return mesh


def _drawer(x: Span, y: Span, z: Span, lined: bool) -> Mesh:
    drawer = box((x[1], x[1] + _BOARD), y, z)
    if lined:
        inside, wall = (x[0] + 0.04, x[1]), (y[0], y[0] + 0.75 * (y[1] - y[0]))
        drawer += box(inside, (y[0], y[0] + 0.008), z)
        drawer += join(box(inside, wall, (side, side + 0.01)) for side in (z[0], z[1] - 0.01))
    return drawer


def _handle(dice: Dice, x: float, y: float, z: float) -> Mesh:
    return box((0, 0.025), across(0.01), across(dice.scale(0.012, 0.12))).moved(x, y, z)
