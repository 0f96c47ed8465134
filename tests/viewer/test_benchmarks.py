"""Opening each benchmark's folder in the window."""

import layouts
import numpy as np
import pytest
from viewer.driving import settle

from skeletail.core.data.benchmarks import open_benchmark
from skeletail.core.data.benchmarks.shapenet import normalised
from skeletail.viewer.state.sources import Companions, known_up, scans_in


@pytest.mark.parametrize(
    ("build", "up"),
    [
        (layouts.pcn, "canonical"),
        (layouts.completion3d, "canonical"),
        (layouts.mvp, "canonical"),
        (layouts.mvp_multi, "canonical"),
        (layouts.shapenet, "+y"),
        (layouts.kitti, "+z"),
        (layouts.scannet, "+y"),
        (layouts.pairs, None),
    ],
)
def test_each_shape_is_listed_with_its_truth_and_pose(build, up, tmp_path):
    folder = build(tmp_path)
    for source, pair in zip(scans_in(folder), open_benchmark(folder).pairs, strict=True):
        assert known_up(source) == up
        assert len(source.read()) == len(pair.read_partial())
        reference, truth = Companions.beside(source).reference, pair.read_complete()
        assert (reference is None) == (truth is None)
        if truth:
            assert np.allclose(normalised(reference.read()).points, normalised(truth).points)


def test_a_cropped_shape_is_completed_and_scored(qtbot, workspace, crew, tmp_path):
    crew.opener.open([layouts.shapenet(tmp_path)])
    settle(qtbot, workspace)
    assert len(workspace.result.only.scan) == 2048
    assert len(workspace.yardstick.reference.points) == 8192


def test_choosing_a_listed_file_that_is_cut_off_names_it(qtbot, workspace, crew, chair_file):
    broken = chair_file.with_name("cut-off.ply")
    broken.write_bytes(chair_file.read_bytes()[:-500])
    crew.opener.open([chair_file, broken])
    settle(qtbot, workspace)
    crew.opener.show(workspace.scans.sources[1])
    settle(qtbot, workspace)
    assert workspace.notice.text.startswith(f"{broken}: ") and "cut off" in workspace.notice.text
    assert workspace.scans.sources == (workspace.document.source,)
