"""Fine-tune the default model on 50 telescopes and score 40 others: `check_fine_tuning.py DIR`.

Further arguments go to `skeletail train` in place of `--minutes 10`. A finished run in DIR is
only scored. Exits with 1 unless CD-L1 falls by a fifth in each way of completing.
"""

import subprocess
import sys
from pathlib import Path

import numpy as np
from make_telescopes import main as make_telescopes
from scipy.spatial.transform import Rotation

from skeletail import complete
from skeletail.core.data.benchmarks import open_benchmark
from skeletail.core.frame import Frame
from skeletail.core.metrics import score
from skeletail.core.models.catalog import DEFAULT_MODEL

SKELETAIL = [sys.executable, "-m", "skeletail.main"]
Z_UP = Rotation.from_euler("x", -90, degrees=True)


def errors(model: str | Path, pairs: Path) -> dict[str, float]:
    """Mean CD-L1 x 1000. Scans that need placing are in millimetres, z up, at any heading."""
    rows = []
    for number, pair in enumerate(open_benchmark(pairs).pairs):
        rng = np.random.default_rng(number)
        scan, truth = pair.read_partial().points, pair.read_complete().points
        turn = Z_UP * Rotation.from_euler("z", rng.uniform(0, 360), degrees=True)
        room = Frame(turn.as_matrix(), rng.normal(0, 2000, 3), 1800.0)
        results = [complete(scan, model, frame="canonical").points]
        results += [
            room.to_model(complete(room.to_scan(scan), model, up=up).points) for up in (None, "z")
        ]
        rows.append([1000 * score(result, truth).cd_l1 for result in results])
    return dict(zip(("true frame", "no option", "--up z"), np.mean(rows, 0), strict=True))


def main(folder: Path, budget: list[str]) -> None:
    mine, others, pairs, run = (folder / name for name in ("mine", "others", "pairs", "run"))
    if not pairs.exists():
        make_telescopes(mine, 50)
        make_telescopes(others, 40, 1000)
        split = ["--split", "0,0,100"]
        subprocess.run([*SKELETAIL, "make-dataset", others, "-o", pairs, *split], check=True)
    options = ["-o", run, "--init", DEFAULT_MODEL, "--resume", *budget]
    subprocess.run([*SKELETAIL, "train", mine, *options], check=True)
    before, after = errors(DEFAULT_MODEL, pairs), errors(run, pairs)
    gains = [1 - after[way] / before[way] for way in before]
    for way, gain in zip(before, gains, strict=True):
        print(f"{way:10}  {before[way]:5.2f} -> {after[way]:5.2f}  {-gain:+.0%}")
    sys.exit(int(min(gains) < 0.2))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or ["--minutes", "10"])
