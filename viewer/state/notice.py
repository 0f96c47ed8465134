"""What the window has to say."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Notice:
    """A message for the banner. `tone` is hint, offer, success, warning or error."""

    text: str
    tone: str
    details: tuple[str, ...] = ()
