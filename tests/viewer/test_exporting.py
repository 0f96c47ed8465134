import numpy as np
import trimesh
from viewer.driving import dialog_of, settle

from skeletail.core.io import read


def ask_to_export(window):
    window.commands.export.trigger()
    return dialog_of(window)


def test_the_default_is_a_merge_beside_the_scan(qtbot, completed, chair_file):
    ask_to_export(completed).confirm.click()
    settle(qtbot, completed.workspace)
    path = chair_file.with_name("chair-completed.ply")
    written = read(path)
    invented = written.attributes["invented"] == 1
    assert np.array_equal(written.points[~invented], read(chair_file).points) and invented.any()
    assert str(path) in completed.banner.text.text()


def test_result_alone_normals_and_mesh(qtbot, completed, tmp_path):
    dialog = ask_to_export(completed)
    dialog.result_only.click()
    dialog.normals.click()
    dialog.file.setText(f'"{tmp_path / "alone.csv"}"')  # as Windows copies a path
    dialog.confirm.click()
    settle(qtbot, completed.workspace)
    written = read(tmp_path / "alone.csv")
    assert np.allclose(written.points, completed.workspace.result.only.points, atol=1e-4)
    assert "nx" in written.attributes

    dialog = ask_to_export(completed)
    dialog.file.setText("solid.stl")
    assert dialog.mesh.isChecked()
    dialog.confirm.click()
    settle(qtbot, completed.workspace)
    assert trimesh.load(tmp_path / "solid.stl").is_watertight


def test_an_input_is_never_replaced_and_other_files_only_when_confirmed(
    qtbot, completed, chair_file
):
    original, other = chair_file.read_bytes(), chair_file.with_name("other.xyz")
    chair_file.with_name("link.ply").symlink_to(chair_file)
    other.write_text("precious")
    dialog = ask_to_export(completed)
    for name in ("chair.ply", "link.ply", "out.docx", str(chair_file.parent)):
        dialog.file.setText(name)
        dialog.confirm.click()
        dialog.confirm.click()
        assert dialog.isVisible() and dialog.problem.text()
    assert chair_file.read_bytes() == original

    dialog.file.setText(other.name)
    dialog.confirm.click()
    assert dialog.confirm.text() == "Replace" and not completed.workspace.activities
    dialog.confirm.click()
    settle(qtbot, completed.workspace)
    assert len(read(other)) > 1000
    assert completed.banner.notice.tone == "warning"  # XYZ cannot flag invented points


def test_a_place_that_cannot_be_written_is_told(qtbot, completed, chair_file):
    dialog = ask_to_export(completed)
    dialog.file.setText(str(chair_file / "out.ply"))
    dialog.confirm.click()
    settle(qtbot, completed.workspace)
    assert completed.banner.notice.tone == "error" and completed.workspace.result
