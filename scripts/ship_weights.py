"""Copy a run's weights into assets/ if they beat the shipped ones: `ship_weights.py RUN PCN_DIR`.

The score goes into the card. A placer is copied as it is: judge it with `evaluate --pose any`.
"""

import sys
from dataclasses import asdict
from pathlib import Path

from skeletail import load_model
from skeletail.assets import PLACER, WEIGHTS
from skeletail.core.data.benchmarks import open_benchmark
from skeletail.core.evaluation import evaluate
from skeletail.core.models.weights import save_weights

# A data set's credits.csv has short names for its sources.
SOURCES = {
    "infomr (": "MaxRee94/ShapeDatabase_INFOMR (",
    "kenney (": "Kenney (",
    "modelnet (": "ModelNet, Wu et al. 2015, Princeton (",
    "sweethome3d (": "Sweet Home 3D furniture libraries (",
}


def spelled_out(credit: str) -> str:
    for short, name in SOURCES.items():
        credit = credit.replace(short, name)
    return credit


def main(run: Path, dataset: Path) -> None:
    model = load_model(run)
    card = model.info.card | {
        "data": list(dict.fromkeys(map(spelled_out, model.info.card["data"])))
    }
    if model.info.architecture == "placer":
        save_weights(model.network, card, PLACER)
        return
    target, benchmark = WEIGHTS / f"{model.info.architecture}.safetensors", open_benchmark(dataset)
    reports, _ = evaluate(benchmark, [run, *([target] if target.exists() else [])])
    new, *old = (report.mean() for report in reports)
    print("CD-L1 x 1000, new then shipped:", *(f"{1000 * each.cd_l1:.2f}" for each in (new, *old)))
    if old and new.cd_l1 >= old[0].cd_l1:
        sys.exit("The shipped weights are as good, and stay.")
    label = f"{len(benchmark.pairs)} shapes of the {benchmark.layout} test set"
    scores = asdict(new) | {"cd_l1": 1000 * new.cd_l1, "cd_l2": 1000 * new.cd_l2}
    save_weights(
        model.network, card | {"scores": card["scores"] | {label: scores}}, target, model.placer
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
