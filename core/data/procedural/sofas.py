"""Sofas and armchairs, in metres: the sitter faces +x."""

from itertools import pairwise

import numpy as np

from skeletail.core.data.procedural.dice import Dice
from skeletail.core.data.procedural.fittings import leg
from skeletail.core.data.procedural.mesh import Mesh, X, Y, Z, join
from skeletail.core.data.procedural.solids import Span, across, box, cushion, drum, outline


def sofa(dice: Dice) -> Mesh:
    seats = dice.weighted({2: 4, 3: 5, 4: 1})
    corner = dice(0.5, 1.5) if seats > 2 and dice.chance(0.33) else 0
    mesh = upholstered(dice, seats * dice(0.27, 0.4), seats, dice(0.62, 0.95), corner)
    return mesh.scaled(z=dice.pick(1, -1))


def upholstered(dice: Dice, half: float, seats: int, back: float, corner: float = 0) -> Mesh:
    """A padded seat, `half` wide each way between its arms, whose back is `back` high.

    With a `corner`, the last seat reaches that much farther forward, which makes an L.
    """
    depth, level, soft = (
        dice(0.72, 1),
        dice(0.36, 0.47),
        dice.pick(0, dice(0.2, 0.9), dice(0.2, 0.9)),
    )
    lift = dice.weighted({0: 2, dice(0.03, 0.1): 5, dice(0.1, 0.22): 3})
    deck, wall = max(level - dice(0.1, 0.18), lift + 0.04), dice(0.1, 0.24)
    arm = dice.scale(0.06, 0.28) if dice.chance(0.87) else 0
    edges = np.linspace(-half, half, (seats if corner or dice.chance(0.75) else 1) + 1)
    lean, padded = dice.pick(0, dice(0, 14)), dice.chance(0.65)

    frame = cushion((0, wall), (0, back - lift - 0.08 * padded), across(half), 0.6 * soft)
    mesh = frame.turned(Z, lean).moved(y=lift) + box((0.02, depth), (lift, deck), across(half))
    for span in pairwise(edges):
        reach = depth + (corner if span[1] == half else 0)
        mesh += cushion((wall, reach + 0.02), (deck, level), span, soft)
        if padded:
            pad = cushion((0, 0.16), (0, back - level), span, max(soft, 0.3))
            mesh += pad.turned(Z, lean + 6).moved(wall - 0.03, level - 0.02)

    side = Mesh()
    if arm:
        top = dice.pick(min(back, 0.8), level + dice(0.1, 0.25), level + dice(0.1, 0.25))
        side = _arm(dice, depth, (lift, top), arm, soft).moved(z=half)
    mesh += side.scaled(z=-1)
    if corner and dice.chance(0.5):
        mesh += cushion((0, depth + corner), (lift, back - 0.05), (half, half + wall), 0.6 * soft)
    else:
        mesh += side

    feet = [(x, z * (half + arm - 0.06)) for x in (0.07, depth - 0.07) for z in (-1, 1)]
    if corner:
        mesh += box((depth, depth + corner), (lift, deck), (edges[-2], half))
        feet += [(depth + corner - 0.07, z) for z in (edges[-2] + 0.06, half - 0.06)]
    if lift:
        foot = leg(dice, dice(0.014, 0.04), lift + 0.01)
        mesh += join(foot.moved(x, 0, z) for x, z in feet)
    if dice.chance(0.3):
        pillow = cushion(across(0.06), (0, 0.38), across(0.2), 1).turned(Z, dice(15, 35))
        pillow = pillow.turned(Y, dice(0, 40) * (seats > 1)).moved(wall + 0.3, level, half - 0.25)
        mesh += pillow.paired() if seats > 1 and dice.chance(0.7) else pillow
    return mesh


def _arm(dice: Dice, depth: float, y: Span, width: float, soft: float) -> Mesh:
    """An arm whose inner face is on z = 0."""
    arm = cushion((0, depth), (0, y[1] - y[0]), (0, width), soft)
    style = dice.weighted({"block": 6, "rolled": 2.5, "flared": 1, "sloped": 1})
    if style == "rolled":
        roll = drum(0.5 * width + 0.035, (0, depth), outline(12)).turned(Z, -90)
        arm += roll.moved(0, y[1] - y[0] - 0.4 * width, 0.5 * width + 0.025)
    elif style == "flared":
        arm = arm.turned(X, dice(5, 18))
    elif style == "sloped":
        vertices = arm.vertices.copy()
        vertices[:, 1] *= 1.2 - 0.4 * vertices[:, 0] / depth
        arm = Mesh(vertices, arm.faces)
    return arm.moved(y=y[0])
