"""LAS, LAZ and E57."""

import struct
import sys

import laspy
import numpy as np
import pye57
import pytest
from laspy.vlrs.known import GeoKeyDirectoryVlr, GeoKeyEntryStruct, WktCoordinateSystemVlr
from laspy.vlrs.vlrlist import VLRList
from numpy.testing import assert_allclose, assert_array_equal

from skeletail.core import io
from skeletail.core.cloud import PointCloud, join

GEOGRAPHIC = 'GEOGCS["WGS 84",UNIT["degree",0.0174532925199433]]'
PROJECTED = f'PROJCS["WGS 84 / UTM zone 32N",{GEOGRAPHIC},UNIT["metre",1]]'


def make_las(path, points, point_format=3, records=(), extended=()):
    header = laspy.LasHeader(point_format=point_format)
    header.scales, header.offsets = [0.001, 0.002, 0.0005], points.min(0).round()
    header.vlrs.extend(records)
    header.add_extra_dims(
        [
            laspy.ExtraBytesParams("echo width", "u2", scales=np.array([0.1]), offsets=np.zeros(1)),
            laspy.ExtraBytesParams("triple", "3i2"),
            *(laspy.ExtraBytesParams(f"Normal{axis}", "f4") for axis in "XYZ"),
        ]
    )
    data = laspy.LasData(header)
    data.xyz = points
    rng = np.random.default_rng(1)
    for dimension in header.point_format.dimensions[3:]:
        top = 99 if not dimension.is_standard else min(dimension.max, 60_000)
        shape = (len(points), 3) if dimension.num_elements == 3 else len(points)
        data[dimension.name] = rng.integers(0, int(top) + 1, shape)
    if extended:
        data.evlrs = VLRList(extended)
    data.write(path)
    return path


@pytest.mark.parametrize("suffix", [".las", ".laz"])
@pytest.mark.parametrize("point_format", [0, 3, 6, 8])
def test_las_is_written_back_bit_for_bit(tmp_path, survey, point_format, suffix):
    system = [WktCoordinateSystemVlr(PROJECTED)]
    where = {"extended" if point_format == 8 else "records": system}
    source = make_las(tmp_path / f"a{suffix}", survey, point_format, **where)
    io.write(tmp_path / f"b{suffix}", io.read(source))
    before, after = laspy.read(source), laspy.read(tmp_path / f"b{suffix}")
    assert after.points.array.tobytes() == before.points.array.tobytes()
    assert after.header.version == before.header.version
    assert_array_equal(after.xyz, before.xyz)
    assert PROJECTED in [getattr(r, "string", "") for r in [*after.vlrs, *(after.evlrs or ())]]


def test_published_las_files_are_written_back_bit_for_bit(shared, tmp_path):
    for source in (shared / "formats" / "public").glob("*.la[sz]"):
        io.write(tmp_path / source.name, io.read(source))
        before, after = laspy.read(source), laspy.read(tmp_path / source.name)
        assert after.points.array.tobytes() == before.points.array.tobytes()
        assert [r.record_data_bytes() for r in after.vlrs] == [
            r.record_data_bytes() for r in before.vlrs
        ]


@pytest.mark.parametrize(
    ("offset", "patch"), [(25, b"\0"), (26, "Müller".encode("latin-1")), (100, bytes(4)), (0, b"")]
)
def test_odd_headers_still_take_invented_points(tmp_path, saved, points, offset, patch):
    """Version 1.0, text that is not ASCII, undescribed extra bytes, a field that cannot be 0."""
    header = laspy.LasHeader(point_format=1, version="1.1")
    scaled = laspy.ExtraBytesParams("a", "u8", scales=np.ones(1), offsets=np.full(1, 10.0))
    header.add_extra_dim(scaled)
    data = laspy.LasData(header)
    data.xyz = points
    data.write(tmp_path / "a.las")
    content = bytearray((tmp_path / "a.las").read_bytes())
    content[offset : offset + len(patch)] = patch
    invented = PointCloud(points + 1, attributes={"invented": np.ones(40, "u1")})
    io.write(tmp_path / "b.laz", join([io.read(saved("a.las", bytes(content))), invented]))
    assert_array_equal(laspy.read(tmp_path / "b.laz").synthetic, np.arange(80) >= 40)


def test_attributes_take_their_las_fields_only_where_they_fit(tmp_path, points):
    attributes = {"Classification": np.arange(40), "intensity": np.linspace(0, 1, 40)}
    io.write(tmp_path / "a.las", PointCloud(points, attributes=attributes))
    data = laspy.read(tmp_path / "a.las")
    assert_array_equal(data.classification, attributes["Classification"])
    assert_array_equal(data.source_intensity, attributes["intensity"])


def test_degrees_are_refused_by_name(tmp_path, refused, points):
    keys = GeoKeyDirectoryVlr()
    keys.geo_keys = [GeoKeyEntryStruct(1024, 0, 1, 2), GeoKeyEntryStruct(2048, 0, 1, 4326)]
    keys.geo_keys_header.number_of_keys = 2
    for record, name in [(WktCoordinateSystemVlr(GEOGRAPHIC), "WGS 84"), (keys, "EPSG:4326")]:
        refused(make_las(tmp_path / "a.las", points, records=[record]), f"degrees ({name})")


@pytest.mark.parametrize("suffix", [".las", ".laz"])
@pytest.mark.parametrize(("field", "offset"), [("<Q", 247), ("<I", 100), ("<I", 243), ("<I", 96)])
def test_a_header_that_claims_too_much(tmp_path, saved, refused, points, suffix, field, offset):
    content = bytearray(make_las(tmp_path / f"a{suffix}", points, 6).read_bytes())
    struct.pack_into(field, content, offset, 4_000_000_000)
    refused(saved(f"b{suffix}", bytes(content)), "cut off")


def test_e57_poses_are_applied_and_invalid_points_dropped(tmp_path, saved, refused, points, colors):
    fields = dict(zip(["cartesianX", "cartesianY", "cartesianZ"], points.T.copy(), strict=True))
    fields |= zip(["colorRed", "colorGreen", "colorBlue"], colors.T.copy(), strict=True)
    fields["cartesianInvalidState"] = (np.arange(40) >= 30).astype(np.int8) * 2
    quarter_turn, shift = np.array([1, 0, 0, 1]) / 2**0.5, np.array([412_300.5, 5_523_100.5, 3])
    with pye57.E57(str(path := tmp_path / "a.e57"), "w") as file:
        file.write_scan_raw(fields)
        file.write_scan_raw(fields, rotation=quarter_turn, translation=shift)
    cloud = io.read(path)
    turned = points[:30, [1, 0, 2]] * [-1, 1, 1] + shift
    assert_allclose(cloud.points, np.concatenate([points[:30], turned]), rtol=0, atol=1e-5)
    assert_array_equal(cloud.colors[30:], colors[:30])
    assert cloud.dropped == 20
    refused(saved("cut.e57", path.read_bytes()[:-1024]), "cut off")


def test_a_laz_table_of_a_billion_chunks_is_refused(tmp_path, saved, refused, points):
    io.write(tmp_path / "a.laz", points)
    content = bytearray((tmp_path / "a.laz").read_bytes())
    (table,) = struct.unpack_from("<q", content, struct.unpack_from("<I", content, 96)[0])
    struct.pack_into("<I", content, table + 4, 10**9)
    refused(saved("b.laz", bytes(content)), "cut off")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems' names are Unicode")
def test_an_e57_name_need_not_be_unicode(tmp_path, points):
    with pye57.E57(str(tmp_path / "a.e57"), mode="w") as file:
        file.write_scan_raw({f"cartesian{axis}": points[:, i] for i, axis in enumerate("XYZ")})
    path = (tmp_path / "a.e57").rename(tmp_path / "T\udcfcr.e57")
    assert_allclose(io.read(path).points, points, atol=1e-5)
