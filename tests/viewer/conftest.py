import gc
from dataclasses import replace

import pytest
from PyQt6.QtCore import QSettings, Qt
from viewer.driving import settle

from skeletail.assets import sample_scans
from skeletail.core.io import read, write
from skeletail.viewer.jobs.crew import Crew
from skeletail.viewer.state.workspace import Workspace
from skeletail.viewer.system import load_before_qt
from skeletail.viewer.window import MainWindow

FEW_POINTS = 2048

load_before_qt()


@pytest.fixture(scope="session")
def qapp(qapp, tmp_path_factory):
    qapp.setStyle("Fusion")
    qapp.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    # Qt's file dialog keeps its own history, which must not be the user's.
    folder = str(tmp_path_factory.mktemp("qt-settings"))
    QSettings.setPath(QSettings.Format.NativeFormat, QSettings.Scope.UserScope, folder)
    return qapp


@pytest.fixture(scope="session")
def chair():
    sample = read(next(path for path in sample_scans() if path.stem == "chair"))
    return sample.select(slice(None, None, 3))


@pytest.fixture
def chair_file(chair, tmp_path):
    write(tmp_path / "chair.ply", chair)
    return tmp_path / "chair.ply"


@pytest.fixture(scope="session")
def room():
    from scenes import room_corner

    return room_corner()


@pytest.fixture
def room_file(room, tmp_path):
    write(tmp_path / "room.ply", room.points[::3])
    return tmp_path / "room.ply"


@pytest.fixture
def benchmark(chair, tmp_path):
    """Three scans in PCN's layout."""
    whole = chair.points - chair.points.mean(0)
    for name, count in (("a", 1500), ("b", 100), ("c", 600)):
        write(tmp_path / f"set/test/partial/1/{name}/00.pcd", whole[:count])
        write(tmp_path / f"set/test/complete/1/{name}.pcd", whole)
    return tmp_path / "set"


@pytest.fixture
def workspace():
    workspace = Workspace()
    workspace.options = replace(workspace.options, points=FEW_POINTS)
    return workspace


@pytest.fixture
def crew(qtbot, workspace):
    """The workers alone, for behaviour that needs no widgets."""
    crew = Crew(workspace)
    yield crew
    crew.runner.close()
    crew.runner.join()


@pytest.fixture
def window(qtbot, tmp_path):
    window = MainWindow(tmp_path / "settings.json")
    window.workspace.options = replace(window.workspace.options, points=FEW_POINTS)
    window.resize(1280, 720)
    with qtbot.waitExposed(window):
        window.show()
    window.activateWindow()
    yield window
    if window.isVisible():
        settle(qtbot, window.workspace)
    window.discard_and_close()
    window.crew.runner.join()
    window.deleteLater()
    qtbot.wait(1)
    gc.collect()  # here, since a worker's thread must not be the one to free widgets


@pytest.fixture
def completed(qtbot, window, chair_file):
    """A window that shows a completed chair."""
    window.crew.opener.open([chair_file])
    settle(qtbot, window.workspace)
    return window
