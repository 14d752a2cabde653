"""Which column is the target, which are features, and what becomes of their words and gaps."""

import zipfile

import numpy as np
import pytest

from actviz import i18n
from actviz.formats.tables import layout, read_file, read_text
from actviz.state.tables.guess import likely_targets
from tests.formats.tables.test_awkward_tables import CASES, case
from tests.formats.tables.test_tables import CLEAN, SAMPLES, joined, pasted, understood, workbook
from tests.voyage import voyage_text


@pytest.mark.parametrize(
    ("name", "target", "left_out", "rows"),
    [
        ("t.arff", "class", [], 4),
        ("mixed.data", "column 2", ["column 3"], 4),
        ("passed.csv", "passed", ["name"], 60),
        ("heart.csv", "HeartDisease", [], 60),
        ("insurance.csv", "charges", [], 60),
        ("class-ja.csv", "合否", ["番号"], 60),
        ("truefalse.csv", "bought", [], 60),
        ("words.csv", "label", [], 4),
        ("hours.csv", "pass", [], 6),
        ("xy.csv", "y", [], 30),
        ("ticket.csv", "Survived", ["Ticket"], 5),
        ("iris-target-and-name.csv", "species", ["target"], 150),
        ("sorted-student-no.csv", "species", ["Student"], 150),
    ],
)
def test_the_target_and_the_features(name, target, left_out, rows):
    assert len(likely_targets(read_file(CASES / name))) == 1
    names, result = [column.name for column in read_file(CASES / name).columns], case(name)
    assert (result.table.target, len(result.table.y)) == (target, rows)
    assert [each for each in names if each not in (*result.table.features, target)] == left_out
    assert all(each in result.notes[0] for each in left_out)


@pytest.mark.parametrize(
    ("header", "targets"),
    [("survived,a,b,class", [0, 3]), ("a,price,b,c", [1, 3]), ("class,a,b,c", [0]), ("a,x,y,z", [3])],
)
def test_two_likely_targets_are_both_named(header, targets):
    rows = joined([k % 2, k % 7 / 2, k * k % 11, k % 3] for k in range(30))
    assert likely_targets(read_text(f"{header}\n{rows}", "")) == targets


def test_what_restates_a_quantity_is_left_out_and_a_mere_predictor_is_not():
    rows = [[k % 7 + 0.5, 9 * k / 5 + 32, k + k % 3 / 2, k] for k in range(-9, 30)]
    result = pasted(joined([["wind", "fahrenheit", "yesterday", "result"], *rows]))
    assert result.table.features == ("wind", "yesterday")
    assert result.notes == ("Columns left out: fahrenheit (gives the answer away)",)


@pytest.mark.parametrize(
    ("name", "start", "used"), [("year", 1990, True), ("who", 1, False), ("who", 20240000, False)]
)
def test_a_first_column_of_rising_numbers(name, start, used):
    rows = [[start + k * (7 if start > 9999 else 1), k % 5 / 2, "ab"[k % 2]] for k in range(30)]
    assert (name in pasted(joined([[name, "size", "kind"], *rows])).table.features) == used


def test_words_and_gaps_keep_their_rows_and_are_counted():
    result = pasted(voyage_text() + "male,30,9.5,S,\n")
    assert result.table.categories == (("female", "male"), (), (), ("C", "Q", "S", ""))
    assert result.notes == (
        "Rows with gaps left out: 1 (line 62)",
        "Words as inputs: Sex (female → 0, male → 1), Port (one-hot: 4)",
        "Gaps filled with the training rows’ median: Age (12)",
        "Gaps that are a category of their own: Port (3)",
    )
    assert len(understood(read_text(voyage_text(), ""), fill_gaps=False).table.y) == 60 - 12 - 3


WEATHER = [
    [("sunny", "rain", "overcast")[k % 3], ("high", "normal")[k % 2], ("no", "yes")[k > 4]] for k in range(14)
]


@pytest.mark.parametrize("separator", ",;\t ")
@pytest.mark.parametrize("above", [[], [["outlook", "humidity", "play"]], [["Tennis"], ["q1", "q2", "q3"]]])
def test_a_table_of_words_only(separator, above):
    table = pasted(joined([*above, *WEATHER], separator)).table
    assert (len(table.y), table.classes, table.categories[1]) == (14, ("no", "yes"), ("high", "normal"))
    assert table.target == (above[-1][-1] if above else "column 3")


@pytest.mark.parametrize("header", [False, True])
@pytest.mark.parametrize("age", ["", "about 44"])
def test_a_first_row_that_lacks_a_number_is_no_header(header, age):
    lines = voyage_text().replace(",44,", f",{age},", 1).splitlines()
    table = pasted("\n".join(lines[not header :])).table
    assert (len(table.y), table.target, table.gaps[1]) == (60, "Survived" if header else "column 5", 13)


def test_a_sheet_of_words_only(tmp_path):
    path = workbook(tmp_path / "t.xlsx", About=[["Who plays?"]], Data=[["outlook", "air", "play"], *WEATHER])
    assert understood(read_file(path)).table.features == ("outlook", "air")


def test_numbers_beside_a_common_word_are_categories():
    table = pasted(joined([("2", "3", "4", "5more")[k % 4], k / 4, "ab"[k % 3 > 0]] for k in range(40))).table
    assert table.categories[0] == ("2", "3", "4", "5more")


@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize("first", [False, True])
def test_pixels_with_their_label_at_either_end(named, first):
    draw, labels = np.random.default_rng(0), np.arange(40) * 7 % 10
    pixels = draw.integers(0, 256, (40, 784)) * (draw.random((40, 784)) < 0.2)
    pixels[:, :30] = pixels[:, -30:] = 0
    rows = [[f"pixel{k}" for k in range(784)] + ["label"]] * named + np.c_[pixels, labels].tolist()
    table = pasted(joined([row[-1], *row[:-1]] if first else row for row in rows)).table
    assert np.array_equal(table.x, pixels) and np.array_equal(table.y, labels)


def test_too_many_cells_are_refused_with_the_rows_that_fit(monkeypatch):
    monkeypatch.setattr(layout, "MAX_CELLS", 100)
    with pytest.raises(ValueError, match="With 5 columns, a table can have up to"):
        pasted(CLEAN)


def test_arff_with_quotes_comments_and_gaps():
    text = "@RELATION r\n@ATTRIBUTE 'body mass' REAL\n@attribute home{'a, b',c}\n@attribute k {x,y}\n@DATA\n"
    table = pasted(text + "1.5,'a, b',x\n% 1,2,3\n?, c, y\n2,c,x\n").table
    assert (table.features, table.categories[1], table.gaps) == (("body mass", "home"), ("a, b", "c"), (1, 0))


@pytest.mark.parametrize(("repeat", "cause"), [("rows", "100,000 rows"), ("columns", "1,100 columns")])
def test_an_ods_file_that_repeats_its_cells_past_the_limits(tmp_path, repeat, cause):
    tag = b"<table:table-row " if repeat == "rows" else b"<table:table-cell "
    with zipfile.ZipFile(SAMPLES / "libreoffice.ods") as old, zipfile.ZipFile(tmp_path / "t.ods", "w") as new:
        for name in old.namelist():
            new.writestr(
                name,
                old.read(name).replace(tag, tag + f'table:number-{repeat}-repeated="900000" '.encode(), 1),
            )
    with pytest.raises(ValueError, match=cause):
        read_file(tmp_path / "t.ods")


@pytest.mark.parametrize("encoding", ["cp932", "utf-8"])
@pytest.mark.parametrize("label", ["猫", "ｱﾔﾒ", "りんご みかん ぶどう", "x"])
def test_in_japanese_a_few_characters_are_read_right(tmp_path, monkeypatch, encoding, label):
    monkeypatch.setattr(i18n, "_language", "ja")
    yen = "円" * (label == "x")
    (tmp_path / "t.csv").write_bytes(
        joined([f"{k}80{yen}", ("a", label)[k % 2]] for k in range(1, 9)).encode(encoding)
    )
    table = understood(read_file(tmp_path / "t.csv")).table
    assert (table.x[0, 0], table.classes) == (180, ("a", label))


def test_long_texts_that_differ_only_at_their_ends_stay_different_categories():
    start = "word " * 100
    text = "note,size,class\n" + "".join(f"{start}{'abc'[k % 3]},{k}.5,{k % 2}\n" for k in range(30))
    table = pasted(text).table
    assert len(table.categories_of(0)) == 3 and len(set(table.x[:3, 0])) == 3
