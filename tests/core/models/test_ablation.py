import json

import numpy as np
import pytest

from skeletail.core.commands.app import run
from skeletail.core.training import studies
from skeletail.core.training.ablation import Ablation
from skeletail.core.training.settings import Budget
from skeletail.core.training.studies import STUDIES, Study, Variant


@pytest.mark.parametrize("preset", ["compact", "paper"])
def test_variants_differ_within_a_study_and_share_runs_between_studies(preset, tmp_path):
    ablation = Ablation(tmp_path, Budget(steps=1), None, preset, {})
    for study in STUDIES.values():
        assert len(ablation.runs([study])) == len(study.variants)
        assert {len(each.published) for each in study.variants} == {len(study.input_points)}
    assert len(ablation.runs([STUDIES["selection"], STUDIES["selector"]])) == 7


def test_a_grid_is_trained_once_scored_and_kept_from_other_budgets(
    tmp_path, monkeypatch, capsys, rng
):
    variants = (
        Variant("narrow", "pcn", (10.0, 20.0), {"skeleton_widths": "8"}),
        Variant("wide", "pcn", (9.0, None), {"skeleton_widths": "16"}),
    )
    monkeypatch.setitem(studies.STUDIES, "widths", Study("Widths", variants, (None, 16)))
    for side, count in (("partial", 100), ("complete", 400)):
        (tmp_path / "pairs" / side).mkdir(parents=True)
        np.save(tmp_path / "pairs" / side / "a.npy", rng.random((count, 3)))

    def ablate(*more):
        words = ["ablate", "widths", "--benchmark", tmp_path / "pairs", "-o", tmp_path / "grid"]
        status = run([*map(str, words), "--set", "batch=2", *more], lambda files: 0)
        return status, *capsys.readouterr()

    status, table, _ = ablate("--steps", "2")
    assert status == 0 and "10.0%" in table
    rows = json.loads((tmp_path / "grid/widths.json").read_text())["rows"]
    assert [(row["variant"], row["input_points"], row["samples_seen"]) for row in rows] == [
        (label, count, 4) for count in (None, 16) for label in ("narrow", "wide")
    ]
    assert rows[3]["gain"] == pytest.approx(1 - rows[3]["cd_l1"] / rows[2]["cd_l1"])
    assert json.loads(ablate("--steps", "2", "--json")[1])["widths"]["rows"] == rows
    status, _, errors = ablate("--steps", "3")
    assert status == 1 and "another budget" in errors


def test_an_unknown_study_is_refused_with_the_known_ones(tmp_path, capsys):
    assert run(["ablate", "5", "--benchmark", ".", "-o", str(tmp_path)], lambda files: 0) == 1
    assert "attention, selection" in capsys.readouterr().err
