"""Files that a release wrote, which every later release must open. Never regenerate them."""

import shutil
from pathlib import Path

import numpy as np

from skeletail import complete
from skeletail.core.training import loop
from skeletail.core.training.run import Run

FIXTURES = Path(__file__).with_name("fixtures")


def test_version_1_weights_give_what_they_gave():
    stored = np.load(FIXTURES / "run-1.npz")
    result = complete(stored["scan"], FIXTURES / "run-1/model.safetensors", frame="canonical")
    np.testing.assert_allclose(result.stages["patches"], stored["patches"], atol=1e-4)


def test_a_version_1_run_resumes(tmp_path):
    folder = shutil.copytree(FIXTURES / "run-1", tmp_path / "run")
    events = list(loop.train(*Run(folder).read_settings(), folder, resume=True))
    assert events[0].resumed_at == 6
    assert (events[-1].step, events[-1].finished) == (8, True)
