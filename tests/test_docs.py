"""The manual's Python examples run, and its links lead somewhere."""

import re
from pathlib import Path

import layouts
import numpy as np
import pytest
from scenes import room_corner

from skeletail import read, write
from skeletail.assets import sample_scans

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLES = [
    pytest.param(code, id=page.name)
    for page in PAGES
    if page.name != "plugins.md"  # its example is a package, which test_plugins.py installs
    for code in re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
]
# What the examples expect their reader to have.
PROPS = {
    "room.ply": lambda path: write(path, room_corner(0).points),
    "site.laz": lambda path: write(path, read(sample_scans()[0]).points + np.array([0, 0, 311])),
    "PCN": layouts.pcn,
}


@pytest.mark.parametrize("code", EXAMPLES)
def test_an_example_runs(code, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, make in PROPS.items():
        if f'"{name}"' in code:
            make(tmp_path / name)
    before = set(tmp_path.iterdir())
    exec(code, {})
    assert capsys.readouterr().out or set(tmp_path.iterdir()) > before


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_heading(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)
