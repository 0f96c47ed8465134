"""Remakes docs/images/training.png from the folder that check_fine_tuning.py filled.

xvfb-run -a -s "-screen 0 1600x1000x24" .venv/bin/python scripts/training_picture.py DIR
"""

import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PyQt6.QtTest import QTest

from skeletail.viewer.application import start_qt
from skeletail.viewer.state.look import Look
from skeletail.viewer.training.panel import TrainingPanel

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "images" / "training.png"


def main(checked: Path) -> None:
    app = start_qt()
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)  # so that the picture holds no path of this machine
        shutil.copytree(checked / "mine", "telescopes")
        shutil.copytree(checked / "run", "runs/telescopes")
        panel = TrainingPanel(Path("runs"), Look())
        panel.form.use_dataset(Path("telescopes"))
        panel.state.select(Path("runs/telescopes"))
        panel.resize(1280, 720)
        panel.show()
        while panel.stage.activities or panel.curves.image.isNull():
            QTest.qWait(500)
        QTest.qWait(500)
        panel.grab().save(str(PICTURE))
        panel.release()
        os.chdir(checked)
    app.quit()


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
