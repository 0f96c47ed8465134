"""Hulls and deckhouses, which every kind of boat starts from."""

from dataclasses import dataclass

import numpy as np

from skeletail.core.data.procedural.dice import Dice
from skeletail.core.data.procedural.mesh import Mesh, join
from skeletail.core.data.procedural.solids import (
    SQUARE,
    Span,
    drum,
    loft,
    sheet,
    stack,
    tube,
)

_STATIONS = np.array([0, 0.04, 0.12, 0.25, 0.4, 0.52, 0.63, 0.73, 0.82, 0.9, 0.96, 1])


@dataclass(frozen=True)
class Hull:
    """A hull from x = 0 to 1 with its keel on y = 0; `ribs` is [stations, points, 3], z >= 0."""

    ribs: np.ndarray

    def half_beam(self, x: float) -> float:
        return float(np.interp(x, self.ribs[:, -1, 0], self.ribs[:, -1, 2]))

    def deck(self, x: float) -> float:
        return float(np.interp(x, self.ribs[:, -1, 0], self.ribs[:, -1, 1]))

    def shell(self) -> Mesh:
        transom = sheet([self.ribs[0], self.ribs[0] * (1, 1, 0)])
        return (sheet(self.ribs) + transom).paired()

    def decked(self, well: Span = (0, 0), sunk: float = 0) -> Mesh:
        """With a deck, which between the `well`'s ends drops by `sunk` of the hull's depth."""
        edge = self.ribs[:, -1]
        inside = (edge[:, 0] > well[0]) & (edge[:, 0] < well[1])
        floor = edge * stack(1, 1 - sunk * inside, 0.82 - 0.25 * sunk * inside)
        deck = sheet([edge, edge * (1, 1, 0.86), floor, floor * (1, 1, 0)])
        return self.shell() + deck.paired()

    def railing(self, start: int, height: float) -> Mesh:
        edge = self.ribs[start:, -1]
        posts = join(drum(0.0012, (0, height), SQUARE).moved(*point) for point in edge)
        return (posts + tube(edge, 0.0015, SQUARE).moved(y=height)).paired()


def any_hull(
    dice: Dice, beam: float, depth: float, stern: float, boxy: float, sheer: float
) -> Hull:
    """`stern` is the transom's share of the beam; `boxy` runs from 1 for a V to 6 for a barge."""
    t, shoulder = _STATIONS[:, None], dice(0.35, 0.55) + 0.05 * boxy
    fore, aft = np.clip((t - shoulder) / (1 - shoulder), 0, 1), np.clip(1 - t / 0.38, 0, 1)
    width = beam / 2 * (1 - fore ** dice(1.7, 3)) * (1 - (1 - stern) * aft ** dice(2, 3))
    top = depth * (1 + sheer * (fore**2 + dice(-0.3, 0.6) * aft**2))
    keel = depth * (dice(0, 0.7) * (1.15 - stern) * aft**2 + dice(0, 0.4) * fore**4)
    angle, power = np.linspace(0, np.pi / 2, 6), 2 / (boxy + (1.1 - boxy) * fore)
    rise = 1 - np.cos(angle).round(12) ** power
    rake = depth * dice(0.3, 1.5) * t**3 * (1 - rise)
    return Hull(stack(t - rake, keel + (top - keel) * rise, width * np.sin(angle) ** power))


def deckhouse(x: Span, y: Span, half: float, rake: float, plan: np.ndarray) -> Mesh:
    """A deckhouse whose front leans back by `rake` times its height."""
    setback = min(rake * (y[1] - y[0]), 0.6 * (x[1] - x[0]))
    back, front = np.array([[x[0]], [x[0] + 0.15 * setback]]), np.array([[x[1]], [x[1] - setback]])
    along = (plan[:, 0] + 1) / 2
    narrowing = np.array([[1], [0.88]]) * (1 - min(0.15 * rake, 0.35) * along**2)
    height = np.array(y)[:, None]
    return loft(stack(back + (front - back) * along, height, half * narrowing * plan[:, 1]))
