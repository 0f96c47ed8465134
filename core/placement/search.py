"""The search over poses: try many turns, let the placer square the best, keep the top scores."""

from functools import cache

import numpy as np
import torch
from scipy.spatial.transform import Rotation

from skeletail.assets import PLACER
from skeletail.core.frame import Frame
from skeletail.core.models.placer import Placer
from skeletail.core.models.weights import load_model
from skeletail.core.placement.sample import unit_scaled
from skeletail.core.placement.squaring import squared, surface_normals


def _about_y(degrees: np.ndarray) -> np.ndarray:
    return Rotation.from_rotvec(np.outer(degrees, [0, 1, 0]), degrees=True).as_matrix()


QUARTER_TURNS = _about_y(np.arange(4) * 90)
# The 24 turns that map the axes onto each other, the identity first.
CUBE = np.array(sorted(Rotation.create_group("O").as_matrix().round(), key=lambda m: -m.trace()))


class Judge:
    """A placer at work on one scan."""

    def __init__(self, placer: Placer, points: np.ndarray, upright: bool) -> None:
        self.placer = placer
        # The axes of the model frame that a correction may turn about.
        self.free = np.array([0, 1, 0] if upright else [1, 1, 1])
        self.device = next(placer.parameters()).device
        self.described = placer.describe(self._tensor(points))

    def __call__(self, turns: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Scores, corrected turns, origins and sizes for [K, 3, 3] turns, best first."""
        verdict = self.placer(self.described, self._tensor(turns))
        score, correction, centre, log_size = (
            part[0].cpu().double().numpy()
            for part in (verdict.score, verdict.correction, verdict.centre, verdict.log_size)
        )
        middle, radius = self.described.centre[0].cpu().numpy(), float(self.described.radius)
        origins = middle + radius * np.einsum("kij,ki->kj", turns, centre)
        corrected = Rotation.from_rotvec(correction * self.free).as_matrix() @ turns
        order = np.argsort(-score)
        return score[order], corrected[order], origins[order], radius * np.exp(log_size[order])

    def square(self, turns: np.ndarray) -> list[np.ndarray]:
        normals = surface_normals(self.described.anchors[0].cpu().numpy())
        return [squared(turn, normals, self.free) for turn in turns]

    def _tensor(self, array: np.ndarray) -> torch.Tensor:
        return torch.tensor(array[None], dtype=torch.float32, device=self.device)


@torch.no_grad()
def find_frames(placer: Placer, points: np.ndarray, up: np.ndarray | None = None) -> list[Frame]:
    """Distinct frames for [N, 3] points near the origin, best first; `up` is a unit vector."""
    judge = Judge(placer, points, up is not None)
    if up is None:
        turns, variants = Rotation.random(120, 0).as_matrix(), CUBE
    else:
        level = Rotation.align_vectors([0, 1, 0], up)[0].as_matrix()
        turns, variants = _about_y(np.arange(24) * 15) @ level, QUARTER_TURNS
    for kept in (32, 16, 12):
        turns = judge(turns)[1][:kept]
    # The pose that is squarest may still lie on its side, so try each way of standing it up.
    turns = _distinct(np.concatenate([variants @ turn for turn in turns[:3]]), 8)
    for kept in (12, 8):
        turns = judge(turns)[1][:kept]
    _, turns, origins, sizes = judge(turns)
    best = _first_of_each(turns, 20)
    return list(map(Frame, judge.square(turns[best]), origins[best], sizes[best].tolist()))


def _first_of_each(turns: np.ndarray, degrees: float) -> list[int]:
    """Indices of the turns that are not within `degrees` of an earlier one that is kept."""
    alike = np.einsum("aij,bij->ab", turns, turns) > 1 + 2 * np.cos(np.radians(degrees))
    kept: list[int] = []
    for index in range(len(turns)):
        if not alike[index, kept].any():
            kept.append(index)
    return kept


def _distinct(turns: np.ndarray, degrees: float) -> np.ndarray:
    return turns[_first_of_each(turns, degrees)]


@cache
def shipped_placer() -> Placer:
    """On the CPU: the search is many small steps, which a GPU does not speed up."""
    placer = load_model(PLACER, "cpu").network
    assert isinstance(placer, Placer)
    return placer


def place(points: np.ndarray, up: np.ndarray | None, placer: Placer | None = None) -> list[Frame]:
    """Distinct frames for [N, 3] points in any units and position, best first."""
    local, centre, scale = unit_scaled(points)
    return [
        Frame(frame.axes, centre + scale * frame.origin, scale * frame.size)
        for frame in find_frames(placer or shipped_placer(), local, up)
    ]


@torch.no_grad()
def misplace(points: np.ndarray, rng: np.random.Generator, placer: Placer | None = None) -> Frame:
    """A frame with the placer's own errors, for a scan in its true frame, at little cost."""
    upright = rng.random() < 0.4
    judge = Judge(placer or shipped_placer(), points, upright)
    error = Rotation.from_rotvec(rng.normal(0, 0.06, 3) * judge.free)
    rivals = CUBE[rng.integers(len(CUBE), size=0 if upright else 6)]
    turns = judge(np.concatenate([QUARTER_TURNS, rivals]) @ error.as_matrix())[1]
    _, turns, origins, sizes = judge(turns[:1])
    return Frame(judge.square(turns)[0], origins[0], float(sizes[0]))
