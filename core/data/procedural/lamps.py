"""Lamps that stand, hang or reach out from a wall."""

import numpy as np

from skeletail.core.data.procedural.dice import Dice
from skeletail.core.data.procedural.fittings import any_plan, spindle, urn_profile
from skeletail.core.data.procedural.mesh import Mesh, X, Y, Z, join
from skeletail.core.data.procedural.solids import (
    ROD,
    ROUND,
    SQUARE,
    across,
    ball,
    box,
    curve,
    cushion,
    drum,
    hoop,
    lathe,
    outline,
    tube,
)


def lamp(dice: Dice) -> Mesh:
    kinds = {
        _table_lamp: 24, _floor_lamp: 14, _pendant: 19, _pendant_group: 4, _chandelier: 8,
        _sconce: 9, _street_lamp: 6, _arm_lamp: 11, _lantern: 5,
    }  # fmt: skip
    return dice.weighted(kinds)(dice)


def _shade(dice: Dice, radius: float, plan: np.ndarray = ROUND) -> Mesh:
    """A shade with its bulb, hanging from the origin."""
    style = dice.weighted({"cone": 4, "dome": 4, "bell": 2, "drum": 3, "globe": 2, "vase": 2})
    depth = radius * dice.scale(0.6, 2.2)
    if style == "globe":
        depth = radius * dice.pick(2, 2, dice(1, 2.6))
        angle = np.linspace(0, dice(0.7, 1) * np.pi, 9)
        radii, drop = np.sin(angle), (1 - np.cos(angle)) / 2
    elif style == "dome":
        angle = np.linspace(0, np.pi / 2, 7)
        radii, drop, depth = np.sin(angle), 1 - np.cos(angle), radius * dice(0.45, 1.4)
    elif style == "bell":
        radii, drop = curve((0, 0), (dice(0.3, 0.8), -0.1), (dice(0.1, 0.6), 0.7), (1, 1)).T
    elif style == "vase":
        radii, drop = urn_profile(dice)
        radii, drop, depth = np.r_[0, radii[::-1]], np.r_[0, drop], 1.5 * depth
    else:
        top = 1 if style == "drum" else dice(0.1, 0.7)
        radii, drop = np.array([0, top, 1]), np.array([0, 0, 1.0])
    bulb = min(dice(0.2, 0.35) * radius, 0.3 * depth)
    inside = _bulb(bulb).scaled(y=-1) if dice.chance(0.7) else Mesh()
    return lathe(radius * radii, -depth * drop, plan) + inside


def _bulb(radius: float) -> Mesh:
    radii, heights = [0.45, 0.45, 0.95, 1, 0.7, 0], [0, 1, 1.7, 2.2, 2.8, 3.1]
    return lathe(radius * np.array(radii), radius * np.array(heights), outline(8))


def _open_shade(dice: Dice, radius: float, depth: float, plan: np.ndarray) -> Mesh:
    """A fabric shade, open at both ends, round a bulb that stands on the origin."""
    top = dice.pick(1, dice(0.7, 0.95), dice(0.45, 0.75), dice(0.2, 0.55))
    waist = (1 + top) / 2 + dice.pick(0, 0, 0, -0.5, 0.6) * (1 - top)
    radii, heights = curve((1, -0.1), (waist, dice(0.4, 0.6)), (top, 0.9), count=5).T
    shade = lathe(radius * radii, depth * heights, plan)
    if dice.chance(0.15):
        shade += lathe([0, radius * top], [0.9 * depth] * 2, plan)
    level = dice.pick(0, -1)
    spoke = tube([(0, 0, 0), (radius * radii[level], depth * heights[level], 0)], radius * 0.012)
    shade += spoke.around(4)
    return shade + _bulb(min(0.24 * radius, 0.24 * depth)) if dice.chance(0.75) else shade


def _base(dice: Dice, radius: float, plan: np.ndarray) -> Mesh:
    rise = radius * dice.scale(0.07, 0.5)
    radii, heights = dice.pick(
        ([0, 1, 1, 0], [0, 0, 1, 1]),
        ([0, 1, 1, 0], [0, 0, 1, 1]),
        ([0, 1, 0.9, 0.55, 0], [0, 0, 0.6, 1.1, 1.3]),
        ([0, 1, 1, 0.35, 0.12, 0], [0, 0, 0.4, 1, 2, 2]),
        ([0, 1, 1, 0.65, 0.65, 0], [0, 0, 0.6, 0.6, 1.2, 1.2]),
    )
    return lathe(radius * np.array(radii), rise * np.array(heights), plan)


def _table_lamp(dice: Dice) -> Mesh:
    plan, radius = any_plan(dice), dice(0.2, 0.42)
    depth = dice(0.25, 0.5)
    height, girth = 1 - 0.9 * depth, radius * dice(0.3, 0.7)
    body = drum(dice(0.008, 0.022), (0, height), ROD)
    style = dice.weighted({"rod": 3, "urn": 4, "spindle": 3, "block": 2, "beads": 1, "frame": 1})
    if style == "urn":
        radii, heights = urn_profile(dice)
        body += lathe(girth * np.r_[0, radii, 0], 0.85 * height * np.r_[0, heights, 1])
    elif style == "spindle":
        body += spindle(dice, 0.55 * girth, 0.9 * height)
    elif style == "block":
        body += drum(0.7 * girth, (0, 0.82 * height), plan, taper=dice.pick(1, dice(0.2, 1.2)))
    elif style == "beads":
        beads = dice.count(1, 4)
        bead = 0.42 * height / beads
        body += join(ball(bead).moved(y=bead * (2 * step + 1)) for step in range(beads))
    elif style == "frame":
        bow = curve((girth * dice(0, 1), 0, 0), (2 * girth, height / 2, 0), (0, 0.9 * height, 0))
        body += tube(bow, dice(0.007, 0.018)).around(dice.count(2, 4))
    if style in ("rod", "spindle", "frame") or dice.chance(0.4):
        body += _base(dice, radius * dice(0.4, 0.8), plan)
    if dice.chance(0.2):
        head = _shade(dice, radius, plan).moved(y=height + 0.5 * radius)
        body += drum(0.012, (height, height + 0.5 * radius), ROD)
    else:
        head = _open_shade(dice, radius, depth, plan).moved(y=height)
    return (body + head).scaled(x=dice(0.55, 0.8) if dice.chance(0.12) else 1)


def _floor_lamp(dice: Dice) -> Mesh:
    plan, pole, radius = any_plan(dice, 0.8), dice(0.005, 0.013), dice(0.08, 0.19)
    style = dice.weighted({"shade": 6, "uplight": 2, "tripod": 1.5, "arc": 2, "tree": 1})
    head = _open_shade(dice, radius, dice(0.14, 0.32), plan).moved(y=1)
    if style == "tripod":
        strut = tube([(dice(0.12, 0.25), 0, 0), (0, dice.pick(0.97, dice(0.3, 0.9)), 0)], pole)
        return strut.around(3) + drum(pole, (0.3, 1), ROD) + head
    stand = _base(dice, dice(0.07, 0.13), plan)
    if style == "arc":
        reach, top = dice.scale(0.15, 1), dice(0.8, 1)
        path = curve((0, 0, 0), (0, 1.1, 0), (0.3 * reach, 1.3, 0), (reach, top, 0), count=14)
        bent = stand + tube(path, 0.8 * pole) + _shade(dice, 0.8 * radius).moved(reach, top)
        return _swivelled(dice, bent)
    stand += spindle(dice, 2.2 * pole, 1, ROD) if dice.chance(0.2) else drum(pole, (0, 1), ROD)
    if style == "uplight":
        return stand + _shade(dice, 0.8 * radius).scaled(y=-dice(0.5, 1)).moved(y=1)
    if style == "tree":
        spot = _shade(dice, 0.4 * radius).turned(Z, dice(30, 140)).moved(0.04)
        spot += tube([(0, 0, 0), (0.04, 0, 0)], pole)
        levels = np.linspace(1, dice(0.6, 0.85), dice.count(2, 5))
        return stand + join(spot.turned(Y, dice(0, 360)).moved(y=level) for level in levels)
    return stand + head


def _cord(dice: Dice, length: float) -> Mesh:
    """A cord that rises from the origin, usually to a ceiling rose."""
    cord = drum(dice.scale(0.004, 0.018), (0, length), ROD)
    if dice.chance(0.15):
        return cord
    return cord + _base(dice, dice(0.06, 0.16), any_plan(dice, 0.85)).scaled(y=-1).moved(y=length)


def _pendant(dice: Dice) -> Mesh:
    plan, radius, length = any_plan(dice, 0.82), dice.scale(0.1, 0.5), dice.scale(0.25, 2)
    style = dice.weighted({"shade": 7, "fabric": 1.5, "bowl": 1.5, "tiers": 0.7})
    if style == "bowl":
        angle, sag = np.linspace(0, np.pi / 2, 6), dice(0.25, 0.8) * radius
        head = lathe(radius * np.sin(angle), -radius - sag * np.cos(angle), plan)
        head += tube([(0, 0, 0), (radius, -radius, 0)], 0.006).around(dice.count(3, 4))
    elif style == "fabric":
        head = _open_shade(dice, radius, radius * dice(0.5, 1.5), plan).scaled(y=dice.pick(1, -1))
    elif style == "tiers":
        sizes = np.linspace(1, 0.35, dice.count(2, 4))[:: dice.pick(1, -1)]
        tier = lathe([0, radius * dice(0.4, 1), radius], [0, 0, -0.35 * radius], plan)
        head = join(tier.scaled(s, 1, s).moved(y=-0.3 * radius * i) for i, s in enumerate(sizes))
    else:
        head = _shade(dice, radius, plan) + drum(dice(0.015, 0.04), (0, dice(0.02, 0.12)), ROD)
    return head + _cord(dice, length)


def _pendant_group(dice: Dice) -> Mesh:
    count, length, half = dice.count(2, 5), dice(0.3, 1.2), dice(0.25, 0.6)
    if dice.chance(0.3):
        bar = cushion(across(dice(0.03, 0.15)), (-dice(0.03, 0.2), 0), across(half), dice(0, 1))
        wires = drum(0.004, (0, length), ROD).moved(z=0.7 * half).paired()
        return bar + wires + box(across(0.04), (length, length + 0.03), across(0.75 * half))
    shade, uneven = _shade(dice, half / count * dice(0.5, 0.95), outline(12)), dice.pick(0, 0.4)
    in_a_row = dice.chance(0.6)
    group = box(across(0.05), (0, 0.03), across(half)) if in_a_row else drum(0.6 * half, (0, 0.03))
    for step in range(count):
        drop = length * (1 + uneven * dice(-1, 1))
        light = shade.moved(y=-drop) + drum(0.004, (-drop, 0), ROD)
        if in_a_row:
            group += light.moved(z=0.9 * half * (2 * step / (count - 1) - 1))
        else:
            group += light.moved(0.5 * half).turned(Y, 360 * step / count)
    return group


def _branch(dice: Dice, reach: float, radius: float) -> Mesh:
    """A curved arm along +x from the origin, which ends in a candle or a small shade."""
    style = dice.pick("candle", "fabric", "up", "down")
    bow, rise = (1 if style == "down" else -1) * reach * dice(0.1, 0.9), reach * dice(-0.1, 0.4)
    path = curve((0, 0, 0), (0.4 * reach, bow * dice(-0.5, 1), 0), (reach, rise + bow, 0),
                 (reach, rise, 0))  # fmt: skip
    plan = outline(10)
    if style == "candle":
        light = drum(0.6 * radius, (0, 0.01), plan) + drum(0.17 * radius, (0, 1.6 * radius), ROD)
        light += _bulb(0.22 * radius).moved(y=1.6 * radius)
    elif style == "fabric":
        light = lathe([radius, radius * dice(0.45, 1)], [0.7 * radius, 2.2 * radius], plan)
        light += drum(0.16 * radius, (0, 1.5 * radius), ROD)
    else:
        light = _shade(dice, radius, plan).scaled(y=1 if style == "down" else -1)
    return tube(path, reach * dice(0.015, 0.04)) + light.moved(reach, rise)


def _chandelier(dice: Dice) -> Mesh:
    reach, height = dice(0.25, 0.45), dice(0.2, 0.55)
    arms = _branch(dice, reach, dice(0.05, 0.11)).around(dice.pick(3, 4, 4, 5, 6, 6, 8))
    column = spindle(dice, dice(0.025, 0.07), height + 0.08, outline(8)).moved(y=-0.08)
    ring = hoop(reach * dice(0.6, 1), 0.01) if dice.chance(0.25) else Mesh()
    return arms + column + ring + _cord(dice, dice.scale(0.05, 0.8)).moved(y=height)


def _sconce(dice: Dice) -> Mesh:
    plate = drum(dice(0.1, 0.2), (0, dice(0.02, 0.06)), any_plan(dice, 0.5)).turned(Z, -90)
    plate = plate.scaled(y=dice.pick(1, dice(1, 2.5)))
    reach = dice(0.22, 0.6)
    if dice.chance(0.25):
        body = _shade(dice, reach * 0.7, any_plan(dice, 0.5)).scaled(y=dice.pick(1, -1))
        body = body.moved(0.7 * reach, -body.vertices[:, 1].mean())
        return _swivelled(dice, plate + body + tube([(0, 0, 0), (0.7 * reach, 0, 0)], 0.02))
    branch = _branch(dice, reach, reach * dice(0.3, 0.65))
    if dice.chance(0.25):
        branch = branch.turned(Y, dice(40, 65)).paired()
    return _swivelled(dice, plate + branch)


def _street_lamp(dice: Dice) -> Mesh:
    girth = dice(0.008, 0.018)
    post = drum(girth, (0, 1), outline(8), dice(0.5, 1))
    post += spindle(dice, girth * dice(1.6, 3), dice(0.05, 0.3), outline(8))
    style = dice.pick("top", "branches", "mast")
    if style == "top":
        return post + _cage(dice, dice(0.04, 0.07), dice(0.1, 0.16)).moved(y=1)
    if style == "branches":
        arms = _branch(dice, dice(0.1, 0.2), dice(0.03, 0.06)).turned(Y, 90)
        return post + arms.around(dice.pick(1, 2, 2, 3, 4)).moved(y=0.95)
    reach, rise = dice(0.1, 0.35), dice(0, 0.12)
    arm = tube(curve((0, 0.97, 0), (0, 1 + rise, 0), (reach, 1 + rise, 0)), 0.6 * girth)
    arm += cushion((reach, reach + 0.11), (0.985 + rise, 1.012 + rise), across(0.022), 0.8)
    return _swivelled(dice, post + arm.around(dice.pick(1, 1, 2)))


def _cage(dice: Dice, radius: float, height: float) -> Mesh:
    """A glazed lantern with a pointed roof, standing on the origin."""
    radii = [0, dice(0.5, 1), 1, 1.2, 0.25, 0.1, 0]
    heights = [0, 0, 0.7, 0.7, dice(0.85, 1), 1.1, 1.15]
    plan = dice.pick(0.8 * SQUARE, outline(6), ROUND)
    return lathe(radius * np.array(radii), height * np.array(heights), plan) + _bulb(0.3 * radius)


def _arm_lamp(dice: Dice) -> Mesh:
    elbow = np.array([dice(-0.35, 0.1), dice(0.4, 0.7), 0])
    wrist = elbow + np.array([dice(0.25, 0.7), dice(-0.05, 0.4), 0])
    girth = dice(0.007, 0.018)
    if dice.chance(0.4):
        top = max(elbow[1], wrist[1]) + dice(0.05, 0.3)
        arm = tube(curve((0, 0, 0), elbow, (elbow[0], top, 0), wrist, count=12), girth)
    else:
        plan, tail = dice.pick(ROD, SQUARE), dice.pick(0, 0, 0.4) * (elbow - wrist)
        arm = tube([np.zeros(3), elbow], girth, plan) + tube([elbow + tail, wrist], girth, plan)
        if dice.chance(0.4):
            arm += arm.moved(*dice.pick((0.03, -0.025, 0), (0, 0, 0.035)))
        arm += drum(2.2 * girth, across(2 * girth), outline(8)).turned(X, 90).moved(*elbow)
    if dice.chance(0.25):
        length, half = dice(0.08, 0.35), dice(0.03, 0.2)
        head = cushion((0, length), (-dice(0.02, 0.07), 0.01), across(half), dice(0, 1))
        head = head.turned(Z, dice(-25, 20))
    else:
        head = _shade(dice, dice(0.08, 0.18)).turned(Z, dice(0, 60))
    base = _base(dice, dice(0.11, 0.22), any_plan(dice)).moved(dice.pick(0, 0.07))
    return _swivelled(dice, base + arm + head.moved(*wrist))


def _lantern(dice: Dice) -> Mesh:
    """A lamp that is nearly all shade."""
    plan, radius = any_plan(dice, 0.55), dice.scale(0.1, 0.5)
    if dice.chance(0.3):
        return _cage(dice, radius, 1) + _cord(dice, dice(0.1, 1)).moved(y=1.1)
    radii, heights = urn_profile(dice) if dice.chance(0.5) else (np.ones(2), np.arange(2))
    lift = dice(0.02, 0.2)
    body = lathe(radius * radii, lift + heights, plan) + _bulb(0.3 * radius).moved(y=lift)
    return body + drum(radius * radii[0] * dice(0.7, 1.1), (0, lift), plan)


def _swivelled(dice: Dice, mesh: Mesh) -> Mesh:
    """Collections of lamps disagree on which way an arm points, so some point any way."""
    return mesh.turned(Y, dice.weighted({0: 5, 180: 2, 90: 1, 270: 1, dice(0, 360): 1}))
