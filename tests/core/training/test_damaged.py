"""Damaged run folders and sets of shapes are refused by name."""

import io
import shutil
import tarfile
from pathlib import Path

import numpy as np
import pytest
import trimesh

from skeletail import SkeletailError
from skeletail.core.data.archives import pack_shapes, read_shapes
from skeletail.core.data.credits import credit_line
from skeletail.core.data.procedural import generate
from skeletail.core.training import loop
from skeletail.core.training.run import Run

STORED = Path(__file__).parents[2] / "fixtures/run-1"
BOX = trimesh.creation.box().export(file_type="ply", encoding="ascii")


def resume(folder):
    return list(loop.train(*Run(folder).read_settings(), folder, resume=True))


def archive(path, members):
    with tarfile.open(path, "w:gz") as tar:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))


def test_a_checkpoint_with_one_wrong_bit_is_refused(tmp_path):
    folder = shutil.copytree(STORED, tmp_path / "run")
    resume(folder)
    content = bytearray((folder / "checkpoint.safetensors").read_bytes())
    content[-1000] ^= 1
    (folder / "checkpoint.safetensors").write_bytes(content)
    with pytest.raises(SkeletailError, match=r"checkpoint.safetensors: .*damaged.*--init"):
        resume(folder)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"steps": 8', '"steps": null'),
        ('"steps": 8', '"steps": "8"'),
        ('"seed": 0', '"seed": -1'),
        ('"batch": 2', '"batch": 0'),
        ('"sdt-plus"', '"sdt-minus"'),
    ],
)
def test_wrong_settings_are_refused(old, new, tmp_path):
    (tmp_path / "run.json").write_text((STORED / "run.json").read_text().replace(old, new))
    with pytest.raises(SkeletailError, match=r"run\.json: "):
        resume(tmp_path)


def test_a_packed_set_with_any_byte_wrong_is_whole_or_refused(tmp_path, rng):
    path, table = tmp_path / "shapes.npz", generate("table", 0)
    pack_shapes([table], "ours", path)
    content, refused = path.read_bytes(), 0
    for at in rng.integers(len(content), size=40):
        path.write_bytes(content[:at] + bytes([content[at] ^ 4]) + content[at + 1 :])
        try:
            np.testing.assert_allclose(read_shapes(path)[0][0].vertices, table.vertices, atol=1e-3)
        except SkeletailError as error:
            refused += "shapes.npz" in str(error)
    assert refused > 20


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"box.ply": BOX.rstrip()[:-1] + b"99\n"}, "box.ply: a face names a vertex"),
        ({"box.ply": BOX[:30]}, "box.ply: cut off"),
        ({"box.obj": b"v 0 0 0"}, "holds no PLY files"),
    ],
)
def test_a_bad_archive_is_refused(members, cause, tmp_path):
    archive(tmp_path / "boxes.tar.gz", members)
    with pytest.raises(SkeletailError, match=f"boxes.tar.gz: {cause}"):
        read_shapes(tmp_path)


def test_the_side_files_that_macos_adds_to_an_archive_are_ignored(tmp_path):
    archive(tmp_path / "boxes.tar.gz", {"._box.ply": b"\0\5\26\7", "box.ply": BOX})
    assert [len(shape.faces) for shape in read_shapes(tmp_path)[0]] == [12]


def test_credits_from_a_spreadsheet_are_read(tmp_path):
    text = "Our meshes;;\r\nFile;Source;Terms\r\na;Müller, Köln;CC0\r\n;;\r\nb;Müller, Köln;MIT\r\n"
    (tmp_path / "credits.csv").write_bytes(text.encode("utf-16"))
    assert credit_line(tmp_path) == "Müller, Köln (CC0, MIT)"
