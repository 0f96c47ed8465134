"""Boats of length 1 with masts and sails, the bow towards +x."""

from itertools import pairwise

import numpy as np

from skeletail.core.data.procedural.dice import Dice
from skeletail.core.data.procedural.hulls import any_hull, deckhouse
from skeletail.core.data.procedural.mesh import Mesh, Y, join
from skeletail.core.data.procedural.solids import (
    ROD,
    SQUARE,
    across,
    box,
    drum,
    outline,
    sheet,
    slab,
    stack,
    tube,
)


def _sail(foot: np.ndarray, head: np.ndarray, belly: float) -> Mesh:
    """Canvas between two [2, 3] edges, blown out along its normal."""
    u, v = np.linspace(0, 1, 5)[:, None], np.linspace(0, 1, 5)[:, None, None]
    low, high = foot[0] + u * (foot[1] - foot[0]), head[0] + u * (head[1] - head[0])
    normal = np.cross(foot[1] - foot[0], head[0] - foot[0])
    bulge = np.sin(np.pi * u) * np.sin(np.pi * (0.15 + 0.85 * v))
    return sheet(low + v * (high - low) + belly * bulge * normal / np.linalg.norm(normal))


def sailing_boat(dice: Dice) -> Mesh:
    beam = dice(0.2, 0.33)
    hull = any_hull(dice, beam, dice(0.08, 0.14), dice(0.3, 0.85), dice(1.5, 2.3), dice(0.05, 0.3))
    deck, x, top = hull.deck(0.4), dice(0.52, 0.64), dice(0.75, 1.35)
    boat = hull.decked((0.03, 0.3), 0.35)
    boat += deckhouse((0.32, 0.7), (deck, deck + dice(0.02, 0.05)), 0.3 * beam, 3, outline(16, 4))
    if dice.chance(0.7):
        draught = -dice(0.05, 0.17)
        boat += slab([(0.4, 0.02), (0.62, 0.02), (0.5, draught), (0.39, draught)], across(0.006))
        boat += box((0.06, 0.11), (0.6 * draught, 0.06), across(0.003))
    rigged, belly, swing = dice.chance(0.7), dice.pick(0, dice(-0.07, 0.07)), dice(-25, 25)
    masts = [(x, top, dice(0.35, 0.5))] + [(0.17, 0.65 * top, 0.2)] * dice.chance(0.2)
    for place, height, boom in masts:
        foot = stack([0, -boom], deck + 0.09, 0)
        rig = drum(0.007, (deck, height), ROD, 0.6) + tube(foot, 0.005)
        if rigged:
            gaff = dice.pick(0.02, 0.02, 0.6 * boom)
            rig += _sail(foot, stack([0, -gaff], 0.96 * height, 0), belly)
        boat += rig.turned(Y, swing if belly else 0).moved(place)
    peak, bow = (x, 0.92 * top, 0), (1, hull.deck(1), 0)
    stays = [bow, (0, hull.deck(0), 0), (x, deck, beam / 2), (x, deck, -beam / 2)]
    boat += join(tube([peak, end], 0.0012, SQUARE) for end in stays)
    if rigged and dice.chance(0.8):
        boat += _sail(np.array([bow, (x, deck + 0.06, belly)]), np.array([peak, peak]), belly)
    return boat


def tall_ship(dice: Dice) -> Mesh:
    beam = dice(0.18, 0.28)
    hull = any_hull(dice, beam, dice(0.12, 0.2), dice(0.4, 0.7), dice(2, 3), dice(0.2, 0.5))
    deck, rigged = hull.deck(0.4), dice.chance(0.75)
    ship = hull.decked((0.2, 0.85), 0.15)
    ship += tube([(0.9, hull.deck(0.9), 0), (dice(1.12, 1.3), deck + dice(0.08, 0.18), 0)], 0.006)
    ship += deckhouse((0, 0.22), (deck, deck + dice(0.03, 0.09)), hull.half_beam(0.08), 0, SQUARE)
    for x in dice.pick((0.5,), (0.35, 0.7), (0.2, 0.48, 0.76), (0.2, 0.48, 0.76)):
        height, yards = dice(0.6, 0.8) - 0.5 * abs(x - 0.52), dice.count(2, 3)
        ship += drum(0.009, (deck, deck + height), ROD, 0.4).moved(x)
        levels = deck + np.linspace(0.09, 0.93 * height, yards + 1)
        halves = beam * np.linspace(0.95, 0.45, yards + 1)
        spars = stack(x + 0.01, levels[:, None], halves[:, None] * [1, -1])
        for low, high in pairwise(spars):
            ship += tube(high, 0.004)
            ship += _sail(low + np.array([0.02, 0.02, 0]), high, 0.05) if rigged else Mesh()
    return ship
