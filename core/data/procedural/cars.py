"""Cars, in metres, with a hollow cabin and what is inside it."""

from dataclasses import dataclass

import numpy as np

from skeletail.core.data.procedural.dice import Dice
from skeletail.core.data.procedural.fittings import wheel
from skeletail.core.data.procedural.mesh import Mesh, Y, Z, join
from skeletail.core.data.procedural.solids import (
    Span,
    across,
    box,
    cushion,
    hoop,
    sheet,
    stack,
    tube,
)


@dataclass(frozen=True)
class _Style:
    """Typical sizes. `cabin` holds, as shares of the length from the tail, the foot and the top
    of the rear window, then the top and the foot of the windscreen."""

    length: float
    width: float
    height: float
    belt: float
    wheel: float
    cabin: tuple[float, float, float, float]
    rows: int
    roofed: bool = True
    has_bed: bool = False


_STYLES = {
    _Style(4.7, 1.82, 1.43, 0.95, 0.33, (0.14, 0.28, 0.56, 0.73), 2): 28,  # sedan
    _Style(4.45, 1.85, 1.3, 0.88, 0.33, (0.1, 0.33, 0.53, 0.7), 2): 16,  # coupe
    _Style(4.4, 1.95, 1.16, 0.8, 0.34, (0.1, 0.38, 0.56, 0.76), 1): 11,  # sports car
    _Style(4.0, 1.75, 1.47, 0.95, 0.31, (0.02, 0.14, 0.56, 0.76), 2): 11,  # hatchback
    _Style(4.7, 1.8, 1.46, 0.95, 0.32, (0.02, 0.1, 0.57, 0.73), 2): 5,  # estate
    _Style(4.6, 1.9, 1.76, 1.14, 0.39, (0.015, 0.08, 0.59, 0.73), 2): 12,  # SUV
    _Style(4.1, 1.8, 1.85, 1.2, 0.42, (0.01, 0.025, 0.62, 0.68), 2): 3,  # off-roader
    _Style(5.3, 1.95, 1.8, 1.2, 0.4, (0.36, 0.39, 0.63, 0.74), 1, has_bed=True): 5,  # pickup
    _Style(4.9, 1.92, 1.95, 1.15, 0.34, (0.008, 0.03, 0.72, 0.86), 3): 5,  # van
    _Style(4.35, 1.8, 1.25, 0.87, 0.33, (0.24, 0.3, 0.57, 0.68), 1, roofed=False): 7,  # convertible
    _Style(9.5, 2.5, 3.0, 1.5, 0.5, (0.004, 0.015, 0.96, 0.99), 6): 1.5,  # bus
}


@dataclass(frozen=True)
class _Body:
    """The lower body's lines, at [n] stations `x` from tail to nose."""

    x: np.ndarray
    half: np.ndarray
    sill: np.ndarray
    belt: np.ndarray
    softness: float

    def at(self, line: np.ndarray, x: float | np.ndarray) -> np.ndarray:
        return np.asarray(np.interp(x, self.x, line))


def car(dice: Dice) -> Mesh:
    style = dice.weighted(_STYLES)
    length, half = style.length * dice(0.92, 1.08), style.width / 2 * dice(0.95, 1.06)
    tallness = dice(0.94, 1.06)
    belt, height = style.belt * tallness * dice(0.96, 1.04), style.height * tallness
    radius, tyre = style.wheel * dice(0.92, 1.08), dice(0.2, 0.3)
    clearance = radius * dice(0.4, 0.7) + 1.2 * max(style.wheel - 0.35, 0)
    axles = length * dice(0.17, 0.23), length * dice(0.79, 0.84)
    cabin = length * np.array(style.cabin) * [dice(0.8, 1.2), dice(0.88, 1.12), 1, 1]
    cabin[2:] += (length - cabin[3]) * dice(-0.12, 0.12)

    body = _body_lines(dice, length, half, belt, clearance, cabin, axles, radius)
    bed = (0.12, cabin[0] - 0.08) if style.has_bed else (0, 0)
    side = _panels(body, axles, radius, tyre, [(cabin[0], cabin[3]), bed])
    side += _greenhouse(dice, body, cabin, height, style.roofed)
    tyres = wheel(radius, tyre, dice(0.55, 0.75)).moved(y=radius, z=half * 0.99 - tyre / 2)
    side += join(tyres.moved(x) for x in axles)
    side += cushion((-0.3, -0.2), (belt, belt + 0.12), (0.92 * half, half + 0.13)).moved(cabin[3])
    rest = join(tube([(x, radius, -half + tyre), (x, radius, half - tyre)], 0.04) for x in axles)
    if style.has_bed:
        rest += _tray(bed, (2 * radius, belt), 0.86 * half)
    if not style.roofed or dice.chance(0.85):
        floor = clearance + 0.08
        rest += _interior(dice, (cabin[0], cabin[3]), (floor, belt), 0.88 * half, style.rows)
    if style.height < 1.35 and dice.chance(0.3):
        level = float(body.at(body.belt, 0.2))
        wing = level + dice(0.1, 0.28)
        rest += box((0.02, 0.3), (wing, wing + 0.025), across(0.88 * half))
        side += box((0.12, 0.24), (level, wing), (0.5 * half, 0.53 * half))
    if style.cabin[1] < 0.09 and dice.chance(0.25):
        rest += tyres.moved(z=-tyres.vertices[:, 2].mean()).turned(Y, 90).moved(-0.1, 0.55 * belt)
    return side.paired() + rest


def _body_lines(
    dice: Dice,
    length: float,
    half: float,
    belt: float,
    clearance: float,
    cabin: np.ndarray,
    axles: Span,
    radius: float,
) -> _Body:
    arch = 1.14 * radius * np.array([-1.02, -0.98, -0.7, 0, 0.7, 0.98, 1.02])
    ends = np.array([0, 0.04, 0.14, 0.32])
    x = np.unique(np.r_[ends, length - ends, axles[0] + arch, axles[1] + arch, cabin[[0, 3]]])
    softness = dice(0.25, 1)
    nose, tail = np.clip(1 - (length - x) / 0.8, 0, 1), np.clip(1 - x / 0.6, 0, 1)
    width = half * (1 - softness * (0.13 * nose**2 + 0.3 * nose**8 + 0.1 * tail**2 + 0.2 * tail**8))
    bonnet = np.clip((x - cabin[3]) / max(length - cabin[3], 0.8), 0, 1)
    top = belt * (1 + dice(0, 0.09) * (0.6 - x / length) - softness * dice(0.12, 0.26) * bonnet**2)
    top -= belt * softness * (0.14 * nose**10 + dice(0.1, 0.3) * tail**8)
    sill = clearance + dice(0.02, 0.12) * nose**4 + dice(0.08, 0.2) * tail**2
    return _Body(x, width, sill, top, softness)


def _panels(body: _Body, axles: Span, radius: float, tyre: float, openings: list[Span]) -> Mesh:
    """One side of the floor, wheel wells, flanks, bonnet and boot."""
    x, half, sill, belt, soft = body.x, body.half, body.sill, body.belt, body.softness
    room = (1.14 * radius) ** 2 - np.abs(x[:, None] - axles).min(1) ** 2
    arch = np.where(room > 0, radius + np.sqrt(np.abs(room)), sill)
    belt = np.maximum(belt, arch + 0.05)
    well = np.minimum(half.max() - tyre - 0.08, 0.8 * half)
    waist = np.maximum(arch, sill + 0.55 * (belt - sill))
    shoulder = np.maximum(waist, belt - 0.1 * soft)
    heights = [
        sill,
        sill,
        arch,
        arch,
        waist,
        shoulder,
        belt,
        belt + 0.04 * soft,
        belt + 0.05 * soft,
    ]
    widths = [0 * half, well, well, 0.97 * half, half, 0.98 * half, (0.97 - 0.08 * soft) * half,
              0.5 * half, 0 * half]  # fmt: skip
    ribs = stack(x, heights, widths).transpose(1, 0, 2)
    panels = sheet(ribs[:, :7]) + join(sheet([end, end * (1, 1, 0)]) for end in ribs[[0, -1]])
    middles = (x[:-1] + x[1:]) / 2
    covered = ~np.any([(middles > start) & (middles < end) for start, end in openings], 0)
    return panels + join(sheet(ribs[i : i + 2, 6:]) for i in np.flatnonzero(covered))


def _greenhouse(dice: Dice, body: _Body, cabin: np.ndarray, height: float, roofed: bool) -> Mesh:
    """One side of the windows and the roof; of the windscreen alone if there is no roof."""
    x = np.interp(np.arange(10), [0, 3, 6, 9], cabin)
    bow, arc = 0.09 * body.softness, 0.16 * body.softness
    rise = np.array([0, 0.36, 0.69, 1, 1, 1, 1, 0.69, 0.36, 0])
    rise -= arc * np.array([0, 0, 0.2, 0.8, 0.05, 0, 0.7, 0.2, 0, 0])
    belt, half = body.at(body.belt, x), body.at(body.half, x) * (0.97 - 0.08 * body.softness)
    top = belt + rise * (height - 0.05 - belt)
    edge = half * (1 - rise * dice(0.1, 0.2) - rise * bow)
    crown = 0.05 * body.softness
    heights = [belt, top - 0.07 * rise, top, top + 0.8 * crown, top + crown]
    widths = [half, edge + 0.02 * rise, edge * (1 - bow * rise), 0.5 * edge, 0 * edge]
    ribs = stack(x, heights, widths).transpose(1, 0, 2)
    if not roofed:
        return sheet(ribs[6:, 1:])
    if dice.chance(0.8):
        return sheet(ribs)
    pillars = join(tube(ribs[station, :2], 0.04) for station in (3, 5))
    return sheet(ribs[:, 1:]) + pillars


def _tray(x: Span, y: Span, half: float) -> Mesh:
    """A floor with four walls."""
    rim = np.array([(x[0], half), (x[1], half), (x[1], -half), (x[0], -half)])
    walls = sheet(stack(rim[:, 0], np.array(y)[:, None], rim[:, 1]), wrapped=True)
    return walls + sheet(stack(rim[:, 0], y[0], rim[:, 1])[[[0, 1], [3, 2]]])


def _interior(dice: Dice, x: Span, y: Span, half: float, rows: int) -> Mesh:
    (back, front), (floor, belt) = x, y
    inside = box((front - 0.42, front - 0.02), (belt - 0.3, belt - 0.01), across(half))
    if dice.chance(0.6):
        inside += _tray((max(back, 0.7), front - 0.1), (floor, belt - 0.03), half)
    steering = hoop(0.17, 0.018, 10).turned(Z, 65)
    inside += steering.moved(front - 0.58, belt - 0.06, -0.47 * half)
    level = max(floor + 0.2, belt - 0.45)
    first = max(front - 1.35, back + 0.3)
    for row, start in enumerate(
        np.linspace(first, max(back + 0.55, first - 0.9 * (rows - 1)), rows)
    ):
        width = (0.12, 0.85 * half) if row == 0 else (0, 0.88 * half)
        rest = box((-0.13, 0), (0, 0.52), width) + box((-0.1, -0.01), (0.54, 0.7), (0.27, 0.5))
        seat = box((0, 0.5), (-0.15, 0), width) + rest.turned(Z, dice(12, 22)).moved(y=-0.05)
        inside += seat.moved(start, level).paired()
    return inside + box((first, front - 0.4), (floor, level + 0.05), across(0.09))
