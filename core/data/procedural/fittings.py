"""Parts that several kinds of shape have in common."""

import numpy as np

from skeletail.core.data.procedural.dice import Dice
from skeletail.core.data.procedural.mesh import Mesh, X
from skeletail.core.data.procedural.solids import (
    ROD,
    ROUND,
    SQUARE,
    ball,
    curve,
    drum,
    lathe,
    outline,
    tube,
)


def any_plan(dice: Dice, roundness: float = 0.7) -> np.ndarray:
    """[sides, 2] cross-section: a circle with chance `roundness`, else something angular."""
    if dice.chance(roundness):
        return ROUND
    return dice.pick(0.85 * SQUARE, 0.85 * SQUARE, 0.9 * outline(16, 5), outline(6), outline(8))


def spindle(dice: Dice, radius: float, height: float, plan: np.ndarray = ROUND) -> Mesh:
    """A turned column that stands on y = 0, with beads and waists."""
    knots = dice.count(4, 9)
    along = np.linspace(0, 1, 2 * knots - 1)
    swell = np.interp(along, along[::2], [dice(0.35, 1.1) for _ in range(knots)])
    swell[1::2] *= dice(0.8, 1.3)
    return lathe(radius * np.r_[0, swell, 0], height * np.r_[0, along, 1], plan)


def urn_profile(dice: Dice) -> tuple[np.ndarray, np.ndarray]:
    """[12] radii, the widest 1, and [12] heights from 0 to 1."""
    foot, belly, neck, lip = dice(0.25, 0.8), dice(0.9, 2.2), dice(-0.2, 0.7), dice(0.2, 0.7)
    radii = curve([foot], [dice(0.4, 1.6)], [belly], [neck], [lip], count=12)[:, 0]
    return radii / radii.max(), np.linspace(0, 1, 12)


def leg(dice: Dice, radius: float, height: float, splay: float = 0) -> Mesh:
    """A leg from (0, height, 0) down to y = 0, whose foot moves out along x and z by `splay`."""
    style = dice.weighted({"square": 5, "round": 3, "turned": 1.5, "curved": 1})
    if style == "curved":
        knee, ankle = 2.5 * radius, -1.5 * radius
        path = curve(
            (0, height, 0), (knee, 0.8 * height, knee), (ankle, 0.2 * height, ankle),
            (radius, 0, radius),
        )  # fmt: skip
        return tube(path, radius * np.linspace(1.2, 0.55, len(path)))
    if style == "turned":
        upright = spindle(dice, 1.4 * radius, height, outline(8))
    else:
        foot = dice.pick(1, dice(0.5, 0.9))
        plan = SQUARE if style == "square" else outline(8)
        upright = drum(radius * foot, (0, height), plan, taper=1 / foot)
    lean = splay * (1 - upright.vertices[:, 1:2] / height)
    return Mesh(upright.vertices + lean * (1, 0, 1), upright.faces)


def pedestal(dice: Dice, reach: float, radius: float, height: float) -> Mesh:
    """One column on a disc, a trumpet or splayed feet."""
    style = dice.pick("disc", "trumpet", "feet")
    if style == "trumpet":
        profile = curve((reach, 0), (radius, 0.02 * height), (0, 0.3 * height), (radius, height))
        return lathe(np.r_[0, profile[:, 0]], np.r_[0, profile[:, 1]])
    if style == "disc":
        plan = any_plan(dice)
        return drum(reach, (0, dice(0.02, 0.06) * height), plan) + drum(radius, (0, height), plan)
    hub = dice(0.05, 0.35) * height
    foot = tube(curve((0, hub, 0), (0.6 * reach, hub, 0), (reach, 0, 0), count=5), 0.55 * radius)
    return foot.around(dice.count(3, 4)) + drum(radius, (hub - radius, height))


def caster_base(dice: Dice, reach: float, height: float) -> Mesh:
    """The wheeled star and column of an office chair."""
    hub = dice(0.08, 0.16)
    spoke = tube([(0, hub, 0), (reach, 0.07, 0)], [0.024, 0.015], dice.pick(ROD, SQUARE))
    spoke += ball(0.03, 6).moved(reach, 0.03)
    return spoke.around(dice.pick(5, 5, 4)) + drum(dice(0.02, 0.035), (hub - 0.03, height))


def wheel(radius: float, width: float, rim: float = 0.65) -> Mesh:
    """A tyre on a dished hub, its axle along z; `rim` is the hub's share of the radius."""
    radii = np.array([0, rim * 0.9, rim, 0.93, 1])
    offsets = np.array([0.35, 0.25, 0.5, 0.5, 0.3])
    both = lathe(radius * np.r_[radii, radii[::-1]], width * np.r_[-offsets, offsets[::-1]])
    return both.turned(X, 90)
