import json
import subprocess
import sys
import threading

import pytest
import torch

from skeletail import load_model
from skeletail.core.data.corpus import Corpus
from skeletail.core.training.batches import Batches
from skeletail.core.training.feed import Feed
from skeletail.core.training.learner import Learner
from skeletail.core.training.plan import plan

CPU = torch.device("cpu")
SPYING = """
import hashlib, json, os, sys
# A GPU host may lack these.
for name in "pykdtree fpsample trimesh plyfile pypcd4 laspy h5py PyQt6 pyvista matplotlib".split():
    sys.modules[name] = None
from skeletail.core.training.learner import Learner
from skeletail.main import main

def digest(tensors):
    return hashlib.md5(b"".join(t.detach().numpy().tobytes() for t in tensors)).hexdigest()

def backward(self, batch, done, real=Learner.backward):
    self.seen = digest([batch.scans])
    return real(self, batch, done)

def step(self, step, done, real=Learner.step):
    stepped = real(self, step, done)
    row = {
        "phase": self.recipe.phase(self.settings.config, done),
        "samples": self.seen,
        "weights": digest([*self.network.state_dict().values(), *self.placer.parameters()]),
        "critic": digest(self.network.critic.parameters()),
    }
    with open(f"rank{os.environ['RANK']}.jsonl", "a") as log:
        print(json.dumps(row), file=log)
    return stepped

Learner.backward, Learner.step = backward, step
main()
"""


def test_two_processes_keep_equal_weights_on_different_samples_in_every_phase(tmp_path):
    (tmp_path / "spy.py").write_text(SPYING)
    launch = "-m torch.distributed.run --standalone --local-addr=127.0.0.1 --nproc-per-node=2"
    options = "train -o run --model fewpoint --steps 6 --json"
    values = (
        "batch=4 procedural=1 own_placer=true validation_scans=0 pretraining=.3 gan_training=.3"
    )
    command = [sys.executable, *f"{launch} spy.py {options}".split()]
    command += [f"--set={value}" for value in values.split()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=400)
    assert done.returncode == 0, done.stderr

    first, second = (
        list(map(json.loads, (tmp_path / f"rank{rank}.jsonl").read_text().splitlines()))
        for rank in (0, 1)
    )
    assert [row["weights"] for row in first] == [row["weights"] for row in second]
    assert len({row["weights"] for row in first}) == 6
    assert len({row["samples"] for row in first + second}) == 12
    assert len({row["critic"] for row in first if row["phase"] == "WGAN"}) == 2
    assert (tmp_path / "run" / "events.jsonl").read_text() == done.stdout
    events = list(map(json.loads, done.stdout.splitlines()))
    assert {event["phase"] for event in events if "critic" in event.get("losses", ())} == {"WGAN"}
    assert load_model(tmp_path / "run").info.card["samples_seen"] == 24


@pytest.mark.parametrize(("model", "done"), [("sdt-plus", 0), ("sdt", 0), ("fewpoint", 0.99)])
def test_mixed_precision_gives_nearly_the_losses_and_gradients_of_full(model, done):
    results = []
    for precision in ("full", "mixed"):
        settings = plan(model=model, values={"precision": precision})
        learner, batch = Learner(settings, CPU), Batches(Corpus(None, 1, 0), settings, range(2))[0]
        learner.network.eval()  # the statistics of two samples would magnify any rounding
        loss = sum(learner.backward(batch, done).values())
        gradients = [each.grad.flatten() for each in learner.parameters if each.grad is not None]
        results.append((loss.item(), torch.cat(gradients)))
    (full, full_slope), (mixed, mixed_slope) = results
    assert mixed != full and mixed == pytest.approx(full, rel=0.03)
    assert mixed_slope.dtype == torch.float32
    assert torch.cosine_similarity(full_slope, mixed_slope, 0) > 0.9


def test_the_next_batch_is_made_while_this_one_is_in_use():
    begun = threading.Event()

    class Watched(Batches):
        def __getitem__(self, step):
            if step == 8:
                begun.set()
            return super().__getitem__(step)

    batches = Watched(Corpus(None, 1, 0), plan(), range(1))
    feed = Feed(batches, 7, workers=0)
    assert torch.equal(feed.take()[0].scans, batches[7].scans)
    assert begun.wait(60)
    feed.close()


def test_worker_processes_make_the_same_batches():
    batches = Batches(Corpus(None, 1, 0), plan(values={"misplaced": 0}), range(2))
    feed = Feed(batches, 3, workers=1)
    assert all(torch.equal(feed.take()[0].truth, batches[step].truth) for step in (3, 4))
    feed.close()
