"""Shapes of no benchmark category, so that a network learns surfaces and not only kinds."""

import numpy as np

from skeletail.core.data.procedural.containers import vessel
from skeletail.core.data.procedural.dice import Dice
from skeletail.core.data.procedural.fittings import any_plan, spindle, wheel
from skeletail.core.data.procedural.mesh import Mesh, X, Y, Z, join
from skeletail.core.data.procedural.solids import (
    SQUARE,
    across,
    ball,
    box,
    curve,
    cushion,
    drum,
    hoop,
    sheet,
    stack,
    tube,
)


def assembly(dice: Dice) -> Mesh:
    kinds = {_primitives: 5, _potted_plant: 2, _bicycle: 1.2, _motorcycle: 1.3, _animal: 0.8}
    return dice.weighted(kinds)(dice)


def _primitive(dice: Dice) -> Mesh:
    """A solid about the origin, about 1 across each way."""
    style = dice.weighted({"box": 4, "drum": 3, "ball": 2, "hoop": 0.7, "spindle": 1, "rod": 1.5})
    if style == "box":
        return cushion(across(0.5), across(0.5), across(0.5), dice.pick(0, dice(0, 0.7)))
    if style == "drum":
        return drum(0.5, across(0.5), any_plan(dice), dice.pick(1, dice(0, 1)))
    if style == "ball":
        return ball(0.5, 16)
    if style == "hoop":
        return hoop(0.5, dice(0.04, 0.2))
    if style == "spindle":
        return spindle(dice, 0.5, 1).moved(y=-0.5)
    return tube(curve((0, -1, 0), (dice(-1, 1), 0, 0), (dice(-1, 1), 1, 0)), dice(0.04, 0.12))


def _primitives(dice: Dice) -> Mesh:
    """Solids that each grow from a point of an earlier one."""
    symmetric, mesh = dice.chance(0.65), Mesh()
    for step in range(dice.count(1, 6)):
        size = dice(0.3, 0.8) if step else 1
        part = _primitive(dice).scaled(*(size * dice.scale(0.25, 1.3) for _ in range(3)))
        if step:
            part = part.turned(dice.pick(X, Z), dice.pick(0, 90, dice(0, 180)))
            x, y, z = mesh.vertices[dice.pick(*mesh.faces[:, 0])]
            part = part.moved(x, y, 0 if symmetric and dice.chance(0.5) else z)
            part = part.paired() if symmetric else part
        mesh += part
    return mesh


def _leaf(length: float, width: float, droop: float) -> Mesh:
    t = np.linspace(0, 1, 5)[:, None]
    half = width * np.sin(np.pi * t**0.8) * [-1, 0, 1]
    return sheet(stack(length * t, 0.3 * np.abs(half) - droop * length * t**2, half))


def _potted_plant(dice: Dice) -> Mesh:
    radius, rim, plan = dice(0.12, 0.25), dice(0.2, 0.45), any_plan(dice, 0.75)
    plant = vessel([radius * dice(0.55, 1), radius], [0, rim], 0.015, plan)
    plant += drum(0.93 * radius, (0.85 * rim, 0.88 * rim), plan)
    style, top = dice.pick("rosette", "bush", "bush", "clipped"), rim + dice(0.2, 0.8)
    if style == "clipped":
        crown = ball(dice(0.15, 0.3)).scaled(y=dice(0.9, 1.8)).moved(y=top)
        return plant + crown + drum(0.015, (0.85 * rim, top))
    if style == "rosette":
        level, width = dice.pick(0.88 * rim, top), dice(0.015, 0.07)
        plant += drum(0.018, (0.8 * rim, level))
        for _ in range(dice.count(8, 30)):
            leaf = _leaf(dice(0.3, 0.6), width, dice(0.1, 0.6)).turned(Z, dice(25, 88))
            plant += leaf.turned(Y, dice(0, 360)).moved(y=level)
        return plant
    size, spread = dice(0.1, 0.22), dice(0.1, 0.35)
    leaf = _leaf(size, size * dice(0.2, 0.4), 0.3)
    for _ in range(dice.count(4, 9)):
        tip = (spread * dice(0.2, 1), top * dice(0.75, 1.15), 0)
        path = curve((0, 0.85 * rim, 0), (0, tip[1], 0), tip, count=6)
        leaves = (leaf.turned(Z, dice(-30, 50)).turned(Y, dice(-130, 130)).moved(*point)
                  for point in np.repeat(path[1:], 2, 0))  # fmt: skip
        plant += (tube(path, 0.004, SQUARE) + join(leaves)).turned(Y, dice(0, 360))
    return plant


def _steered(dice: Dice, front: Mesh, x: float) -> Mesh:
    """The front wheel and handlebar, often turned a little, as on a parked two-wheeler."""
    return front.moved(-x).turned(Y, dice.pick(0, dice(-30, 30))).moved(x)


def _bicycle(dice: Dice) -> Mesh:
    radius, base, bar = dice(0.25, 0.36), dice(0.98, 1.15), dice(0.014, 0.025)
    spokes = tube([(0, 0, 0), (radius, 0, 0)], 0.0015, SQUARE).around(12)
    rim = (hoop(radius, dice(0.016, 0.032), 20) + spokes).turned(X, 90).moved(y=radius)
    crank, saddle = (0.42, radius - 0.06, 0), (0.24, dice(0.85, 1.02), 0)
    joint, head = (0.29, dice(0.62, 0.8), 0), (base - 0.2, dice(0.78, 0.9), 0)
    frame = join(tube(pair, bar) for pair in ((crank, saddle), (crank, head), (joint, head)))
    frame += join(tube([(0, radius, 0.06), end], 0.6 * bar) for end in (crank, joint)).paired()
    frame += cushion((-0.13, 0.13), (0, 0.05), across(0.07), 0.9).moved(*saddle)
    frame += drum(0.1, across(0.005)).turned(X, 90).moved(*crank[:2], 0.05)
    frame += tube(
        [(-0.1, -0.12, -0.13), (0, 0, -0.06), (0, 0, 0.06), (0.1, 0.12, 0.13)], 0.014
    ).moved(*crank)
    if dice.chance(0.3):
        frame += box((-0.25, 0.2), (2 * radius + 0.05, 2 * radius + 0.07), across(0.07))
    stem = (base - 0.25, head[1] + dice(0.08, 0.22), 0)
    grip = (stem[0] + dice(-0.15, 0.1), stem[1] + dice(-0.05, 0.08), dice(0.22, 0.34))
    steering = tube([(base, radius, 0.05), head, stem], 0.8 * bar) + tube([stem, grip], 0.014)
    return rim + frame + _steered(dice, rim.moved(base) + steering.paired(), head[0])


def _motorcycle(dice: Dice) -> Mesh:
    scooter = dice.chance(0.5)
    radius, base = dice(0.2, 0.27) if scooter else dice(0.29, 0.35), dice(1.2, 1.55)
    tyre, seat, half = (
        wheel(radius, dice(0.1, 0.17)).moved(y=radius),
        dice(0.7, 0.85),
        dice(0.14, 0.2),
    )
    head = (base - dice(0.22, 0.35), dice(0.95, 1.1), 0)
    body = cushion((-0.2, 0.6), (seat - 0.1, seat), across(0.85 * half), 0.9)
    if scooter:
        body += cushion((-0.3, 0.55), (0.3, seat - 0.08), across(half), 0.7)
        body += cushion((0.4, base - 0.3), (0.17, 0.27), across(half), 0.5)
        shield = cushion((0, dice(0.1, 0.25)), (0, 0.72), across(half + 0.04), 0.9)
        body += shield.turned(Z, 8).moved(base - 0.34, 0.22)
    else:
        body += cushion((0.55, head[0]), (seat - 0.12, seat + 0.13), across(half), 0.9)
        body += cushion((0.4, base - 0.42), (0.2, seat - 0.15), across(half), 0.4)
        body += tube([(0.6, 0.25, half), (-0.25, 0.42, half)], [0.03, 0.055])
        body += tube([(0.5, 0.35, 0.1), (0, radius, 0.1), (0.15, seat - 0.1, 0.1)], 0.025).paired()
    if dice.chance(0.3):
        body += cushion((-0.5, -0.12), (seat, seat + 0.28), across(0.2), 0.6)
    grip = (head[0] - 0.1, head[1] + 0.04, dice(0.3, 0.38))
    steering = tube([(base, radius, 0.09), (*head[:2], 0.06)], 0.025) + tube([head, grip], 0.018)
    front = tyre.moved(base) + steering.paired() + ball(0.1, 8).moved(head[0] + 0.1, head[1] - 0.06)
    front += cushion(across(0.2), (0, 0.07), across(0.08), 0.9).moved(base, 2 * radius - 0.02)
    return tyre + body + _steered(dice, front, head[0])


def _animal(dice: Dice) -> Mesh:
    girth, hip, limb = dice(0.16, 0.3), dice(0.3, 0.8), dice(0.04, 0.09)
    head = (dice(0.55, 0.75), hip + dice(0.1, 0.55), 0)
    body = ball(1).scaled(0.55, girth, 0.85 * girth).moved(y=hip)
    body += tube([(0.35, hip, 0), head], [0.65 * girth, 0.4 * girth])
    body += ball(girth * dice(0.45, 0.7)).scaled(x=dice(1, 1.7)).moved(*head)
    tail = curve((-0.5, hip, 0), (-0.7, hip, 0), (-0.8, hip + dice(-0.3, 0.3), 0))
    for x in (-0.33, 0.33):
        path = stack([x, x + dice(-0.08, 0.05), x], [hip, hip / 2, 0], 0.55 * girth)
        body += tube(path, [1.7 * limb, limb, 0.8 * limb]).paired()
    return body + tube(tail, 0.025)
