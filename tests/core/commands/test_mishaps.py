"""Odd names, Ctrl+C, closed pipes, and what Windows does differently."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from skeletail.assets import sample_scans
from skeletail.core import pipeline
from skeletail.core.commands.app import expand_wildcards, run
from skeletail.core.commands.batch import plan
from skeletail.core.io import records

CHAIR = next(path for path in sample_scans() if path.stem == "chair")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's names or devices")


def complete(*arguments):
    return run(["complete", "--points", "2048", *map(str, arguments)], open_window=None)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@on_linux
def test_odd_names_are_kept_on_disk_and_shown_on_one_line(capsys):
    names = ["-a b", "new\nline", "\udcff\x1b[2J", "[red]$x", "=1+1", "l" * 251]
    for name in names:
        shutil.copy(CHAIR, f"{name}.ply")
    assert complete("-o", "out", "--", *(f"{name}.ply" for name in names), "no\nne.ply") == 1
    assert {path.stem for path in Path("out").iterdir()} == set(names)
    out, err = (text.splitlines() for text in capsys.readouterr())
    assert len(out) == 7 and all(line.isprintable() for line in out + err)
    assert err[-1] == r"  no\nne.ply: no such file"


@pytest.mark.parametrize("line", ["{0}", "evaluate {0}", "complete {0}.ply -o a.ply", "info {0}"])
def test_a_name_that_is_too_long_is_one_line(line, capsys):
    assert run(line.format("l" * 300).split(), open_window=None) in (1, 2)
    assert len(capsys.readouterr().err.splitlines()) == 1


def test_a_read_only_folder_is_found_before_any_work(monkeypatch, capsys):
    def refuse(*_):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(Path, "touch", refuse)
    monkeypatch.delattr(pipeline, "complete")
    assert complete(CHAIR, "-o", "new/a.ply") == 1
    assert capsys.readouterr().err.endswith("a.ply: cannot be written: Read-only file system\n")


def test_ctrl_c_in_a_batch_keeps_what_is_done_and_what_was_there(monkeypatch, capsys):
    def write_once(file, columns, write=records.write_binary):
        if Path("out/a.ply").exists():
            raise KeyboardInterrupt
        write(file, columns)

    monkeypatch.setattr(records, "write_binary", write_once)
    Path("out").mkdir()
    Path("out/b.ply").write_text("mine")
    scans = [shutil.copy(CHAIR, name) for name in ("a.ply", "b.ply")]
    assert complete(*scans, "-o", "out", "--force") == 130
    assert sorted(path.name for path in Path("out").iterdir()) == ["a.ply", "b.ply"]
    assert (Path("out/b.ply").read_text(), capsys.readouterr().err) == ("mine", "")


@on_linux
@pytest.mark.parametrize("is_full", [False, True])
def test_a_closed_pipe_is_quiet_and_a_full_stdout_is_one_line(is_full):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe, Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [sys.executable, "-Im", "skeletail.main", "info", CHAIR],
            stdout=full if is_full else pipe,
            stderr=subprocess.PIPE,
        )
    assert (done.returncode, len(done.stderr.splitlines())) == (1, is_full)


def test_wildcards_are_expanded_but_brackets_are_part_of_a_name():
    for name in ("b[1].ply", "a[1].ply", "a1.ply"):
        Path(name).touch()
    words = expand_wildcards(["*[1].ply", "a[1].ply", "*.las", "~a", "~"])
    assert words == ["a[1].ply", "b[1].ply", "a[1].ply", "*.las", "~a", str(Path.home())]


def test_files_are_told_apart_on_a_drive_that_does_not_number_them(monkeypatch):
    def unnumbered(path, stat=Path.stat, **options):
        mode, _, *rest = stat(path, **options)
        return os.stat_result((mode, 0, *rest))

    Path("out").mkdir()
    Path("a.ply").touch()
    monkeypatch.setattr(Path, "stat", unnumbered)
    assert list(plan([Path()], "out", None, reads=[".ply"], writes=()).outputs) == [Path("a.ply")]
