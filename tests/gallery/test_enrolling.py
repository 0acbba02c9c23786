"""Which finger an image is enrolled as."""

from pathlib import Path

import nistitl
import numpy as np
import pytest

from ridgeflow import Gallery, InputError, Rejected
from ridgeflow.gallery.labels import label_images


def by_sheet(tmp_path, text, prefix=""):
    """The fingers of the images `a`, `b`... under a sheet whose rows are parted by bars."""
    header, *rows = text.split("|")
    lines = [f"name,{header}", *(f"{name},{row}" for name, row in zip("abcdef", rows, strict=False))]
    (sheet := tmp_path / "sheet.csv").write_text("\n".join(lines))
    images = dict.fromkeys(f"{name}.png" for name in "abcdef")
    return [label.finger for label in label_images(images, [], sheet, None, prefix, False).values()]


@pytest.mark.parametrize(
    ("text", "fingers"),
    [
        ("finger|007|7|7|n/a|=cmd|Zoë", "007|7|7|=cmd|Zoë"),
        ("finger|2.0|2|2.5|#REF!|#DIV/0!|#2", "2|2|2.5|#2"),
        ("finger,person|2.0,17.0|2.0,18.0", "17/2|18/2"),
        ("finger,class|1,no class at all", "1"),
        ("finger,person|11,p|12,p|13,q", "11|12|13"),
        ("finger,person|1,p|1,q|2,q", "p/1|q/1|q/2"),
        ("finger,person|1,p|2,p", "p/1|p/2"),
        ("Finger,Subject|Left thumb,p|left THUMB,P|right ring,q", "p/Left thumb|p/Left thumb|q/right ring"),
        ("finger,person,hand|2,p,left|2,p,right|2,q,left", "p/left/2|p/right/2|q/left/2"),
        ("finger,hand|x,left|x,right", "left/x|right/x"),
        ("finger,finger id|1,x|1,y", "x|y"),
    ],
)
def test_a_sheet_gives_different_fingers_different_names(text, fingers, tmp_path):
    assert by_sheet(tmp_path, text) == fingers.split("|")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("class|W", "no header row"),
        ("finger|", "names a finger"),
        ("finger|spare|left thumb", "row 3: .* place on the hand"),
        ("finger,person|1,p|1,q|1,", "row 4: the person is missing"),
        ("finger,person|2,8.50101E+12|2,8.50101E+12", "row 2: a spreadsheet has rounded the person"),
        ("finger|1\na,2", "row 3: an earlier row"),
        (f"finger|{'x' * 201}", "row 2: a finger's name"),
    ],
)
def test_an_unclear_sheet_is_refused(text, message, tmp_path):
    with pytest.raises(InputError, match=message):
        by_sheet(tmp_path, text)


def test_a_prefix_says_whose_fingers_they_are(tmp_path):
    assert by_sheet(tmp_path, "finger|left thumb", prefix="me/") == ["me/left thumb"]


def test_fvc_and_nist_names_need_no_sheet(save, command):
    names = ["f/f0007_03.bmp", "s/S0007_03.bmp", "x/101_1.bmp", "x/101_2.bmp", "x/IMG_0001.bmp"]
    for number, name in enumerate(names):
        save(name, *divmod(number, 2))
    Path("labels.csv").write_text("name,class\nf0007_03,W\n")
    rows, _ = command("enrol", "g", ".")
    assert [row["finger"] for row in rows] == ["0007", "0007", "101", "101", ""]
    assert rows[-1]["reason"].startswith("no finger")
    assert command("list", "g")[0] == [{"finger": "0007", "prints": "2"}, {"finger": "101", "prints": "2"}]
    assert "--labels" in command("enrol", "g", names[-1], status=2)[1]


def test_two_folders_with_the_same_numbers_stay_apart(save, command):
    save("all/DB1/101_1.bmp", 0), save("all/DB2/101_2.bmp", 1), save("more/101_3.bmp", 0, 1)
    command("enrol", "at once", "all")
    assert Gallery("at once").fingers() == {"DB1/101": 1, "DB2/101": 1}
    command("enrol", "g", "all/DB1")
    assert "--prefix" in command("enrol", "g", "all/DB2", status=2)[1]
    command("enrol", "g", "all/DB2", "--prefix", "two-")
    command("enrol", "g", "more", "--join")
    save("all/DB1/101_1.bmp", 2)
    assert "another image of this name" in command("enrol", "g", "all/DB1", status=2)[1]
    assert Gallery("g").fingers() == {"101": 2, "two-101": 1}


def test_another_persons_print_never_joins_a_finger(save, command):
    for number, person in enumerate(["p", "P", "q"]):
        save(f"{number}/a.bmp", number)
        Path(f"{number}/labels.csv").write_text(f"name,finger,person\na,55,{person}\n")
        _, said = command("enrol", "g", number, status=2 if person == "q" else 0)
    assert "of person 'p' and not 'q'" in said
    assert Gallery("g").fingers() == {"55": 2}


def sheet_of(folder, save, prints):
    """`prints` are each a value for the finger column, the true finger and the impression."""
    rows = [
        f"{Path(save(f'{folder}/p{number}.bmp', *true, mark=number)).name},{value}"
        for number, (value, *true) in enumerate(prints)
    ]
    Path(folder, "labels.csv").write_text("\n".join(["name,finger", *rows]))
    return folder


@pytest.mark.parametrize("places", ["12", ["R1", "L1"], ["pouce", "majeur"]])
def test_places_on_the_hand_with_no_person_do_not_merge_fingers(places, save, command):
    folder = sheet_of(
        "in", save, [(places[finger % 2], finger, one) for finger in range(4) for one in (0, 1)]
    )
    assert "look like different fingers" in command("enrol", "g", folder, status=2)[1]
    assert not Path("g").exists()
    command("enrol", "g", folder, "--join")
    assert Gallery("g").fingers() == dict.fromkeys(places, 4)


def test_a_later_sheet_joins_only_the_same_fingers(save, command):
    command("enrol", "g", sheet_of("first", save, [(finger, finger, 0) for finger in range(5)]), "--dpi", 400)
    assert {row["status"] for row in command("enrol", "g", "first", "--dpi", 500)[0]} == {"updated"}
    other = sheet_of("other", save, [(finger, finger + 1, 1) for finger in range(5)])
    assert "--prefix" in command("enrol", "g", other, status=2)[1]
    command("enrol", "g", sheet_of("same", save, [(finger, finger, 1) for finger in range(5)]))
    assert Gallery("g").fingers() == dict.fromkeys("01234", 2)


def test_names_of_person_and_finger_do_not_pass_for_fvc_names(save, command):
    for person in range(4):
        save(f"people/{person}_1.bmp", person), save(f"people/{person}_2.bmp", person + 1, 1)
        save(f"fvc/{person}_1.bmp", person), save(f"fvc/{person}_2.bmp", person, 1)
    assert "people/0_1.bmp and people/0_2.bmp" in command("enrol", "g", "people", status=2)[1]
    command("enroll", "g", "fvc")


@pytest.mark.parametrize("folder", ["FVC2000/DB2_B", "FVC2000/DB3_B", "FVC2002/DB1_B", "FVC2002/DB4_B"])
def test_real_impressions_of_one_finger_look_alike(folder, shared, tmp_path):
    folder = shared / "data/fvc" / folder
    assert {one.status for one in Gallery(tmp_path / "g").enrol_files(folder, dpi=500)} == {"enrolled"}
    by_impression = [f"{path.name},{path.stem[-1]}" for path in sorted(folder.iterdir())]
    (sheet := tmp_path / "sheet.csv").write_text("\n".join(["name,finger", *by_impression]))
    with pytest.raises(InputError, match="different fingers"):
        Gallery(tmp_path / "h").enrol_files(folder, sheet, dpi=500)


@pytest.mark.parametrize("number", [np.int64, np.int32, np.float32, np.float64])
def test_numbers_from_a_data_frame_are_plain_numbers(number, save):
    gallery = Gallery("g")
    assert [gallery.enrol(save("a.bmp", 0), number(7), number(500)) for _ in "12"] == ["enrolled", "present"]
    gallery.enrol_files(save("8_1.bmp", 1), dpi=number(500))
    assert [(finger, dpi) for finger, _, dpi in gallery.prints()] == [("7", 500), ("8", 500)]
    assert gallery.search("a.bmp", np.int64(1))[0].finger == "7"
    assert gallery.remove(number(7)) == 1


def test_generated_names_need_no_sheet(save, command):
    assert command("enrol", "g", save("rolled-3-000001_0.bmp", 1))[0][0]["finger"] == "rolled-3-000001"


def test_a_row_is_not_taken_for_a_namesake_in_another_folder(save, command):
    save("alice/1.bmp", 0), save("copy/1.bmp", 0), save("bob/1.bmp", 1)
    Path("sheet.csv").write_text("path,finger\nalice/1.bmp,alice\n")
    assert "no row" in command("enrol", "g", "bob", "--labels", "sheet.csv", status=2)[1]
    assert command("enrol", "g", "copy", "--labels", "sheet.csv")[0][0]["finger"] == "alice"


def test_an_image_given_twice_has_its_finger_both_times(save, command):
    Path("sheet.csv").write_text(f"name,finger\n{save('in/a.bmp', 0)},x\n")
    rows, _ = command("enrol", "g", "in", "./in/a.bmp", "--labels", "sheet.csv")
    assert [(row["status"], row["finger"]) for row in rows] == [("enrolled", "x"), ("present", "x")]


def test_a_transaction_names_its_fingers_by_position(images, save, command):
    message = nistitl.Message()
    message.TOT = "TEST"
    for number, position in enumerate([1, 2, 11, 13, 0, 0]):
        record, image = nistitl.BinaryRecord(4), images[number][0]
        record.IDC = number + 1
        record.pack("!BB5xBHHB", 3, position, 0, *image.shape[::-1], 0, image.tobytes())
        message += record
    Path("c.an2").write_bytes(message.NIST)
    assert command("enrol", "g", "c.an2")[0][3]["reason"].startswith("several fingers")
    assert Gallery("g").fingers() == {"c.an2/1": 2, "c.an2/2": 1, "c.an2/#5": 1, "c.an2/#6": 1}
    assert command("search", "g", "c.an2#2")[0][0]["finger"] == "c.an2/2"
    assert "holds several" in command("enrol", "h", "c.an2", "--finger", "x", status=2)[1]
    command("enrol", "h", "c.an2#2", "--finger", "x")


def test_enrolling_again_stores_only_what_is_new(save, command):
    save("in/1_1.bmp", 0), Path("in/2_1.bmp").write_text("damaged")
    assert [row["status"] for row in command("enrol", "g", "in")[0]] == ["enrolled", "rejected"]
    before = Path("g").read_bytes()
    Path("in").rename("moved")
    assert [row["status"] for row in command("enrol", "g", "moved")[0]] == ["present", "rejected"]
    assert Path("g").read_bytes() == before
    save("moved/2_1.bmp", 1), save("moved/2_2.png", 1), save("moved/3_1.bmp", 0)
    rows, _ = command("enrol", "g", "moved")
    assert [row["status"] for row in rows] == ["present", "enrolled", "present", "rejected"]
    assert rows[-1]["reason"] == "duplicate: this image is enrolled as '1'"
    with pytest.raises(Rejected, match="duplicate"):
        Gallery("g").enrol("moved/1_1.bmp", "other")


def test_names_come_back_as_typed_but_never_as_formulas(save, command):
    names = ["007", "7", "=cmd|' /C calc'!A0", "'=x", "-1", "指纹 é", 'a,"b";c', "'); DROP TABLE prints; --"]
    for mark, name in enumerate(names):
        command("enrol", "g", save(f"={mark}.bmp", 0, mark=mark), f"--finger={name}")
    assert list(Gallery("g").fingers()) == names
    shown = [f"'{name}" if number in (2, 3, 4) else name for number, name in enumerate(names)]
    for words in (["list", "g"], ["list", "g", "--prints"], ["search", "g", "=0.bmp"]):
        rows, _ = command(*words)
        assert sorted(row["finger"] for row in rows) == sorted(shown)
    assert rows[0]["path"] == "./=0.bmp"
    command("remove", "g", "--", "7", "-1", "指纹 e\N{COMBINING ACUTE ACCENT}")
    assert list(Gallery("g").fingers()) == [names[number] for number in (0, 2, 3, 6, 7)]


@pytest.mark.parametrize("name", ["", " ", None, "a\0b", "\x1b[2J", "\udcff", np.nan, ["a"], b"a"])
def test_a_name_must_be_printable(name, images, tmp_path):
    with pytest.raises(InputError, match="printable"):
        Gallery(tmp_path / "g").enrol(images[0][0], name)
