import numpy as np
import pytest

from skeletail.core import io
from skeletail.core.errors import SkeletailError


@pytest.fixture
def points(rng):
    """[40, 3] with three decimals, so that text holds them exactly."""
    return rng.uniform(-9, 9, (40, 3)).round(3)


@pytest.fixture
def survey(points):
    return (points + np.array([412_300, 5_523_100, 310])).round(3)


@pytest.fixture
def colors(rng):
    return rng.integers(0, 256, (40, 3), np.uint8)


@pytest.fixture
def saved(tmp_path):
    """Saves text or bytes under a name, and gives the path."""

    def save(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def refused():
    """Asserts that reading fails with one line that names the file and matches the cause."""

    def check(path, cause, **options):
        with pytest.raises(SkeletailError) as caught:
            io.read(path, **options)
        name, _, rest = str(caught.value).partition(": ")
        assert name == str(path)
        assert cause in rest
        assert rest.isprintable()
        return caught.value

    return check
