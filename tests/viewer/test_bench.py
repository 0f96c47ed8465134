"""That `bench` measures the right things. How long they take is not tested."""

import json
import sys

import numpy as np
import pytest

from skeletail import SkeletailError
from skeletail.core.commands.app import run
from skeletail.core.models.catalog import shipped_models
from skeletail.core.timing import measure, networks, operations
from skeletail.core.timing.processes import SKELETAIL, time_process
from skeletail.viewer.bench import bench

only_linux = pytest.mark.skipif(sys.platform != "linux", reason="others do not tell peak memory")


@pytest.fixture
def skeletail_bench(capsys, monkeypatch):
    monkeypatch.setattr(networks, "UNIT_SIDE", 64)

    def call(*options):
        assert run(["bench", "--repeats", "1", *options], None, [bench]) == 0
        return capsys.readouterr().out

    return call


def test_every_model_is_reported_in_ms_and_units(skeletail_bench, monkeypatch):
    monkeypatch.setattr(networks, "DEFAULT_POINTS", 2048)
    found = json.loads(skeletail_bench("--only", "models", "--json"))
    papers = {"sdt/paper", "fewpoint/paper", "pcn/paper", "pcn+sdt/paper"}
    assert set(found["complete_ms"]) == papers | {info.name for info in shipped_models()}
    timing = found["timings"]["models"]["sdt/paper"]
    assert timing["units"] == pytest.approx(found["complete_ms"]["sdt/paper"] / found["unit_ms"])
    assert found["place_ms"] > 0


def test_operations_and_their_growth_make_tables(skeletail_bench, monkeypatch):
    monkeypatch.setattr(operations, "SIZES", (64,))
    monkeypatch.setattr(operations, "GROWTH_SIZES", (100, 1000))
    out = skeletail_bench("--only", "operations", "--only", "growth")
    for words in ("Chamfer loss, 64", "exact EMD", "cleaning 1,000 points", "x memory"):
        assert words in out


@only_linux
def test_peak_memory_is_that_of_the_work_alone():
    np.ones(30_000_000)
    peak = measure(lambda: np.ones(10_000_000), 1).peak_mb
    if peak is None:
        pytest.skip("this system cannot reset a process's peak memory")
    assert peak == pytest.approx(80, abs=10)


@only_linux
def test_a_process_has_its_own_peak_memory_and_a_failure_is_not_a_timing():
    assert 80 < time_process([sys.executable, "-c", "b'x' * 80_000_000"]).peak_mb < 110
    with pytest.raises(SkeletailError, match=r"gone\.ply: no such file"):
        time_process([*SKELETAIL, "info", "gone.ply"])
