from pathlib import Path

import pytest
from openpyxl import Workbook

from ridgeflow.errors import InputError
from ridgeflow.study.databases.folders import read_folder
from ridgeflow.study.databases.nist4 import read_nist4

CLEAN = "name,class,person\n007,A,1\nbé,L,2\nc.1,W,2\n"
EXPECTED = {"007.png": ("A", "1"), "bé.png": ("L", "2"), "c.1.png": ("W", "2")}


def read(folder, sheet, images=EXPECTED):
    for name in images:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).touch()
    if sheet is not None:
        (folder / "labels.csv").write_bytes(sheet if isinstance(sheet, bytes) else sheet.encode())
    return {Path(row["path"]).name: row for row in read_folder(folder, None)}


def labels(rows):
    return {name: (row["class"], row["person"]) for name, row in rows.items()}


@pytest.mark.parametrize(
    "sheet",
    [
        CLEAN,
        *(CLEAN.replace(",", separator) for separator in (";", "\t", ", ", " , ", "|")),
        *(CLEAN.replace("\n", ending) for ending in ("\r\n", "\r", "\n\n", ",,\n,,,,\n")),
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        CLEAN.upper(),
        "sep=;\nMy prints, 2020\n\n" + CLEAN.replace(",", ";") + "Total: 3\n",
        CLEAN + "name,class,person\n",
        CLEAN.replace("007", "7").replace("bé", "be\u0301"),
        'Subject ID,"File name",Label\n1,007.png,Plain arch\n2,.\\bé.PNG,"left_loop"\n2,c.1.png,whorl\n',
        "path,class,person\nD:\\old\\007.tif,A,1\nD:\\old\\bé.tif,L,2\nD:\\old\\c.1.tif,W,2\n",
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path, sheet):
    assert labels(read(tmp_path, sheet)) == EXPECTED


def test_a_workbook(tmp_path):
    book = Workbook()
    book.active.append(["notes"])
    sheet = book.create_sheet()
    for row in [["Title"], ["Name", "Class", "Person"], [7, "A", 1], ["bé", "L", 2], ["c.1", "W", 2]]:
        sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    assert labels(read(tmp_path, (tmp_path / "book.xlsx").read_bytes())) == EXPECTED


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        (CLEAN + "d,X,3\n", "row 5: unknown label 'X'"),
        (CLEAN + "d,loop,3\n", "unknown label 'loop'"),
        (CLEAN + "d,RL,3\n", "unknown label 'RL'"),
        (CLEAN + "007.png,A,1\n", "row 5: duplicate row for '007.png', already in .* row 2"),
        (CLEAN + ",A,3\n", "row 5: a label with no print's name"),
        (CLEAN.replace("bé", '"bé'), "row 3: .* quote left open"),
        (CLEAN.replace("A,1", 'A,"1'), "row 2: .* quote left open"),
        (CLEAN.replace("person", "Class"), "two class columns"),
        (CLEAN.replace("class", "kind"), "no header row"),
        ("name,class\nother,A\n", "no row .* names an image .* 'other'"),
        ("", "no header row"),
        (b"\x89PNG\x00\xff\x81" * 9, "no header row"),
        (None, "name its label sheet"),
    ],
)
def test_a_mistake_in_a_sheet_is_named(tmp_path, sheet, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, sheet)


def test_prints_are_left_out_with_a_reason(tmp_path):
    sheet = "name,class,second_class\na,T,R\nb,T/L,\nc,,\nd,W,W\ngone,A,\n"
    rows = read(tmp_path, sheet, ["a.png", "b.png", "c.png", "d.png", "e.png", "._d.png", "notes.txt"])
    assert {name: row["left_out"] for name, row in rows.items()} == {
        "a.png": "two_classes",
        "b.png": "two_classes",
        "c.png": "no_label",
        "d.png": "",
        "e.png": "no_label",
        "gone": "no_image",
    }


def test_a_name_is_never_given_to_another_folders_image(tmp_path):
    rows = read(tmp_path, "path,class\none/a.png,A\ntwo/b.png,W\n", ["one/a.png", "one/b.png"])
    assert sorted(row["left_out"] for row in read_folder(tmp_path, None)) == ["", "no_image", "no_label"]
    assert rows["a.png"]["class"] == "A"
    with pytest.raises(InputError, match="'a' could be"):
        read(tmp_path, "name,class\na,A\n", ["two/a.png"])


def test_a_folder_per_class(tmp_path):
    rows = read(tmp_path, None, ["Left loop/a.png", "w/b.png", "misc/c.png"])
    assert {name: row["class"] for name, row in rows.items()} == {"a.png": "L", "b.png": "W", "c.png": ""}


def test_nists_own_files_agree_with_the_sheet_of_them(shared):
    folder = shared / "data" / "sd4"
    by_sheet = {row["path"]: row for row in read_folder(folder / "original", folder / "labels.csv")}
    rows = read_nist4(folder / "original")["f"]
    assert len(rows) == 24
    for row in rows:
        other = by_sheet[row["path"]]
        assert (row["class"], row["left_out"]) == (other["class"], other["left_out"])
        assert (int(row["person"]), int(row["finger"])) == (int(other["person"]), int(other["finger"]))
