"""Hollow things: bins, mugs, bottles, bowls, vases, pots and boxes."""

import numpy as np
from numpy.typing import ArrayLike

from skeletail.core.data.procedural.dice import Dice
from skeletail.core.data.procedural.fittings import any_plan, urn_profile, wheel
from skeletail.core.data.procedural.mesh import Mesh, Y, Z
from skeletail.core.data.procedural.solids import (
    ROUND,
    SQUARE,
    across,
    ball,
    box,
    curve,
    cushion,
    drum,
    lathe,
    outline,
    tube,
)


def container(dice: Dice) -> Mesh:
    kinds = {_bin: 2, _wheeled_bin: 1.5, _mug: 1.5, _bottle: 2, _bowl: 1, _vase: 1.5, _pan: 1,
             _carton: 2}  # fmt: skip
    return dice.weighted(kinds)(dice)


def vessel(radii: ArrayLike, heights: ArrayLike, wall: float, plan: np.ndarray = ROUND) -> Mesh:
    """An open vessel with this outer profile, a bottom, and an inner wall."""
    radii, heights = np.asarray(radii), np.asarray(heights)
    inner_radii = np.maximum(radii - wall, radii / 2)[::-1]
    inner_heights = np.maximum(heights, heights[0] + wall)[::-1]
    return lathe(
        np.r_[0, radii, inner_radii, 0],
        np.r_[heights[0], heights, inner_heights, inner_heights[-1]],
        plan,
    )


def _handle(dice: Dice, radius: float, low: float, high: float) -> Mesh:
    out = radius + (high - low) * dice(0.6, 0.9)
    path = curve((radius, low, 0), (out, low, 0), (out, high + 0.1, 0), (radius, high, 0))
    return tube(path, dice(0.025, 0.05))


def _bin(dice: Dice) -> Mesh:
    plan, radius = any_plan(dice, 0.5), dice(0.22, 0.5)
    radii, heights = [radius * dice(0.65, 1), radius, 1.06 * radius], [0, 0.95, 1]
    if dice.chance(0.55):
        mesh = vessel(radii, heights, 0.015, plan)
    else:
        dome = dice.scale(0.02, 0.3)
        mesh = lathe([0, *radii, 0.7 * radius, 0], [0, *heights, 1 + 0.75 * dome, 1 + dome], plan)
    return mesh.scaled(x=1 if plan is ROUND else dice(0.6, 1))


def _wheeled_bin(dice: Dice) -> Mesh:
    radius, taper, tyre = dice(0.24, 0.34), dice(0.7, 0.88), dice(0.08, 0.13)
    radii = radius * np.array([0, taper, 1, 1.08, 1.08, 0.85, 0])
    heights = [0, 0, 0.9, 0.9, 0.96, dice(0.98, 1.04), dice(1, 1.05)]
    mesh = lathe(radii, heights, outline(24, dice(4, 10))).scaled(z=dice(0.8, 1))
    mesh += wheel(tyre, 0.05).moved(-taper * radius, tyre, 0.9 * radius).paired()
    grip = [(-radius, 0.93, 0.6 * radius), (-1.3 * radius, 0.96, 0.6 * radius)]
    return mesh + tube([*grip, (-1.3 * radius, 0.96, 0)], 0.015).paired()


def _mug(dice: Dice) -> Mesh:
    radius = dice(0.33, 0.6)
    foot, belly = radius * dice.pick(1, dice(0.55, 1)), radius * dice(0.95, 1.1)
    radii, heights = curve((foot, 0), (belly, 0.2), (radius, 1), count=5).T
    mug = vessel(radii, heights, dice(0.025, 0.05))
    if dice.chance(0.8):
        mug += _handle(dice, radii[2] - 0.02, dice(0.2, 0.35), dice(0.75, 0.85))
    return mug.turned(Y, dice.pick(0, 180))


def _bottle(dice: Dice) -> Mesh:
    radius, shoulder = dice.scale(0.11, 0.33), dice(0.45, 0.8)
    neck, throat = dice(0.04, max(0.06, 0.6 * radius)), dice(shoulder + 0.08, 0.93)
    middle = (shoulder + throat) / 2
    radii, heights = curve((radius, shoulder), (radius, middle), (neck, middle), (neck, throat)).T
    cap = neck * dice(1, 1.25)
    bottle = lathe(
        np.r_[0, 0.9 * radius, radius, radius * dice.pick(1, 1, 0.88), radii, neck, cap, cap, 0],
        np.r_[0, 0, 0.02, shoulder / 2, heights, 0.94, 0.94, 1, 1],
        any_plan(dice, 0.85),
    )
    return bottle.scaled(x=dice(0.5, 0.8) if dice.chance(0.15) else 1)


def _bowl(dice: Dice) -> Mesh:
    radii, heights = curve((dice(0.25, 0.6), 0), (dice(0.7, 1.1), dice(0, 0.4)), (1, 1)).T
    bowl = vessel(radii, dice(0.2, 1) * heights, dice(0.02, 0.06), any_plan(dice, 0.85))
    return bowl.scaled(z=dice(1.2, 2.2) if dice.chance(0.2) else 1)


def _vase(dice: Dice) -> Mesh:
    (radii, heights), radius = urn_profile(dice), dice(0.18, 0.55)
    vase = vessel(radius * radii, heights, 0.015, any_plan(dice, 0.88))
    if dice.chance(0.25):
        ear = _handle(dice, radius * radii[6:10].min(), 0.55, 0.85)
        vase += ear.turned(Y, 90).paired() if dice.chance(0.5) else ear.turned(Y, 180)
    return vase


def _pan(dice: Dice) -> Mesh:
    depth = dice(0.3, 1.5)
    pan = vessel([dice(0.75, 0.95), 1, 1], [0, 0.2, depth], 0.03)
    if dice.chance(0.5):
        pan += lathe([1, 0.6, 0], [depth, depth + 0.15, depth + 0.2])
        pan += ball(0.12, 8).moved(y=depth + 0.28)
    if depth < 0.9:
        return pan + tube([(-1, 0.85 * depth, 0), (-dice(2, 2.7), depth + 0.2, 0)], 0.08)
    return pan + box(across(0.3), (0.8 * depth, 0.86 * depth), (1, 1.3)).paired()


def _carton(dice: Dice) -> Mesh:
    x, z = dice.scale(0.2, 0.9), dice.scale(0.35, 1.3)
    if dice.chance(0.5):
        return cushion(across(x), (0, 1), across(z), dice.pick(0, dice(0.1, 0.4)))
    carton = vessel([dice.pick(1, 0.88), 1], [0, 1], 0.03, SQUARE).scaled(x, 1, z)
    if dice.chance(0.4):
        lid = drum(1, (0, 0.02), SQUARE).scaled(x, 1, z).moved(x)
        carton += lid.turned(Z, dice(0, 130)).moved(-x, 1)
    return carton
