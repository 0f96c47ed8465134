"""Airplanes of length 1, the nose towards +x."""

import numpy as np

from skeletail.core.data.procedural.dice import Dice
from skeletail.core.data.procedural.fittings import wheel
from skeletail.core.data.procedural.mesh import Mesh, X, Z, join
from skeletail.core.data.procedural.solids import (
    ROD,
    across,
    ball,
    box,
    drum,
    lathe,
    loft,
    outline,
    stack,
)

# Distance behind the leading edge and thickness, as shares of the chord.
_AEROFOIL = np.array([[0, 0], [0.1, 0.04], [0.4, 0.05], [1, 0], [0.4, -0.03], [0.1, -0.025]])


def airplane(dice: Dice) -> Mesh:
    return dice.weighted({_airliner: 5.5, _fighter: 2.5, _propeller_plane: 2})(dice)


def _fuselage(radius: float, nose: float, tail: float, bluntness: float, upsweep: float) -> Mesh:
    x = np.r_[np.linspace(0, tail, 5), 1 - nose * np.array([1, 0.65, 0.35, 0.12, 0])][:, None]
    fore, aft = np.clip((x - 1 + nose) / nose, 0, 1), np.clip(1 - x / tail, 0, 1)
    girth = radius * (1 - fore**2) ** (1 - bluntness / 2) * (1 - 0.82 * aft**1.6)
    centre, plan = radius * (upsweep * aft**1.6 - 0.25 * fore**2), outline(12)
    return loft(stack(x, centre + girth * plan[:, 0], girth * plan[:, 1]))


def _wing(chord: float, span: float, taper: float, sweep: float, crank: float = 1) -> Mesh:
    """One wing along +z, the root's leading edge on the origin, swept back by `sweep` degrees."""
    out = np.array([0, 0.35, 1])[:, None]
    chords = chord * (1 + (taper - 1) * out) * np.array([1, crank, 1])[:, None]
    edge = -span * out * np.tan(np.radians(sweep))
    thickness = np.minimum(chords, 0.18) * _AEROFOIL[:, 1]
    return loft(stack(edge - chords * _AEROFOIL[:, 0], thickness, span * out))


def _engine(radius: float, length: float) -> Mesh:
    radii, along = [0, 0.5, 0.95, 1, 0.85, 0.75, 0], [-1, -0.9, -0.5, -0.2, 0, -0.15, -0.15]
    return lathe(radius * np.array(radii), length * np.array(along), outline(10)).turned(Z, -90)


def _gear(places: list[tuple[float, float]], drop: float, radius: float) -> Mesh:
    strut = drum(0.003, (-drop, 0), ROD) + wheel(radius, radius).moved(y=-drop)
    return join(strut.moved(x, 0, z) for x, z in places)


def _airliner(dice: Dice) -> Mesh:
    radius, span, sweep = dice(0.04, 0.062), dice(0.4, 0.54), dice(22, 38)
    root, dihedral, level = dice(0.58, 0.68), dice(2, 7), dice.weighted({-0.5: 6, 0.7: 1}) * radius
    slope = np.tan(np.radians(sweep))
    wing = _wing(dice(0.17, 0.25), span, dice(0.15, 0.28), sweep, dice(0.75, 0.95))
    if dice.chance(0.35):
        wing += _wing(0.035, 0.035, 0.4, 45).turned(X, -75).moved(-span * slope, 0, span)
    engine, side = _engine(radius * dice(0.4, 0.58), dice(0.08, 0.12)), Mesh()
    stations = dice.weighted({(0.33,): 5, (0.36, 0.62): 2.5, (): 2})
    for share in stations:
        pod = engine.moved(0.06, -0.6 * radius) + box((-0.04, 0.03), (-0.02, 0), across(0.002))
        wing += pod.moved(-share * span * slope, 0, share * span)
    if not stations:
        side += engine.moved(0.29, 0.4 * radius, 1.4 * radius)
    side += wing.turned(X, -dihedral).moved(root, level)
    height, rake = dice(0.14, 0.2), dice(35, 48)
    fin = _wing(0.16, height, dice(0.3, 0.6), rake).turned(X, -90).moved(0.19, 0.5 * radius)
    tailplane = _wing(dice(0.08, 0.11), dice(0.14, 0.2), 0.35, sweep + 5)
    if stations:
        side += tailplane.turned(X, -dihedral).moved(0.13, 0.5 * radius)
    else:
        side += tailplane.moved(0.19 - height * np.tan(np.radians(rake)), 0.5 * radius + height)
    plane = _fuselage(radius, dice(0.1, 0.16), dice(0.25, 0.35), 0.8, 0.6) + fin + side.paired()
    if dice.chance(0.35):
        plane += _gear([(0.88, 0), (0.47, 0.07), (0.47, -0.07)], radius + 0.03, 0.011)
    return plane


def _fighter(dice: Dice) -> Mesh:
    radius, span, root = dice(0.04, 0.06), dice(0.26, 0.4), dice(0.52, 0.68)
    delta = dice.chance(0.35)
    chord, taper = (root - 0.06, dice(0.05, 0.15)) if delta else (dice(0.28, 0.4), dice(0.2, 0.35))
    sweep = np.degrees(np.arctan(chord * (1 - taper) * dice(0.8, 1.15) / span))
    side = _wing(chord, span, taper, sweep).moved(root)
    if not delta:
        side += _wing(0.18, dice(0.16, 0.22), 0.3, 42).moved(0.2)
    elif dice.chance(0.5):
        side += _wing(0.11, 0.14, 0.25, 45).moved(root + 0.12, 0.01)
    side += _engine(radius * dice(0.6, 0.85), dice(0.55, 0.65)).moved(0.62, -0.01, 0.8 * radius)
    for share in (0.5, 0.75, 1)[: dice.count(0, 3)]:
        x = root + 0.04 - share * span * np.tan(np.radians(sweep))
        side += _engine(0.008, 0.17).moved(x, -0.018, share * span)
    fin = _wing(dice(0.18, 0.26), dice(0.14, 0.21), 0.3, dice(38, 52)).moved(0.27)
    plane = _fuselage(radius, dice(0.28, 0.4), 0.1, 0, 0)
    plane += ball(1, 8).scaled(0.1, 0.035, 0.026).moved(dice(0.68, 0.76), 0.75 * radius)
    if dice.chance(0.5):
        side += fin.turned(X, -dice(65, 90)).moved(z=radius)
    else:
        plane += fin.turned(X, -90).moved(y=0.5 * radius)
    return plane + side.paired()


def _propeller_plane(dice: Dice) -> Mesh:
    radius, span, root = dice(0.055, 0.085), dice(0.55, 0.8), dice(0.7, 0.8)
    wing = _wing(dice(0.17, 0.24), span, dice(0.4, 1), dice(0, 7)).turned(X, -dice(0, 6))
    blade = box(across(0.003), (0, dice(0.1, 0.15)), across(0.009))
    blades = dice.count(2, 4)
    propeller = join(blade.turned(X, 360 * step / blades) for step in range(blades))
    plane = _fuselage(radius, dice(0.12, 0.25), dice(0.5, 0.65), 1, 0.4)
    if dice.chance(0.35):
        wing += (_engine(0.035, 0.25) + propeller).moved(0.1, 0, 0.22)
    else:
        plane += propeller.moved(0.99, -0.25 * radius)
    levels = dice.weighted({(-0.6,): 5, (0.9,): 3, (-0.8, 1.9): 1.2})
    side = join(wing.moved(root, level * radius) for level in levels)
    if len(levels) == 2:
        side += drum(0.004, (-0.4 * radius, 2.3 * radius), ROD).moved(root - 0.1, 0, 0.6 * span)
    side += _wing(0.13, dice(0.18, 0.25), 0.6, 10).moved(0.14, 0.4 * radius)
    plane += _wing(0.17, dice(0.15, 0.2), 0.5, 25).turned(X, -90).moved(0.17, 0.3 * radius)
    plane += ball(1, 8).scaled(0.12, 0.045, 0.04).moved(root - 0.12, 0.8 * radius)
    if dice.chance(0.6):
        plane += _gear([(root - 0.04, 0.11), (root - 0.04, -0.11)], radius + 0.08, 0.028)
    return plane + side.paired()
