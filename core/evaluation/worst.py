"""An evaluation's worst scans as plain pairs, which `render` and the window open."""

import re
from pathlib import Path

import numpy as np

from skeletail.core.evaluation.study import Study
from skeletail.core.evaluation.trial import Trial
from skeletail.core.io import write
from skeletail.core.limits import DEFAULT_POINTS


def save_worst(study: Study, folder: Path) -> list[str]:
    """Write each as the first report's model got it: cropped, thinned and posed.

    Returns the options with which `render` repeats what the models did with them.
    """
    report, points, up = study.reports[0], study.points[0], None
    worst = [entry for entry, *_ in study.worst()]
    for rank, entry in enumerate(worst, 1):
        pair, rng = entry.scan, np.random.default_rng([study.seed, entry.number])
        truth = cloud.points if (cloud := pair.read_complete(points)) else None
        setting = report.input_points, study.framing, study.pose
        trial = Trial(study.benchmark, pair, pair.read_partial(), truth, *setting, rng)
        category = re.sub(r"\W+", "-", pair.category)[:40]
        name = f"{rank:0{len(str(len(worst)))}}-{category}.ply"
        write(folder / "partial" / name, trial.shown.to_scan(trial.scan.points))
        if truth is not None:
            write(folder / "complete" / name, trial.shown.to_scan(truth))
        up = "y" if study.framing == "given" else trial.up

    options = {
        "--frame": "canonical" if study.framing in ("canonical", "truth") else None,
        "--up": up,
        "--points": None if points == DEFAULT_POINTS else points,
        "--seed": study.seed,
    }
    return [str(word) for option in options.items() if option[1] for word in option]
