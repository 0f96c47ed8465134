"""A person's corrections to the frame that was found."""

from dataclasses import dataclass

from skeletail.core.frame import Frame

UP_AXES = ("+x", "+y", "+z", "-x", "-y", "-z")
CANONICAL = "canonical"
# What may be known of a scan's pose: nothing, its up axis, or that it is in the model frame.
UP_CHOICES = (None, *UP_AXES, CANONICAL)
POSE_LIMITS = {"turn": (-180, 180), "tilt": (-90, 90), "lean": (-90, 90), "percent": (50, 200)}


@dataclass(frozen=True)
class Pose:
    """One of the frames found, turned and resized.

    Attributes:
        found: the candidates, best first.
        choice: which of them.
        turn, tilt, lean: degrees about its up, side and front axes.
        percent: of its size.
    """

    found: tuple[Frame, ...]
    choice: int = 0
    turn: int = 0
    tilt: int = 0
    lean: int = 0
    percent: int = 100

    @property
    def is_automatic(self) -> bool:
        return self == Pose(self.found)

    @property
    def frame(self) -> Frame:
        turned = self.found[self.choice].turned(1, self.turn).turned(2, self.tilt)
        return turned.turned(0, self.lean).resized(self.percent / 100)
