"""Tables and desks, in metres, with the long side along z."""

from skeletail.core.data.procedural.cabinets import carcass
from skeletail.core.data.procedural.dice import Dice
from skeletail.core.data.procedural.fittings import leg, pedestal
from skeletail.core.data.procedural.mesh import Mesh, join
from skeletail.core.data.procedural.solids import (
    ROD,
    SQUARE,
    across,
    box,
    drum,
    outline,
    tube,
)


def table(dice: Dice) -> Mesh:
    return dice.weighted({_oblong_table: 6.5, _round_table: 2, _desk: 1.8})(dice)


def _oblong_table(dice: Dice) -> Mesh:
    x, z, height = dice.weighted(
        {
            (dice(0.36, 0.55), dice(0.55, 1.2), dice(0.7, 0.78)): 4,  # dining
            (dice(0.25, 0.42), dice(0.42, 0.72), dice(0.28, 0.5)): 4,  # coffee
            (dice(0.16, 0.26), dice(0.4, 0.8), dice(0.7, 0.9)): 1.3,  # console
            (side := dice(0.2, 0.45), side, dice(0.42, 0.78)): 2,  # square
        }
    )
    under = height - dice.scale(0.012, 0.08)
    plan = SQUARE if dice.chance(0.82) else outline(24, dice(3, 8))
    top = drum(1, (under, height), plan).scaled(x, 1, z)
    inset = dice.pick(0, dice(0.02, 0.1)) if plan is SQUARE else 0.25 * x
    bar = dice.scale(0.012, 0.045)
    x, z = x - inset - bar, z - inset * dice(1, 2) - bar
    supports = dice.weighted({_four_legs: 6.5, _end_frames: 3, _block: 0.6})(dice, x, z, under, bar)
    return top + supports


def _four_legs(dice: Dice, x: float, z: float, height: float, bar: float) -> Mesh:
    splay = dice(0.02, 0.1) if dice.chance(0.15) else 0
    mesh = leg(dice, bar, height, splay).moved(x, 0, z).cornered()
    if dice.chance(0.55):
        mesh += _rails(x, z, height, dice(0.04, 0.13), 0.01)
    level = height * dice(0.15, 0.55)
    if dice.chance(0.25):
        mesh += box(across(x), (level, level + 0.02), across(z))
    elif dice.chance(0.2):
        mesh += _rails(x, z, dice.pick(level, 1.5 * bar), 1.5 * bar, 0.7 * bar)
    return mesh


def _rails(x: float, z: float, top: float, depth: float, half: float) -> Mesh:
    y = (top - depth, top)
    return (box((0, x), y, (z - half, z + half)) + box((x - half, x + half), y, (0, z))).cornered()


def _end_frames(dice: Dice, x: float, z: float, height: float, bar: float) -> Mesh:
    style, plan = dice.pick("panel", "panel", "loop", "cross", "trestle"), dice.pick(SQUARE, ROD)
    foot = box(across(x), (0, 2 * bar), across(bar))
    if style == "panel":
        end = box(across(x), (0, height), across(bar))
    elif style == "cross":
        end = join(tube([(-way, 0, 0), (way, height, 0)], bar, plan) for way in (x, -x))
    elif style == "loop":
        end = foot + join(drum(bar, (0, height), SQUARE).moved(way) for way in (x, -x))
    else:
        end = foot + foot.moved(y=height - 2 * bar)
        end += box(across(dice(0.1, 0.5) * x), (0, height), across(bar))
    mesh = end.moved(z=z).paired()
    if dice.chance(0.55):
        level = height * (0.5 if style == "cross" else dice(0.1, 0.6))
        half = x if style == "panel" else bar
        mesh += box(across(half), (level, level + 0.03), across(z))
    return mesh


def _block(dice: Dice, x: float, z: float, height: float, bar: float) -> Mesh:
    share = dice(0.2, 0.8)
    column = box(across(share * x), (0, height), across(share * z))
    return column + box(across(0.8 * x), (0, bar), across(0.8 * z))


def _round_table(dice: Dice) -> Mesh:
    radius, height = dice(0.22, 0.7), dice(0.38, 0.8)
    under = height - dice.scale(0.012, 0.06)
    mesh = drum(radius, (under, height), outline(24) if dice.chance(0.85) else 0.9 * SQUARE)
    if dice.chance(0.55):
        mesh += pedestal(dice, radius * dice(0.45, 0.8), dice.scale(0.022, 0.1), under)
    else:
        foot = leg(dice, dice(0.012, 0.03), under, dice(0, 0.08))
        mesh += foot.moved(0.52 * radius, 0, 0.52 * radius).cornered()
        if dice.chance(0.35):
            mesh += drum(0.78 * radius, (0, 0.02)).moved(y=under * dice.pick(0.3, 0.93))
    return mesh.scaled(z=dice(1.2, 1.9) if dice.chance(0.2) else 1)


def _desk(dice: Dice) -> Mesh:
    x, z, under = dice(0.27, 0.42), dice(0.55, 1), dice(0.69, 0.75)
    top = (under, under + dice(0.02, 0.05))
    mesh = box(across(x + 0.02), top, across(z + 0.02))
    drawers = carcass(dice, across(x), (dice(0, 0.3), under), (z - dice(0.32, 0.48), z), True)
    end = box(across(x), (0, under), (z - 0.025, z))
    mesh += end.paired() + dice.pick(drawers, drawers.paired(), Mesh())
    if dice.chance(0.6):
        mesh += box((-x, 0.02 - x), (dice(0, 0.45), under), across(z))
    if dice.chance(0.15):
        mesh += carcass(dice, (-x, 0.25 - x), (top[1], top[1] + dice(0.2, 0.7)), across(z))
    elif dice.chance(0.2):
        reach = x + dice(0.5, 1)
        mesh += box((x, reach), top, (-z, 0.55 - z))
        mesh += box((reach - 0.025, reach), (0, under), (-z, 0.55 - z))
    return mesh.scaled(z=dice.pick(1, -1))
