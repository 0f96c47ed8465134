"""Files that cannot be read until a person says more about them."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from skeletail.core.cloud import PointCloud
from skeletail.core.errors import SkeletailError
from skeletail.core.io import CameraNeededError
from skeletail.viewer.state.sources import Source

CAMERA = "camera"


@dataclass(frozen=True)
class Question:
    """`topic` is CAMERA, or the option of `read` that is needed. `reason` is the reader's own."""

    source: Source
    topic: str
    reason: str


# Puts a question to a person, and calls back with the source that their answer makes.
Ask = Callable[[Question, Callable[[Source], None]], None]


def read_or_ask(source: Source) -> PointCloud | Question:
    try:
        return source.read()
    except CameraNeededError as error:
        return Question(source, CAMERA, str(error))
    except SkeletailError as error:
        reason = str(error).removeprefix(f"{source.path}: ")
        if wanted := re.search(r"--(array|item|columns)\b", reason):
            return Question(source, wanted[1], reason)
        raise
