"""Networks and losses on torch's `meta` device, which has no values to copy to the CPU.

So a round trip to numpy, a wait for a number and a tensor made on the wrong device all raise.
"""

import pytest
import torch

from skeletail.core.models.base import Completer
from skeletail.core.models.registry import BUILT_IN
from skeletail.core.ops import portable
from skeletail.core.training.batches import Batch
from skeletail.core.training.plan import preset_settings
from skeletail.core.training.recipes import RECIPES


@pytest.mark.parametrize("name", BUILT_IN)
def test_forward_loss_and_backward_stay_on_the_device(name, monkeypatch):
    # Each operation is slow here, and the loop over picks has thousands.
    farthest = portable.farthest
    monkeypatch.setattr(portable, "farthest", lambda p, n: farthest(p, 1).expand(-1, n))
    settings = preset_settings(name, "compact")
    network = BUILT_IN[name](settings.config).to("meta")
    scans, truth = torch.empty(2, 2048, 3), torch.empty(2, settings.hyper.truth_points, 3)
    batch = Batch(scans, truth, torch.ones(2, dtype=torch.bool), torch.empty(2, 4), scans)
    batch = batch.to("meta")
    for done in (0.0, 0.5, 1.0) if RECIPES[name].phase(settings.config, 0.0) else (1.0,):
        loss = sum(RECIPES[name].losses(network, batch, settings.hyper, done).values())
        loss.backward()
        assert loss.is_meta
    if isinstance(network, Completer):
        with torch.inference_mode():
            assert network.eval()(batch.scans[:1], 16384)["result"].is_meta
