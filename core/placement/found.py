"""A frame that remembers which placer found it."""

from dataclasses import dataclass

from skeletail.core.frame import Frame


@dataclass(frozen=True, eq=False)
class FoundFrame(Frame):
    """A placer's first choice, which suits only the models that use that placer.

    A model trained on someone's own shapes has its own idea of their front, centre and size.

    Attributes:
        placer: the SHA-256 of the weight file that carries it; empty for the shipped one.
    """

    placer: str = ""

    def turned(self, axis: int, degrees: float) -> Frame:
        return self.plain().turned(axis, degrees)

    def resized(self, factor: float) -> Frame:
        return self.plain().resized(factor)

    def plain(self) -> Frame:
        """For every model alike, as is any frame that a person has corrected."""
        return Frame(self.axes, self.origin, self.size)
