"""Kill a run at random moments, resuming each time: `check_killing.py DIR [KILLS]`.

It must end with the very weights of a run that was left alone. Checkpoints are made far more often
than usual, so that many kills fall in the middle of one.
"""

import json
import random
import subprocess
import sys
import time
from pathlib import Path

from make_telescopes import main as make_telescopes
from safetensors.numpy import load_file

EAGER_TO_SAVE = """
from skeletail.core.training import keeper
keeper.SAVE_SECONDS = 0
from skeletail.main import main
main()
"""
STEPS_PER_KILL = 4


def start(meshes: Path, run: Path, steps: int) -> subprocess.Popen[str]:
    options = ["-o", run, "--init", "sdt", "--steps", str(steps), "--resume", "--json"]
    settings = ["--set", "batch=2", "--set", "validation_scans=1"]
    command = [sys.executable, "-c", EAGER_TO_SAVE, "train", meshes, *options, *settings]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def finish(meshes: Path, run: Path, steps: int) -> dict[str, bytes]:
    process = start(meshes, run, steps)
    assert json.loads(process.communicate()[0].splitlines()[-1])["finished"]
    assert not list(run.glob(".*.part.*"))
    tensors = load_file(run / "checkpoint.safetensors")
    return {name: array.tobytes() for name, array in tensors.items()}


def main(folder: Path, kills: int = 20) -> None:
    meshes, killed, steps = folder / "meshes", folder / "killed", STEPS_PER_KILL * kills
    make_telescopes(meshes, 5)
    dice = random.Random(0)
    for kill in range(kills):
        with start(meshes, killed, steps) as process:
            assert process.stdout is not None
            events = (json.loads(line) for line in process.stdout)
            resumed_at = next(event for event in events if event["event"] == "started")[
                "resumed_at"
            ]
            saves = (time.monotonic() for event in events if event["event"] == "saved")
            # The first kill falls on the first checkpoint; the rest anywhere in a step or a save.
            if kill:
                before, after = [next(saves) for _ in range(3)][1:]
                time.sleep(dice.uniform(0, after - before))
            process.kill()
        torn = " in the middle of writing a file" * any(killed.glob(".*.part.*"))
        print(f"{kill + 1}: resumed at step {resumed_at}, and was killed{torn}", flush=True)
    assert finish(meshes, killed, steps) == finish(meshes, folder / "whole", steps)
    print(f"After {kills} kills, the weights and optimiser state equal those of an unbroken run.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
