"""Ships and boats of length 1, the bow towards +x."""

import numpy as np

from skeletail.core.data.procedural.dice import Dice
from skeletail.core.data.procedural.hulls import any_hull, deckhouse
from skeletail.core.data.procedural.mesh import Mesh, X, Y, Z, join
from skeletail.core.data.procedural.sailing import sailing_boat, tall_ship
from skeletail.core.data.procedural.solids import (
    ROD,
    SQUARE,
    Span,
    across,
    box,
    cushion,
    drum,
    lathe,
    outline,
    sheet,
    slab,
    stack,
    tube,
)


def watercraft(dice: Dice) -> Mesh:
    kinds = {
        _yacht: 22, _speedboat: 15, _warship: 18, sailing_boat: 12, tall_ship: 5,
        _submarine: 8, _rowing_boat: 7, _cargo_ship: 7, _liner: 4, _catamaran: 2,
    }  # fmt: skip
    return dice.weighted(kinds)(dice)


def _tiers(
    dice: Dice, x: Span, y: float, half: float, count: int, storey: float, rake: float
) -> tuple[Mesh, float, float]:
    """Deckhouses, each smaller than the one below, and the x and y of the topmost roof."""
    plan, eaves = dice.pick(SQUARE, outline(16, dice(3, 7))), dice.chance(0.5)
    mesh, (back, front), shrink = Mesh(), x, dice(0.3, 0.7) / max(count, 2)
    for _ in range(count):
        middle = (back + front) / 2
        mesh += deckhouse((back, front), (y, y + storey), half, rake, plan)
        y += storey
        if eaves:
            mesh += deckhouse((back - storey, middle), (y - 0.1 * storey, y), half, 0, SQUARE)
        length = front - back
        back += length * shrink * dice(0.2, 0.9)
        front -= min(rake * storey, 0.3 * length) + length * shrink * dice(0, 0.7)
        half *= 1 - 0.5 * shrink
    return mesh, (back + front) / 2, y


def _mast(dice: Dice, x: float, y: float, height: float) -> Mesh:
    mast = drum(dice(0.003, 0.008), (0, height), ROD, taper=0.3)
    for _ in range(dice.count(1, 2)):
        mast += box(across(0.002), across(0.0015), across(height * dice(0.12, 0.3))).moved(
            y=height * dice(0.5, 0.85)
        )
    return mast.moved(x, y)


def _funnel(dice: Dice, radius: float, height: float) -> Mesh:
    funnel = drum(radius, (0, height), outline(10), dice(0.7, 1))
    return funnel.scaled(x=dice(1, 1.8)).turned(Z, dice(0, 12))


def _yacht(dice: Dice) -> Mesh:
    beam = dice(0.18, 0.34)
    hull = any_hull(
        dice, beam, beam * dice(0.35, 0.55), dice(0.75, 1), dice(1.3, 2.4), dice(0.1, 0.5)
    )
    span, storey = (dice(0.12, 0.35), dice(0.62, 0.8)), beam * dice(0.17, 0.32)
    count, rake = dice.count(1, 3), dice.scale(0.3, 3.5)
    half = 0.85 * hull.half_beam(0.55)
    house, x, y = _tiers(dice, span, hull.deck(0.4) - 0.005, half, count, storey, rake)
    boat = hull.decked((0.02, dice.pick(0.2, 0.3, 0.95)), dice(0.1, 0.4)) + house
    if dice.chance(0.6):
        boat += _mast(dice, x, y, dice(0.04, 0.18))
    if dice.chance(0.35):
        boat += _canopy(dice, (x - 0.1, x + 0.05), y, 0.65 * half, storey)
    if dice.chance(0.4):
        boat += box((-0.04, 0.01), (0.4 * hull.deck(0), 0.48 * hull.deck(0)), across(0.35 * beam))
    return boat + hull.railing(dice.count(0, 5), 0.025) if dice.chance(0.5) else boat


def _canopy(dice: Dice, x: Span, y: float, half: float, height: float) -> Mesh:
    posts = join(tube([(end + dice(0, 0.04), y, half), (end, y + height, half)], 0.004)
                 for end in x)  # fmt: skip
    return posts.paired() + box(x, (y + height, y + height + 0.007), across(1.1 * half))


def _speedboat(dice: Dice) -> Mesh:
    beam, sunk, screen = dice(0.24, 0.42), dice(0.4, 0.65), dice(0.48, 0.68)
    hull = any_hull(dice, beam, dice(0.09, 0.17), dice(0.8, 1), dice(1.3, 2.4), dice(-0.1, 0.35))
    deck, half = hull.deck(0.4), 0.8 * hull.half_beam(screen)
    boat = hull.decked((dice.pick(0.02, 0.15), dice.pick(screen, screen, 0.92)), sunk)
    angle, rise = np.linspace(-1.5, 1.5, 7), dice(0.03, 0.07)
    foot = stack(screen - 0.08 + 0.12 * np.cos(angle), deck, half * np.sin(angle))
    boat += sheet([foot, foot * (1, 1, 0.88) + (-rise, rise, 0)])
    floor = deck * (1 - sunk)
    seat = box((0, 0.08), (floor, floor + 0.04), (0.015, 0.8 * half))
    seat += box((-0.015, 0.005), (floor, deck + 0.025), (0.015, 0.8 * half))
    boat += join(seat.moved(x) for x in (screen - 0.2, 0.15)[: dice.count(1, 2)]).paired()
    if dice.chance(0.5):
        motor = cushion((-0.08, 0.01), (0.8 * deck, deck + 0.05), across(0.028), 0.6)
        motor += box((-0.05, -0.02), (-0.02, deck), across(0.006))
        boat += motor if dice.chance(0.6) else motor.moved(z=0.045).paired()
    if dice.chance(0.3):
        boat += _canopy(dice, (screen - 0.3, screen - 0.06), deck, half, dice(0.1, 0.18))
    return boat


def _warship(dice: Dice) -> Mesh:
    beam = dice(0.09, 0.18)
    hull = any_hull(dice, beam, beam * dice(0.4, 0.7), dice(0.2, 0.85), dice(2, 4), dice(0.1, 0.6))
    deck, storey = hull.deck(0.4), beam * dice(0.13, 0.22)
    if dice.chance(0.12):
        edge = [(0, 0.5), (0.25, 0.9), (0.65, 0.9), (1, 0.3), (1, -0.3), (0.6, -1), (0, -0.6)]
        runway = slab(np.array(edge) * (1, beam), across(0.004)).turned(X, 90).moved(y=1.3 * deck)
        island, x, y = _tiers(dice, (0.35, 0.5), 1.3 * deck, 0.018, 3, storey, 0.2)
        return hull.decked() + runway + (island + _mast(dice, x, y, 0.06)).moved(z=0.7 * beam)
    ship = hull.decked()
    ship += deckhouse((dice(0.2, 0.3), 0.68), (deck, deck + storey), 0.38 * beam, 0.3, SQUARE)
    for span, most in (((dice(0.5, 0.56), 0.67), 4), ((0.29, dice(0.36, 0.42)), 2)):
        tower, x, y = _tiers(
            dice, span, deck + storey, 0.3 * beam, dice.count(most // 2, most), storey, 0.3
        )
        ship += tower + _mast(dice, x, y, dice(0.04, 0.14))
    funnel = _funnel(dice, beam * dice(0.1, 0.18), storey * dice(2, 3.5))
    ship += join(funnel.moved(x, deck + storey) for x in (0.48, 0.42)[: dice.count(1, 2)])
    size = beam * dice(0.12, 0.22)
    turret = drum(size, (0, 0.8 * size), outline(8), 0.75)
    turret += tube([(0, size / 2, size / 4), (2.8 * size, 0.8 * size, size / 4)], size / 9).paired()
    for x in (0.73, 0.18, 0.81, 0.1)[: dice.count(1, 4)]:
        ship += turret.turned(Y, 0 if x > 0.5 else 180).moved(x, hull.deck(x))
    return ship


def _submarine(dice: Dice) -> Mesh:
    radius, tail, nose = dice(0.035, 0.075), dice(0.2, 0.4), dice(0.07, 0.2)
    t = np.r_[np.linspace(0, tail, 5), 1 - nose * np.cos(np.linspace(0, np.pi / 2, 5))]
    fore, aft = np.clip((t - 1 + nose) / nose, 0, 1), np.clip(1 - t / tail, 0, 1)
    boat = lathe(radius * np.sqrt(1 - fore**2) * (1 - aft**1.8), t).turned(Z, -90)
    x, length, top = dice(0.5, 0.72), dice(0.04, 0.08), radius + dice(0.04, 0.075)
    boat += drum(1, (0, top), outline(12), dice(0.8, 1)).scaled(length, 1, 0.3 * radius).moved(x)
    boat += drum(0.002, (top, top + dice(0.01, 0.05)), ROD).moved(x)
    span = radius * dice(1, 1.6)
    fin = slab([(0.03, 0), (0.12, 0), (0.075, span), (0.035, span)], across(0.002))
    boat += join(fin.turned(X, angle) for angle in (0, 90, 180, 270))
    level = dice.pick(0.3 * radius, 0.75 * top)
    return boat + box((x, x + 0.03), (level, level + 0.004), across(1.3 * radius))


def _rowing_boat(dice: Dice) -> Mesh:
    beam = dice(0.14, 0.42)
    stern = dice(0.5, 0.85) if beam > 0.25 else 0.02
    hull = any_hull(dice, beam, beam * dice(0.33, 0.5), stern, dice(1.8, 3), dice(0.1, 0.6))
    boat = hull.shell() + tube(hull.ribs[:, -1], 0.007, SQUARE).paired()
    boat += hull.shell().scaled(0.97, 0.92, 0.92).moved(0.015, 0.08 * hull.deck(0.4))
    level = 0.75 * hull.deck(0.4)
    for x in np.linspace(0.22, 0.68, dice.count(2, 4)):
        boat += box((x - 0.03, x + 0.03), (level, level + 0.01), across(0.88 * hull.half_beam(x)))
    if dice.chance(0.25):
        oar = tube([(0.55, 1.6 * level, 0.05), (0.35, 0.6 * level, 0.42)], [0.005, 0.012])
        boat += oar.paired()
    return boat


def _cargo_ship(dice: Dice) -> Mesh:
    beam = dice(0.12, 0.2)
    hull = any_hull(dice, beam, beam * dice(0.4, 0.65), dice(0.6, 0.95), dice(4, 6), dice(0, 0.3))
    deck, half = hull.deck(0.4), 0.42 * beam
    house, x, y = _tiers(dice, (0.06, dice(0.15, 0.22)), deck, half, dice.count(2, 4), 0.024, 0)
    ship = hull.decked() + house + _mast(dice, x, y, 0.05) + _mast(dice, 0.94, deck, 0.07)
    ship += _funnel(dice, 0.014, y - deck + 0.015).moved(0.07, deck)
    bays, stacked, cranes = dice.count(3, 9), dice.chance(0.5), dice.chance(0.3)
    pitch = 0.6 / bays
    for start in 0.24 + pitch * np.arange(bays):
        rise = 0.014 * dice.count(1, 4) if stacked else 0.008
        ship += box((start, start + 0.88 * pitch), (deck, deck + rise), across(half))
        if cranes:
            ship += tube(
                stack([start, start, start + pitch], deck + np.r_[0, 0.06, 0.09], 0), 0.004
            )
    return ship


def _liner(dice: Dice) -> Mesh:
    beam = dice(0.11, 0.19)
    hull = any_hull(dice, beam, beam * dice(0.45, 0.7), dice(0.4, 0.9), dice(3, 5), dice(0, 0.2))
    span, count = (dice(0.05, 0.18), dice(0.75, 0.86)), dice.count(2, 5)
    house, x, y = _tiers(dice, span, hull.deck(0.4), 0.46 * beam, count, 0.018, dice(0, 1.5))
    funnel = _funnel(dice, 0.018, dice(0.03, 0.06))
    funnels = join(funnel.moved(x - 0.12 + 0.1 * i, y - 0.01) for i in range(dice.count(1, 3)))
    return hull.decked() + house + funnels + _mast(dice, 0.88, hull.deck(0.88), 0.1)


def _catamaran(dice: Dice) -> Mesh:
    hull, half = any_hull(dice, 0.11, dice(0.07, 0.11), 0.7, 2, 0.1), dice(0.12, 0.22)
    deck = hull.deck(0.4)
    house, x, y = _tiers(dice, (0.2, 0.7), deck, half, dice.count(1, 2), 0.06, dice(0.5, 2.5))
    bridge = box((0.05, 0.75), (deck - 0.015, deck), across(half))
    return hull.decked().moved(z=half).paired() + bridge + house + _mast(dice, x, y, dice(0.05, 1))
