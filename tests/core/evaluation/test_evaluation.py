"""`skeletail evaluate` on every layout. Most tests use a stand-in for the networks."""

import csv
import io
import json
import shlex
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from types import SimpleNamespace

import layouts
import numpy as np
import pytest
from layouts import SHAPES, SYNSETS, half, whole

from skeletail import Frame, complete, read, score, write
from skeletail.core import pipeline
from skeletail.core.commands import scoreboard
from skeletail.core.commands.app import run
from skeletail.core.data.benchmarks import Pair, open_benchmark
from skeletail.core.evaluation import Report, evaluate
from skeletail.core.evaluation.report import Entry
from skeletail.core.models.catalog import shipped_models


@pytest.fixture
def command(capsys):
    """Returns the output of an `evaluate` that succeeds, or the one line of a refusal."""

    def call(*arguments, fails=False):
        status = run(["evaluate", *map(str, arguments)], open_window=None)
        out, call.err = capsys.readouterr()
        if fails:
            assert status in (1, 2) and (out, len(call.err.splitlines())) == ("", 1)
            return call.err
        assert status == 0, call.err
        return json.loads(out) if "--json" in arguments else out

    return call


@pytest.fixture
def calls(monkeypatch):
    """Makes every model repeat its input, and lists what the pipeline was given."""
    made = []

    def copy(scan, model, *, points, frame, up, **_):
        made.append(SimpleNamespace(scan=scan.points, frame=frame, up=up, points=points))
        return SimpleNamespace(points=np.resize(scan.points, (points, 3)), frame=Frame())

    monkeypatch.setattr(pipeline, "complete", copy)
    return made


@pytest.fixture
def pcn(tmp_path):
    return layouts.pcn(tmp_path / "pcn")


def test_the_worked_example_of_averaging():
    entries = [
        Entry(Pair("", category, None, None), {"cd_l1": value}, 0, 0, 0)
        for category, value in zip("aaab", (1, 2, 3, 10), strict=True)
    ]
    assert Report("", "category", entries=entries).overall() == {"cd_l1": 6}
    assert Report("", "scan", entries=entries).overall() == {"cd_l1": 4}


def test_a_real_model_is_scored_on_what_complete_returns(pcn):
    (report,), _ = evaluate(open_benchmark(pcn), ["sdt-plus"], points=2048)
    wanted = [
        score(complete(half(whole(*it)), points=2048, frame="canonical").points, whole(*it)).cd_l1
        for it in SHAPES
    ]
    assert [it.values["cd_l1"] for it in report.entries] == pytest.approx(wanted, rel=1e-3)
    assert report.mean().cd_l1 == pytest.approx((np.mean(wanted[:2]) + wanted[2]) / 2, rel=1e-3)


@pytest.mark.parametrize(
    ("build", "options"),
    [
        (layouts.pcn, {"pose": "heading"}),
        (layouts.pcn, {"pose": "any"}),
        (layouts.pairs, {}),
        (layouts.shapenet, {}),
        (layouts.shapenet, {"frame": "truth"}),
    ],
)
def test_results_come_back_into_the_benchmarks_coordinates(build, options, tmp_path):
    benchmark = open_benchmark(build(tmp_path))
    few = replace(benchmark, pairs=[pair.view(pair.views // 2) for pair in benchmark.pairs])
    (report,), baseline = evaluate(few, ["sdt-plus"], points=4096, **options)
    assert report.mean().cd_l1 < baseline.mean().cd_l1


@pytest.mark.parametrize(
    ("build", "frame", "up", "points", "average", "scale"),
    [
        (layouts.pcn, "canonical", None, 16384, "category", 1000),
        (layouts.completion3d, "canonical", None, 2048, "category", 10_000),
        (layouts.mvp, "canonical", None, 2048, "scan", 10_000),
        (layouts.shapenet, "auto", "y", 8192, "category", 1000),
        (layouts.scannet, "auto", "y", 16384, "category", None),
        (layouts.pairs, "auto", None, 16384, "category", 1000),
    ],
)
def test_each_benchmark_has_its_own_rules_and_models_see_only_the_scan(
    build, frame, up, points, average, scale, command, calls, tmp_path
):
    folder = build(tmp_path)
    first = open_benchmark(folder).pairs[0]
    report = command(folder, "--category", first.category, "--limit", 1, "--json")
    assert (calls[0].frame, calls[0].up, calls[0].points) == (frame, up, points)
    assert np.array_equal(calls[0].scan, first.read_partial().points)
    assert (report["average"], report["scales"].get("cd_l2")) == (average, scale)
    assert report["scans"] == len(calls) == first.views
    if truth := first.read_complete():
        unit = np.linalg.norm(np.ptp(truth.points, axis=0)) if build is layouts.pairs else 1
        wanted = scale * score(calls[0].scan / unit, truth.points / unit).cd_l2
        assert report["input_alone"]["scans"][first.view(0).name]["cd_l2"] == pytest.approx(wanted)
    if build is layouts.shapenet:
        simple, moderate, hard = (it["cd_l2"] for it in report["input_alone"]["levels"].values())
        assert simple < moderate < hard


def test_kitti_is_framed_by_its_boxes_and_matched_against_references(command, calls, tmp_path):
    folder, cars = layouts.kitti(tmp_path / "kitti"), [whole("car", name) for name in ("d4", "e5")]
    for number, car in enumerate(cars):
        write(tmp_path / "shapes" / SYNSETS["car"] / f"{number}.npy", car)
    write(
        tmp_path / "shapes" / "chair" / "copy.npy", open_benchmark(folder).pairs[0].read_partial()
    )
    options = "--points", 2048, "--metric", "mmd,mmd-l2,fidelity-l2", "--json"
    report = command(folder, "--references", tmp_path / "shapes", *options)
    assert report["skipped"] == ["frame_2_car_0"] and "fewer than 16" in command.err
    assert calls[0].frame.size > 1
    scores = [score(np.resize(calls[0].scan, (2048, 3)), car) for car in cars]
    assert report["models"][0]["scans"]["frame_0_car_0"] == pytest.approx(
        {
            "fidelity": 0,
            "fidelity_l2": 0,
            "mmd": 1000 * min(each.cd_l1 for each in scores),
            "mmd_l2": 1000 * min(each.cd_l2 for each in scores),
        }
    )
    assert "no reference shapes of the category car" in command(
        folder, "--references", layouts.pcn(tmp_path / "pcn"), fails=True
    )
    assert "no true shapes" in command(folder, "--metric", "emd", fails=True)


def test_a_data_set_gives_references_from_all_its_splits(command, calls, pcn, tmp_path):
    write(pcn / "train/complete" / SYNSETS["table"] / "c3.pcd", half(whole(*SHAPES[2])))
    scannet = layouts.scannet(tmp_path / "scannet")
    scores = command(scannet, "--references", pcn, "--points", 2048, "--json")["models"][0]
    assert scores["categories"]["table"]["mmd"] == 0 < scores["categories"]["chair"]["mmd"]


def test_several_models_and_sizes_go_to_json_csv_and_a_plot(command, calls, tmp_path):
    files = [tmp_path / name for name in ("scores.json", "scores.csv", "plot.svg")]
    sizes = "--input-points", "16,64", "--points", 2048, "--points", 4096, "--emd-points", 32
    folder = layouts.completion3d(tmp_path / "set")
    models = "--model", "sdt-plus", "--model", "sdt"
    out = command(folder, *models, *sizes, *(f"--output={file}" for file in files))
    saved = json.loads(files[0].read_text())
    assert [(it["model"], it["input_points"], it["points"]) for it in saved["models"]] == [
        (model, given, made)
        for model in ("sdt-plus", "sdt")
        for given in (16, 64)
        for made in (2048, 4096)
    ]
    assert np.array_equal(calls[0].scan, calls[1].scan)
    assert {len(np.unique(call.scan, axis=0)) for call in calls} == {16, 64}
    for words in ("CD-L2 x 10000", "32 random points", saved["models"][0]["training_data"][0]):
        assert words in out
    means = [row for row in csv.DictReader(files[1].open()) if row["scope"] == "mean"]
    assert [float(row["EMD x 1000"]) for row in means] == [
        it["emd"] for it in saved["models"] + saved["inputs_alone"]
    ]
    assert "sdt, 4,096 points" in files[2].read_text()
    assert "exists already" in command(folder, "-o", files[1], fails=True)


def test_all_models_are_compared_and_the_worst_scans_listed(command, calls, pcn, tmp_path):
    options = "--model", "all", "--points", 2048, "--worst", 2, "-o", tmp_path / "a.svg", "--json"
    report = command(pcn, *options)
    assert [it["model"] for it in report["models"]] == [it.name for it in shipped_models()]
    scans = report["models"][0]["scans"]
    ranked = sorted(scans, key=lambda name: -scans[name]["cd_l1"])
    assert [it["scan"] for it in report["worst"]] == ranked[:2]
    assert report["worst"][0]["complete"] == str(pcn / "test/complete" / f"{ranked[0]}.pcd")
    assert "table" in (tmp_path / "a.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("build", "options", "hint"),
    [
        (layouts.pcn, "--pose heading --input-points 64", "--up y"),
        (layouts.mvp, "--category table --limit 1", "--frame canonical"),
        (layouts.kitti, "", "--up y"),
    ],
)
def test_the_worst_scans_are_saved_as_the_model_got_them(
    build, options, hint, command, calls, tmp_path
):
    folder = tmp_path / "the worst"
    out = command(
        build(tmp_path / "set"), *options.split(), "--points", 2048, "--save-worst", folder
    )
    files = sorted(folder.glob("partial/*.ply"))
    assert files and all(file.stem.replace("-", " ") in out for file in files)
    for file in files:
        assert any(np.array_equal(read(file).points, call.scan) for call in calls)
    if build is not layouts.kitti:
        assert len(open_benchmark(folder).pairs) == len(files)
    line = out.splitlines()[-1].partition(": ")[2]
    assert hint in line and f"{folder / 'partial'}/*.ply" in shlex.split(line)


def test_a_full_disk_costs_the_plot_but_not_the_scores(calls, pcn, tmp_path):
    resource = pytest.importorskip("resource")
    limits, shown = resource.getrlimit(resource.RLIMIT_FSIZE), io.StringIO()
    with redirect_stdout(shown), redirect_stderr(shown):
        resource.setrlimit(resource.RLIMIT_FSIZE, (300, limits[1]))
        try:
            status = run(["evaluate", str(pcn), "--points", "2048", f"-o{tmp_path}/a.pdf"], None)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (status, list(tmp_path.iterdir())) == (1, [pcn])
    assert "input alone" in shown.getvalue() and "a.pdf: cannot be written" in shown.getvalue()


def test_files_are_written_though_nobody_reads_the_table(calls, pcn, tmp_path, monkeypatch):
    def closed(study):
        raise OSError("closed")

    monkeypatch.setattr(scoreboard, "print_study", closed)
    assert run(["evaluate", str(pcn), "--points", "2048", f"-o{tmp_path}/a.json"], None) == 1
    assert json.loads((tmp_path / "a.json").read_text())["scans"] == 3


def test_the_truth_has_the_size_of_the_result_where_asked_or_stored(command, calls, tmp_path):
    multi = layouts.mvp_multi(tmp_path / "mvp")
    report = command(multi, "--points", "2048,4096", "--category", "bench", "--json")
    assert [it["truth_points"] for it in report["models"]] == [2048, 4096]
    report = command(layouts.pcn(tmp_path), "--points", 1024, "--thin-truth", "--json")
    assert report["models"][0]["truth_points"] == 1024


@pytest.mark.parametrize(
    "pattern", ["{synset}/{name}.pcd", "{name}.npy", "{kind}_{name}.xyz", "{synset}/{name}/00.ply"]
)
def test_saved_results_are_matched_by_id(pattern, command, pcn, tmp_path):
    files = [
        tmp_path / "theirs" / pattern.format(synset=SYNSETS[kind], kind=kind, name=name)
        for kind, name in SHAPES
    ]
    for file, shape in zip(files, SHAPES, strict=True):
        write(file, whole(*shape))
    (theirs,) = command(pcn, "--results", tmp_path / "theirs", "--json")["models"]
    assert (theirs["cd_l1"], theirs["points"]) == (pytest.approx(0, abs=1e-3), 2048)

    write(files[0].with_suffix(".csv"), whole(*SHAPES[0]))
    assert "are both results" in command(pcn, "--results", tmp_path / "theirs", fails=True)
    files[0].unlink(), files[1].unlink()
    refusal = command(pcn, "--results", tmp_path / "theirs", fails=True)
    assert "1 of 3 scans, such as 03001627/b2" in refusal


def test_names_stay_text(command, pcn, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = "=[bold]$\\frac$"
    (pcn / "PCN.json").write_text((pcn / "PCN.json").read_text().replace("table", "[red]@table"))
    for shape in SHAPES:
        write(tmp_path / name / f"{shape[1]}.npy", whole(*shape))
    out = command(pcn, "--results", name, "-o", "scores.csv", "-o", "plot.png")
    assert name in out and "[red]@table" in out
    assert next(csv.DictReader((tmp_path / "scores.csv").open()))["model"] == f"'{name}"


def test_a_pcn_layout_in_other_units_brings_a_warning(command, calls, pcn):
    write(pcn / "test/complete" / SYNSETS["chair"] / "a1.pcd", 1000 * whole(*SHAPES[0]))
    command(pcn, "--points", 2048)
    assert "--frame auto" in command.err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--points 2,048", "whole numbers"),
        ("--input-points 8", "from 16 up"),
        ("--points 2048,99999999", "not 99,999,999"),
        ("--metric hausdorff", "no score is called"),
        ("--metric mmd", "--references"),
        ("--category boat", "try chair, table"),
        ("--split val", "no val split"),
        ("--pose any --frame truth", "--pose"),
        ("--results {pcn}/test/complete --input-points 16", "as they are"),
        ("--model nothing", "is not a weight file"),
        ("--save-worst {pcn}", "not empty"),
        ("-o {pcn}/PCN.json/scores.csv", "cannot be written"),
        ("-o scores.xlsx", "must end in"),
        ("-o {pcn}/PCN.json --force", "never replaced"),
    ],
)
def test_a_mistake_is_refused_before_any_work(options, cause, command, calls, pcn):
    assert cause in command(pcn, *options.format(pcn=pcn).split(), fails=True)
    assert not calls


def test_the_papers_models_meet_their_bars_on_pcn(command, shared):
    bars = {"sdt": 11.5, "pcn": 12.5, "pcn+sdt": 12.5, "fewpoint": 12.5}
    report = command(shared / "data/pcn-dev", *(f"--model={name}" for name in bars), "--json")
    assert report["input_alone"]["cd_l1"] == pytest.approx(31.87, abs=0.01)
    for scores, bar in zip(report["models"], bars.values(), strict=True):
        assert scores["cd_l1"] <= bar
    sparse = command(shared / "data/pcn-dev", "--model=fewpoint", "--input-points=16", "--json")
    assert sparse["models"][0]["cd_l1"] <= 16.5
