import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from skeletail import read
from skeletail.assets import sample_scans
from skeletail.core.models.catalog import describe

ROOT = Path(__file__).parents[1]
SHIPPED = ["core", "viewer", "assets"]


def files_in(folder):
    return {
        path.relative_to(folder): path.stat().st_mtime_ns
        for path in folder.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A wheel, unpacked as pip would. Nothing may change in it."""
    folder = tmp_path_factory.mktemp("wheel")
    source, site = folder / "source", folder / "site"
    for name in SHIPPED:
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("__init__.py", "main.py", "py.typed"):
        shutil.copy(ROOT / name, source)
    wanted = files_in(source).keys()
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, source]
    subprocess.run(build, check=True, capture_output=True, cwd=folder)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    installed = files_in(site / "skeletail")
    assert installed.keys() == wanted
    yield site
    assert files_in(site / "skeletail") == installed


def start(site, folder, *arguments):
    code = "import skeletail.main as m; print(m.__file__, flush=True); m.main()"
    homes = {f"XDG_{kind}_HOME": str(folder / kind) for kind in ("CONFIG", "DATA")}
    process = subprocess.Popen(
        [sys.executable, "-c", code, *arguments],
        cwd=folder,
        env=os.environ | homes | {"PYTHONPATH": str(site)},
        stdout=subprocess.PIPE,
        text=True,
    )
    assert process.stdout.readline().startswith(str(site))
    return process


def test_a_wheel_completes_a_scan_and_trains(site, tmp_path):
    brief = ["--steps", "2", "--set", "batch=2", "--set", "validation_scans=0"]
    processes = [
        start(site, tmp_path, "complete", sample_scans()[0], "-o", "out.ply"),
        start(site, tmp_path, "train", "-o", "run", "--init", "pcn", *brief),
    ]
    for process in processes:
        process.communicate(timeout=120)
        assert process.returncode == 0
    assert len(read(tmp_path / "out.ply")) == 16384
    seen = describe(tmp_path / "run").card["samples_seen"]
    assert seen == describe("pcn").card["samples_seen"] + 4


@pytest.mark.skipif(not (shutil.which("xdotool") and os.getenv("DISPLAY")), reason="needs X")
def test_a_wheel_opens_a_scan_in_its_window(site, tmp_path):
    scan = shutil.copy(sample_scans()[0], tmp_path / "packaged.ply")
    with start(site, tmp_path, scan) as process:
        try:
            search = ["xdotool", "search", "--sync", "--onlyvisible", "--name", "packaged"]
            assert subprocess.check_output(search, timeout=60).strip()
        finally:
            process.kill()


def test_main_py_runs_from_the_checkout(tmp_path):
    command = [sys.executable, ROOT / "main.py", "models"]
    assert "sdt" in subprocess.check_output(command, cwd=tmp_path, text=True)
