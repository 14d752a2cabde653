"""Old Excel files, made by changing single records of the sample."""

import struct
from pathlib import Path

import pytest

from actviz.formats.tables import read_file

SAMPLE = (Path(__file__).parents[2] / "data" / "tables" / "old-excel.xls").read_bytes()
LABEL, DIMENSIONS, CODE_PAGE = b"\xfd\x00\x0a\x00", b"\x00\x02\x0e\x00", b"\x42\x00\x02\x00"


def read_changed(folder, record, content, offset=4):
    data, place = bytearray(SAMPLE), SAMPLE.rindex(record) + offset
    data[place : place + len(content)] = content
    (folder / "a.xls").write_bytes(data)
    return read_file(folder / "a.xls")


@pytest.mark.parametrize(
    ("row", "column", "cause"), [(65_535, 255, "too large"), (65_535, 65_535, "more than 1,100 columns")]
)
def test_a_far_cell_is_refused_before_its_rectangle_is_filled(tmp_path, monkeypatch, row, column, cause):
    monkeypatch.setattr("python_calamine.CalamineWorkbook", None)
    with pytest.raises(ValueError, match=cause):
        read_changed(tmp_path, LABEL, struct.pack("<2H", row, column))


@pytest.mark.parametrize("rows", [(0, 2**32 - 1), (100, 5)])
def test_an_impossible_range_is_damage(tmp_path, rows):
    with pytest.raises(ValueError, match="damaged"):
        read_changed(tmp_path, DIMENSIONS, struct.pack("<2I", *rows))


def test_a_sheet_that_is_only_formatted_to_its_end_is_read(tmp_path):
    assert len(read_changed(tmp_path, DIMENSIONS, struct.pack("<2I2H", 0, 65_536, 0, 256)).lines) == 30


def test_a_password_is_named(tmp_path):
    with pytest.raises(ValueError, match="has a password"):
        read_changed(tmp_path, CODE_PAGE, b"\x2f", offset=0)
