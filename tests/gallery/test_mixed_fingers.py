"""Different fingers must not become one, and a changed file must not pass in silence."""

from pathlib import Path

import pytest

from ridgeflow import Gallery, Rejected
from tests.cards import write_card


@pytest.mark.parametrize("count", [2, 3, 5])
def test_one_persons_numbered_fingers_are_not_one_finger(count, save, command):
    for finger in range(count):
        save(f"in/17_{finger + 1}.bmp", finger)
    assert "look like different fingers" in command("enrol", "g", "in", status=2)[1]
    assert not Path("g").exists()
    command("enrol", "g", "in/17_1.bmp")
    assert "look like other fingers" in command("enrol", "g", "in/17_2.bmp", status=2)[1]
    command("enrol", "g", "in", "--join")
    assert Gallery("g").fingers() == {"17": count}


def test_they_are_found_among_names_that_are_sound(save, command):
    for finger in range(6):
        save(f"in/{finger}_1.bmp", finger), save(f"in/{finger}_2.bmp", finger, 1)
        save(f"in/17_{finger + 1}.bmp", finger, mark=1)
    rows, _ = command("enrol", "g", "in")
    assert {row["reason"].partition(":")[0] for row in rows if row["finger"] == "17"} == {"different fingers"}
    assert Gallery("g").fingers() == dict.fromkeys("012345", 2)


def test_a_number_with_several_of_nists_positions_is_a_persons(save, command):
    (
        save("in/f0001_01.bmp", 0),
        save("in/s0001_01.bmp", 0, 1),
        save("in/f0001_02.bmp", 1),
        save("in/f0002_05.bmp", 2),
    )
    command("enrol", "g", "in")
    assert Gallery("g").fingers() == {"0001_01": 2, "0001_02": 1, "0002": 1}


def test_joints_and_tips_go_by_the_finger_that_their_record_names(images, save, command):
    fingers = [[["7", "TIP"]], [["8", "EJI"]], [["0", "EJI"]], None]
    records = [(14, images[n][0], {13: 19} | ({14: one} if one else {})) for n, one in enumerate(fingers)]
    write_card(
        Path("c.an2"),
        [*records, (14, images[0][1], {13: 7}), *((14, one[0], {13: 18}) for one in images[4:])],
    )
    command("enrol", "g", "c.an2")
    assert Gallery("g").fingers() == {"c.an2/7": 2} | {
        f"c.an2/{one}": 1 for one in ("8", "#3", "#4", "#6", "#7")
    }
    write_card(Path("unknown.an2"), records[2:])
    assert "does not say which" in command("enrol", "h", "unknown.an2", "--finger", "x", status=2)[1]


def test_a_file_that_now_shows_another_finger_needs_a_decision(images, save, command):
    command("enrol", "g", save("a.bmp", 0), "--finger", "x")
    old_template = Gallery("g")._store.stored_as("finger", "x", 1)[0].details
    rows, said = command("enrol", "g", save("a.bmp", 1), "--finger", "x", status=2)
    assert rows[0]["status"] == "rejected" and "--replace" in said
    assert command("enrol", "g", "a.bmp", "--finger", "x", "--replace")[0][0]["status"] == "replaced"
    assert Gallery("g").fingers() == {"x": 1}
    assert Gallery("g").search(images[1][1])[0].score > Gallery("g").search(images[0][1])[0].score + 5
    assert old_template[-200:] not in Path("g").read_bytes()
    assert command("enrol", "g", "a.bmp", "--finger", "x", "--replace")[0][0]["status"] == "present"


def test_a_scanner_may_save_every_print_under_one_name(save, command):
    command("enrol", "g", save("a.bmp", 0), "--finger", "x")
    for finger, true in (("x", (0, 1)), ("y", (1, 0))):
        rows, said = command("enrol", "g", save("a.bmp", *true), "--finger", finger)
        assert rows[0]["status"] == "enrolled" and "'x' keeps this file's earlier image" in said
    assert Gallery("g").fingers() == {"x": 2, "y": 1}
    assert Gallery("g").enrol("a.bmp", "y", replace=True) == "replaced"
    assert Gallery("g").fingers() == {"y": 1}
    with pytest.warns(UserWarning, match="earlier image"):
        Gallery("g").enrol(save("a.bmp", 2), "y", join=True)


def test_nothing_is_erased_for_an_image_that_is_not_stored(gallery, save):
    gallery.enrol(save("a.bmp", 0, 1), "x")
    with pytest.raises(Rejected, match="duplicate"):
        gallery.enrol(save("a.bmp", 1), "x", replace=True)
    assert gallery.fingers()["x"] == 1


def test_a_folder_can_be_replaced_whole(save, command):
    for shift, words in ((0, []), (1, ["--replace"])):
        for finger in range(5):
            save(f"in/{finger}_1.bmp", finger + shift, shift)
        rows, _ = command("enrol", "g", "in", *words)
    assert {row["status"] for row in rows} == {"replaced"}
    assert Gallery("g").fingers() == dict.fromkeys("01234", 1)
