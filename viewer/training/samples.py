"""The clouds that the previews show, made ready on a worker's thread."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from skeletail.core.data.corpus import Corpus
from skeletail.core.data.simulate import CLEAN, ScanMix, simulate
from skeletail.core.errors import SkeletailError
from skeletail.core.limits import DEFAULT_POINTS
from skeletail.core.ops.search import nearest
from skeletail.core.training import layout
from skeletail.core.training.sources import open_source
from skeletail.viewer.jobs.runner import Progress
from skeletail.viewer.state.display import DisplayCloud, shaded
from skeletail.viewer.state.result import GAP

# The preview reads every file of a folder up to this size, and so names the bad ones.
CHECKED_FILES = 200


@dataclass(frozen=True, eq=False)
class Sample:
    """In the model frame. `filled` is [n]: which points of `result` are far from the scan."""

    caption: str
    scan: DisplayCloud
    truth: DisplayCloud
    result: DisplayCloud | None = None
    filled: np.ndarray | None = None


def open_corpus(dataset: Path | None, up: str, progress: Progress) -> Corpus:
    def reading(done: int, total: int) -> None:
        progress(f"{done} of {total}")

    source = open_source(dataset, up, reading, checked=CHECKED_FILES) if dataset else None
    return Corpus(source, 0, 0)


def training_pair(corpus: Corpus, mix: ScanMix, number: int) -> Sample:
    """The first is a clean scan; the others have faults as often as in training."""
    rng = np.random.default_rng(number + 1)
    shape = corpus.draw(rng)
    scan = simulate(shape, mix if number else CLEAN, rng)
    truth = np.unique(shape.sample(DEFAULT_POINTS, rng), axis=0)
    return Sample(shape.name, _shaded(scan), _shaded(truth))


def validation_sample(run: Path) -> Sample:
    try:
        with np.load(run / layout.PREVIEW) as stored:
            scan, truth, result = (stored[name] for name in ("scan", "truth", "result"))
            caption = f"at step {int(stored['step']):,}"
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
        raise SkeletailError("This run has no preview yet.") from error
    drawn = _shaded(result)
    filled = nearest(drawn.points, scan)[0] > GAP
    return Sample(caption, _shaded(scan), _shaded(np.unique(truth, axis=0)), drawn, filled)


def _shaded(points: np.ndarray) -> DisplayCloud:
    return shaded(points.astype(np.float64))
