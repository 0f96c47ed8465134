import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from skeletail import read
from skeletail.assets import sample_scans

ROOT = Path(__file__).parents[1]
SHIPPED = ["core", "viewer", "assets"]


def test_a_wheel_holds_every_file_and_completes_a_scan_on_its_own(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for folder in SHIPPED:
        shutil.copytree(
            ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    for name in ("__init__.py", "main.py", "py.typed"):
        shutil.copy(ROOT / name, source)
    wanted = {path.relative_to(source) for path in source.rglob("*") if path.is_file()}
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, source]
    subprocess.run(build, check=True, capture_output=True, cwd=tmp_path)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    assert [path for path in wanted if not (site / "skeletail" / path).is_file()] == []

    code = "import skeletail.main as m; print(m.__file__); m.main()"
    command = [sys.executable, "-c", code, "complete", sample_scans()[0], "-o", "out.ply"]
    environment = os.environ | {"PYTHONPATH": str(site)}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.stdout.startswith(str(site)), done.stderr
    assert len(read(tmp_path / "out.ply")) == 16384


def test_main_py_runs_from_the_checkout(tmp_path):
    command = [sys.executable, ROOT / "main.py", "models"]
    assert "sdt" in subprocess.check_output(command, cwd=tmp_path, text=True)
