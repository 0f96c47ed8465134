"""Chairs, in metres: the sitter faces +x."""

import numpy as np

from skeletail.core.data.procedural.dice import Dice
from skeletail.core.data.procedural.fittings import caster_base, leg, pedestal
from skeletail.core.data.procedural.mesh import Mesh, Z, join
from skeletail.core.data.procedural.sofas import upholstered
from skeletail.core.data.procedural.solids import (
    ROD,
    SQUARE,
    across,
    box,
    curve,
    cushion,
    drum,
    loft,
    outline,
    stack,
    tube,
)


def chair(dice: Dice) -> Mesh:
    kinds = {
        _framed_chair: 10,
        _office_chair: 3.5,
        _armchair: 3.5,
        _shell_chair: 2,
        _tub_chair: 1.5,
    }
    return dice.weighted(kinds)(dice)


def _armchair(dice: Dice) -> Mesh:
    return upholstered(dice, dice(0.24, 0.36), seats=1, back=dice(0.68, 1.1))


def _seat(dice: Dice, depth: float, half: float, level: float, thickness: float) -> Mesh:
    y = (level - thickness, level)
    if dice.chance(0.6):
        return cushion(across(depth), y, across(half), dice(0, 1))
    return drum(1.05, y, outline(16, dice(2, 5))).scaled(depth, 1, half)


def _panel(dice: Dice, y: tuple[float, float], half: float, thickness: float, bow: float) -> Mesh:
    """A back rest whose edges stand on x = 0 and whose middle is `bow` behind."""
    u = np.linspace(-1, 1, 7)
    u, face = np.r_[u, u[::-1]], np.repeat([0.5, -0.5], 7) * thickness
    v = np.array([0, 0.35, 0.7, 1])[:, None]
    width = half * np.interp(v, [0, 0.5, 1], [dice(0.85, 1), 1, dice(0.8, 1.05)])
    top = y[1] - dice.pick(0, dice(0, 0.25)) * (y[1] - y[0]) * u**2
    rings = stack(face - bow * (1 - u**2), y[0] + v * (top - y[0]), width * u)
    edges = [loft(np.stack([ring[:7], ring[:6:-1]]), capped=False) for ring in rings[[0, -1]]]
    return loft(rings, capped=False) + join(edges)


def _back(dice: Dice, half: float, height: float, bar: float, plan: np.ndarray) -> Mesh:
    """An upright back that stands on the origin."""
    bow, low = dice.pick(0, dice(0.01, 0.06)), dice(0.05, 0.3) * height
    style = dice.weighted({"solid": 4, "pad": 3, "spindles": 3, "ladder": 2, "cross": 0.7})
    if style == "solid":
        return _panel(dice, (-0.03, height), half + bar, dice(0.02, 0.09), bow)
    back = tube([(0, 0, half), (0, 0.95 * height, half)], bar, plan).paired()
    if style == "pad":
        return back + _panel(dice, (dice(0.2, 0.65) * height, height), half, dice(0.015, 0.05), bow)
    rail = _panel(dice, (-dice(0.035, 0.09), 0), half, 1.4 * bar, bow)
    levels = np.linspace(height, low + 0.05, dice.count(3, 5) if style == "ladder" else 2)
    back += join(rail.moved(y=level) for level in levels)
    if style == "spindles":
        count = dice.count(1, 7)
        width = dice(0.15, 0.55) * half / count
        for u in np.linspace(-1, 1, count + 2)[1:-1]:
            slat = box(across(0.007), (low, height - 0.03), across(width))
            back += slat.moved(-bow * (1 - u**2), 0, half * u)
    elif style == "cross":
        back += tube([(0, low, -half), (0, height - 0.05, half)], 0.7 * bar, SQUARE).paired()
    return back


def _arms(dice: Dice, depth: float, half: float, level: float, bar: float) -> Mesh:
    top, front, z = level + dice(0.17, 0.25), depth * dice(0.4, 0.95), half + bar
    back, style = -depth - 0.04, dice.pick("bent", "post", "panel")
    if style == "bent":
        corner = (front + 0.05, top, z)
        return tube(curve((back, top, z), corner, corner, (front, level - 0.03, z)), bar).paired()
    rest = box((back, front + 0.03), (top, top + 0.025), (z - 0.025, z + 0.03))
    start = back if style == "panel" else front - 2 * bar
    return (rest + box((start, front), (level - 0.04, top), (z - bar, z + bar))).paired()


def _underframe(dice: Dice, depth: float, half: float, level: float, bar: float) -> Mesh:
    style = dice.weighted({"legs": 12, "sled": 1.5, "cantilever": 1.5, "crossed": 1, "sides": 1})
    x, z = depth - bar, half - bar
    if style == "legs":
        splay = dice.pick(0, 0, dice(0.01, 0.07))
        frame = leg(dice, bar, level, splay).moved(x, 0, z).cornered()
        if dice.chance(0.5):
            apron = (level - dice(0.03, 0.07), level)
            frame += (box((0, x), apron, (z - 0.01, z + 0.01))).cornered()
            frame += (box((x - 0.01, x + 0.01), apron, (0, z))).cornered()
        if dice.chance(0.4):
            y = level * dice(0.25, 0.55)
            x, z = x + splay * (1 - y / level), z + splay * (1 - y / level)
            frame += tube([(-x, y, z), (x, y, z)], 0.6 * bar, SQUARE).paired()
            for place in dice.pick((0,), (x, -x), (x,)):
                frame += tube([(place, y, -z), (place, y, z)], 0.6 * bar, SQUARE)
        return frame
    if style == "sides":
        return box(across(depth), (0, level), (z - bar, half)).paired()
    if style == "crossed":
        return tube([(-x, 0, z), (x, level, z)], 0.8 * bar).cornered()
    corners = [(x, level), (x, 0.03), (x - 0.03, 0), (-x - 0.03, 0)]
    path = [(*corner, z) for corner in corners]
    path.append((-x, level, z) if style == "sled" else (-x - 0.03, 0, 0))
    return join(tube(path[i : i + 2], 0.012) for i in range(4)).paired()


def _framed_chair(dice: Dice) -> Mesh:
    depth, half = dice(0.19, 0.28), dice(0.19, 0.3)
    level = dice.weighted({dice(0.4, 0.48): 8, dice(0.28, 0.4): 1.5, dice(0.6, 0.78): 1})
    bar, thickness = dice(0.01, 0.026), dice.scale(0.02, 0.11)
    back = _back(dice, half - bar, dice(0.3, 0.65), bar, dice.pick(ROD, SQUARE, SQUARE))
    mesh = _seat(dice, depth, half, level, thickness)
    mesh += back.turned(Z, dice(0, 18)).moved(bar - depth, level - thickness / 2)
    mesh += _underframe(dice, depth, half, level - thickness, bar)
    return mesh + _arms(dice, depth, half, level, bar) if dice.chance(0.35) else mesh


def _office_chair(dice: Dice) -> Mesh:
    depth, half, level = dice(0.22, 0.27), dice(0.22, 0.28), dice(0.42, 0.55)
    gap, height, thickness = dice.pick(0, dice(0.05, 0.18)), dice(0.42, 0.78), dice(0.04, 0.11)
    back = _panel(dice, (gap, height), half * dice(0.85, 1), 0.8 * thickness, dice(0.01, 0.07))
    back += box((-0.07, -0.04), (-thickness, gap + 0.15), across(0.035))
    if dice.chance(0.2):
        back += cushion((-0.05, 0.02), (height - 0.01, height + 0.15), across(0.14), 0.8)
    mesh = _seat(dice, depth, half, level, thickness)
    mesh += back.turned(Z, dice(3, 16)).moved(-depth, level)
    mesh += box((-depth - 0.05, 0.1), (level - thickness - 0.04, level - thickness), across(0.07))
    mesh += caster_base(dice, dice(0.27, 0.35), level - thickness)
    return mesh + _arms(dice, depth, half, level, 0.014) if dice.chance(0.75) else mesh


def _shell_chair(dice: Dice) -> Mesh:
    """Seat and back in one bent sheet; laid far back it is a lounger."""
    level, half, lounging = dice(0.33, 0.5), dice(0.21, 0.32), dice.chance(0.2)
    front, lean = (dice(0.5, 1), dice(0.25, 0.5)) if lounging else (0.24, dice(0.04, 0.18))
    corner, top = (-0.26, level - 0.04), (-0.24 - lean, level + dice(0.32, 0.6))
    spine = curve((front, level - 0.02), (0, level + 0.04), corner, corner, corner, top, count=12)
    tangent = np.gradient(spine, axis=0)
    normal = tangent[:, ::-1] * (1, -1) / np.linalg.norm(tangent, axis=1, keepdims=True)
    section = outline(12, 4)
    lift = dice(0, 0.1) * section[:, 0] ** 2 + dice.scale(0.006, 0.04) * section[:, 1]
    profile = spine[:, None] + normal[:, None] * lift[:, None]
    width = half * np.interp(np.arange(12), [0, 2, 9, 11], [0.9, 1, dice(0.8, 1), dice(0.6, 1)])
    shell = loft(stack(profile[..., 0], profile[..., 1], width[:, None] * section[:, 0]))
    if not lounging and dice.chance(0.4):
        return shell + pedestal(dice, dice(0.2, 0.3), 0.028, level)
    frame = _underframe(dice, (front + 0.14) / 2, 0.8 * half, level, 0.012)
    return shell + frame.moved((front - 0.22) / 2)


def _tub_chair(dice: Dice) -> Mesh:
    """Back and arms in one wall that wraps round the seat."""
    radius, level, wall = dice(0.28, 0.4), dice(0.38, 0.46), dice(0.02, 0.07)
    bottom, arm, top = dice.pick(0.02, dice(0.1, 0.33)), level + dice(0.1, 0.25), dice(0.7, 0.95)
    plan = outline(24, dice(2, 4))
    wrap = plan[3:22, :, None]
    crest = arm + (top - arm) * np.clip(-wrap[:, 0], 0, 1)
    up = np.array([0, 0, 0.95, 1, 0.95])
    reach = radius + wall * np.array([-1, 1, 1, 0, -1]) + dice(0, 0.06) * up
    mesh = loft(stack(reach * wrap[:, 0], bottom + (crest - bottom) * up, reach * wrap[:, 1]))
    mesh += drum(radius - wall / 2, (bottom, level), plan)
    if bottom < 0.05:
        return mesh
    if dice.chance(0.3):
        return mesh + pedestal(dice, 0.8 * radius, 0.035, bottom)
    foot = leg(dice, 0.02, bottom, dice(0, 0.05))
    return mesh + foot.moved(0.65 * radius, 0, 0.65 * radius).cornered()
