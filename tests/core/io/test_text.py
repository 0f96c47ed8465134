import csv

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from skeletail.core import io
from skeletail.core.cloud import PointCloud


def rows(points, pattern="{x} {y} {z}", number="{:.3f}".format):
    cells = ({"x": number(x), "y": number(y), "z": number(z)} for x, y, z in points)
    return "".join(pattern.format(i=i, **row) + "\n" for i, row in enumerate(cells, 1))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(
    separator=st.sampled_from([",", ", ", ";", "; ", "\t", " ", "   ", "|"]),
    mark=st.sampled_from(".,"),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]),
    title=st.sampled_from(["", "Aufmaß 3 of hall 2\n\n", "# 1 2 3\n", "2024 05 12 10 30\n"]),
    order=st.permutations(["x", "y", "z", "i"]),
    quoted=st.booleans(),
    ends_last_line=st.booleans(),
)
def test_any_way_of_saving_gives_the_same_points(
    saved, survey, separator, mark, line_end, encoding, title, order, quoted, ends_last_line
):
    quote = '"' if quoted or mark in separator else ""
    pattern = separator.join(f"{quote}{{{name}}}{quote}" for name in order)
    header = pattern.format(x="X", y="Y", z="Z", i="Nr")
    text = f"{title}{header}\n{rows(survey, pattern).replace('.', mark)}"
    text = text if ends_last_line else text.rstrip()
    cloud = io.read(saved("a.csv", text.replace("\n", line_end).encode(encoding)))
    assert_array_equal(cloud.points, survey)
    assert_array_equal(cloud.attributes["Nr"], np.arange(1, 41))


@pytest.mark.parametrize(
    ("before", "pattern", "after"),
    [
        ("", "{i} {x} {y} {z}", ""),
        ("", "P{i},{x},{y},{z},oak tree", ""),
        ("", "{x},{y},{z},", ",,,\n,,,\n"),
        ("", "{x} {y} {z} # seen", "\x1a"),
        ("", "({x}, {y}, {z})", ""),
        ("0,1,2\n", "{x},{y},{z}", ""),
        (",0,1,2\n", "{i},{x},{y},{z}", ""),
        ("a,b,c\n", "{x},{y},{z}", "End of report\n"),
        ("sep=;\nP;N;E;H;Code\n", "{i};{y};{x};{z};wall", ""),
        ("Easting (m),Northing (m),Elevation (m)\n", "{x},{y},{z}", ""),
        ("Z [m] Y [m] X [m]\n", "{z} {y} {x}", ""),
        ("//X Y Z Scalar field\n40\n", "{x} {y} {z} 7", ""),
        ("Point ID X Y Z\n", "7 {x} {y} {z}", ""),
        ("# Columns: z y x\n", "{z} {y} {x}", ""),
        ("# These are x y z values\n", "{x} {y} {z} 0.5", ""),
        ("z y x\n", "{z},{y},{x}", ""),
        ("x y z\n", "{x} {y} {z} 0.5", ""),
        ('"x" "y" "z"\n', '"{i}" {x} {y} {z}', ""),
        ("index,intensity,pt_z,pt_y,pt_x\n", "3,4,{z},{y},{x}", ""),
        ("Points:2,Points:1,Points:0\n", "{z},{y},{x}", ""),
        ("id,x,y,z\n,m,m,m\n", "{i},{x},{y},{z}", "Total,1.0,2.0,3.0\n"),
        ("name,x,y,z\n", "a,{x},{y},{z}", "Sum,1.0,2.0,3.0\n"),
        ("x,y,z,lat,lon,note\n", "{x},{y},{z},49.1,7.2,", ""),
        ("| x | y | z |\n|---|---|---|\n", "| {x} | {y} | {z} |", ""),
        ("At 29 C, 41 um, 28, no. 48\n", "{x} {y} {z}", ""),
        ("x;y;z;note\n-;m;m;m\n", "{x};{y};{z};a, b", ""),
        ("40 1 0\n", "{x} {y} {z} 0.5", ""),
    ],
)
def test_layouts(saved, points, before, pattern, after):
    cloud = io.read(saved("a.txt", before + rows(points, pattern) + after))
    assert_array_equal(cloud.points, points)


@pytest.mark.parametrize(
    "number",
    [
        lambda value: f"{value:,.3f}",
        lambda value: f"({-value})",
        lambda value: f"{value:_.3f}".replace(".", ",").replace("_", "."),
        lambda value: f"{value:_.3f}".replace(".", ",").replace("_", "\u00a0"),
        lambda value: f"{value:_.3f}".replace("_", "'"),
        lambda value: f"{value:.9E}".replace(".", ","),
        lambda value: f"{value:.9E}".replace("E", "D"),
        lambda value: f"{value}".replace("-", "\u2212"),
    ],
)
def test_spellings_of_numbers(saved, survey, number):
    assert_array_equal(
        io.read(saved("a.csv", rows(-survey, "{x};{y};{z}", number))).points, -survey
    )


def test_words_and_empty_cells_beside_decimal_commas(saved, points):
    text = rows(points, "St_ Peter, {i};{x};{y};{z};;{x}").replace(".", ",").replace("_", ".")
    cloud = io.read(saved("a.csv", f"name;x;y;z;empty;value\n{text}"))
    assert_array_equal(cloud.points, points)
    assert cloud.attributes["name"][1] == "St. Peter, 2"
    assert np.isnan(cloud.attributes["empty"]).all()
    assert_array_equal(cloud.attributes["value"], points[:, 0])


def test_rows_without_a_reading_are_dropped_and_counted(saved, points):
    gaps = "nan,nan,nan\n1.5,,2.5\n#N/A,1.5,2.5\n1.5,inf,NA\n"
    cloud = io.read(saved("a.csv", f"x,y,z\n{gaps}{rows(points, '{x},{y},{z}')}"))
    assert_array_equal(cloud.points, points)
    assert cloud.dropped == 4


@pytest.mark.parametrize("count", [1, 2, 20])
def test_joined_files_repeat_their_header(saved, points, count):
    text = "".join("x,y,z\n" + rows(part, "{x},{y},{z}") for part in np.split(points, [count]))
    assert_array_equal(io.read(saved("a.csv", text)).points, points)


def test_a_long_file_is_read_across_chunks(saved, rng):
    points = rng.normal(size=(30_000, 3)).round(3) + 9
    text = rows(points[:20_000], number=str) + "# pause\n" + rows(points[20_000:], number=str)
    assert_array_equal(io.read(saved("a.xyz", text)).points, points)


def test_unnamed_colors_and_normals_are_told_apart(saved, points, colors):
    normals = points / np.linalg.norm(points, axis=1, keepdims=True)
    for extra in ([colors, normals], [normals, colors / 255], [points[:, :1], colors, normals]):
        table = np.hstack([points, *extra])
        cloud = io.read(saved("a.xyz", "".join(f"{' '.join(map(str, r))}\n" for r in table)))
        assert_array_equal(cloud.colors, colors)
        assert_array_equal(cloud.attributes["nz"], normals[:, 2])


def test_pts_counts_each_of_its_scans(saved, refused, points):
    text = f"15\n{rows(points[:15])}25\n{rows(points[15:])}"
    assert_array_equal(io.read(saved("a.pts", text)).points, points)
    refused(saved("a.pts", f"41\n{rows(points)}"), "claims 41 points")


def test_columns_settle_an_unclear_order(saved, refused, points, colors):
    text = "".join(
        f"{r} {g} {b} {x} {y} {z}\n" for (r, g, b), (x, y, z) in zip(colors, points, strict=True)
    )
    path = saved("a.txt", text)
    refused(path, "--columns")
    cloud = io.read(path, columns="rgbxyz")
    assert_array_equal(cloud.points, points)
    assert_array_equal(cloud.colors, colors)
    refused(path, "has 6 columns", columns="xyz")


def test_faults_are_named(saved, refused, points):
    text = rows(points)
    for content, cause in [
        (text + "1.500 2.500", "line 41 is cut off"),
        (text + "1.500 2.500 3.5", "cut off inside its last number"),
        (text + "1.5 2.5 3.5 4.5\n", "line 41 has more cells"),
        (text + "1.5 2.5x 3.5\n", "line 41: '2.5x' is not a number"),
        (text + "1,5 2,5 3,5\n", "line 41: '1,5' is not a number"),
        ("l.5 2.5 3.5\n" + text, "line 1: 'l.5' is not a number"),
        (rows(points, "{x},{y},{z}") + "1.500,2.500,", "cut off before its last number"),
        ("x y intensity\n" + text, "one column each for x, y and z"),
        ("x[m] y[m] z[mm]\n" + text, "different units"),
        ("lon lat alt\n" + text, "degrees"),
        (rows(points * [1e-6, 1e-6, 1] + [7.8, 49.8, 300], number=str), "degrees"),
        ("x,y,z\n" + rows(points, "{x},{y},{z}").replace(".", ","), "both separator and decimal"),
        (rows(abs(points) * 250, "{x};{y};{z}", "{:,.0f}".format), "grouped thousands"),
        ("Dear reader,\nno points here.\n", "no rows of three or more numbers"),
    ]:
        refused(saved("a.txt", content), cause)


def test_text_stays_text_in_a_spreadsheet(tmp_path, points):
    labels = np.array(["=1+1", "a,b", '"q"\nr', "@x"] * 10, "T")
    io.write(tmp_path / "a.csv", PointCloud(points, attributes={"=cmd()": labels}))
    with (tmp_path / "a.csv").open(newline="") as file:
        table = list(csv.reader(file))
    assert [row[3] for row in table[:5]] == ["'=cmd()", "'=1+1", "a,b", '"q" r', "'@x"]
    assert_array_equal(io.read(tmp_path / "a.csv").points, points)


@pytest.mark.parametrize("padding", range(3))
def test_utf8_is_known_wherever_its_first_block_ends(saved, padding):
    name = "\u6905\u5b50" * 200
    text = f"x,y,z,name{' ' * padding}\n" + f"1.5,2.5,3.5,{name}\n" * 60
    assert set(io.read(saved("a.csv", text)).attributes["name"]) == {name}
