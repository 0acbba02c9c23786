"""What a search answers, from Python and from the command line."""

import csv
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import gaussian_filter

from ridgeflow import Gallery, InputError, Rejected
from ridgeflow.capture.capture import Capture
from ridgeflow.capture.resolution import Resolution
from ridgeflow.gallery import jobs
from ridgeflow.gallery.index import Index
from ridgeflow.gallery.resolution import dpi_to_enrol
from ridgeflow.image.geometry import resized
from ridgeflow.retrieval.template import SIGNATURE_SIZE


def at_dpi(image, dpi):
    return resized(image, *(round(side * dpi / 500) for side in image.shape[::-1]))


def test_another_impression_finds_its_finger(gallery, images):
    with ThreadPoolExecutor(2) as threads:
        found = list(threads.map(gallery.search, [second for _, second in images]))
    assert [one[0].finger for one in found] == list(gallery.fingers())
    assert all(
        [score for _, score in one] == sorted((score for _, score in one), reverse=True) for one in found
    )


def test_a_finger_is_listed_once_with_its_best_score(gallery, images):
    before = gallery.search(images[2][1], top=1000)
    gallery.enrol(images[2][1], "finger 2")
    after = gallery.search(images[2][1], top=1000)
    assert sorted(finger for finger, _ in after) == list(gallery.fingers())
    assert after[0].score > before[0].score


@pytest.mark.parametrize("top", [1, 3, 20, 500])
def test_fingers_are_ranked_as_by_plain_sorting(top):
    rng = np.random.default_rng(top)
    fingers, scores = rng.integers(40, size=100).astype(str), rng.integers(-9, 9, 100).astype(np.float32)
    index = Index.of(b"", [(number, finger, bytes(SIGNATURE_SIZE)) for number, finger in enumerate(fingers)])
    best = {finger: scores[fingers == finger].max() for finger in fingers}
    assert index.best(scores, top) == sorted(best.items(), key=lambda pair: -pair[1])[:top]


def test_the_command_and_the_method_agree_on_any_cores(gallery, save, command):
    names = [save(f"queries/{number:02}.bmp", number % 6, 1) for number in range(18)]
    rows, _ = command("search", gallery.path, "queries", "--top", 2, "--cores", 2)
    assert list(rows[0]) == ["path", "rank", "finger", "score"]
    assert [tuple(row.values()) for row in rows] == [
        (name, str(rank), finger, f"{score:.6f}")
        for name in names
        for rank, (finger, score) in enumerate(gallery.search(name, top=2), 1)
    ]
    command("search", gallery.path, "queries", "--top", 2, "--cores", 1, "--output", "found.csv")
    assert Path("found.csv").read_text().splitlines()[1:] == [",".join(row.values()) for row in rows]


def test_a_bad_image_keeps_a_row_and_the_batch_goes_on(gallery, save, command):
    Path("cut.png").write_bytes(Path(save("good.png", 1, 1)).read_bytes()[:900])
    Image.new("L", (400, 400), 255).save("blank.png")
    rows, said = command("search", gallery.path, "cut.png", "blank.png", "good.png", "--top", 1)
    assert [(row["path"], row["finger"]) for row in rows] == [
        ("cut.png", ""),
        ("blank.png", ""),
        ("good.png", "finger 1"),
    ]
    assert "cut.png: unreadable" in said
    assert "blank.png: blank" in said
    command("search", gallery.path, "cut.png", status=2)


@pytest.mark.parametrize("dpi", [None, 500])
@pytest.mark.parametrize("blur", [0, 1, 2, 3, "stripes"])
def test_what_is_no_fingerprint_is_refused(gallery, blur, dpi):
    noise = np.random.default_rng(0).normal(size=(400, 400))
    pixels = np.sin(0.7 * np.indices(noise.shape)[1]) if blur == "stripes" else gaussian_filter(noise, blur)
    with pytest.raises(Rejected, match="not a fingerprint"):
        gallery.search(pixels, dpi=dpi)


@pytest.mark.parametrize(
    ("name", "dpi"), [("fvc/FVC2000/DB3_B/105_6.tif", None), ("sd4/gray_224/f1136_05.png", 219)]
)
def test_prints_too_poor_to_classify_are_enrolled(name, dpi, shared, tmp_path):
    assert Gallery(tmp_path / "poor").enrol(shared / "data" / name, "poor", dpi) == "enrolled"


@pytest.mark.parametrize("dpi", [219, 1000])
def test_another_resolution_is_named_or_known_from_the_gallery(dpi, gallery, images, tmp_path):
    query = at_dpi(images[3][1], dpi)
    with pytest.raises(Rejected, match=r"unknown resolution.*--dpi"):
        gallery.search(query)
    assert gallery.search(query, dpi=dpi)[0].finger == "finger 3"
    other = Gallery(tmp_path / "other")
    for number, (first, _) in enumerate(images):
        other.enrol(at_dpi(first, dpi), number, dpi)
    assert other.search(query) == other.search(query, dpi=dpi)
    assert other.search(images[3][1]) == other.search(images[3][1], dpi=500)


@pytest.mark.parametrize("dpi", [400, 600])
def test_a_query_that_passes_for_500_dpi_is_tried_at_other_scales(dpi, gallery, images, monkeypatch):
    query = at_dpi(images[3][1], dpi)
    best = gallery.search(query)[0]
    assert best.finger == "finger 3"
    assert best.score > gallery.search(query, dpi=500)[0].score + 10
    monkeypatch.setattr(jobs, "MOST_FOR_RETRIES", 1)
    assert gallery.search(query) == gallery.search(query, dpi=500)


def test_no_shrunk_real_print_passes_for_500_dpi(shared):
    with (shared / "data/sd4/labels.csv").open() as sheet:
        names = {row["name"] for row in csv.DictReader(sheet) if int(row["person"]) % 4 != 1}
    for path in (path for path in (shared / "data/sd4/gray_224").glob("s*") if path.stem in names):
        with pytest.raises(Rejected, match="unknown resolution"):
            dpi_to_enrol(Capture(path), Resolution(), [500])


def test_resolutions_that_ridges_cannot_tell_apart_must_be_given(gallery, images):
    assert gallery.enrol(images[0][0], "finger 0", dpi=569) == "updated"
    assert gallery.prints()[0].dpi == 569
    with pytest.raises(Rejected, match="could be 500 or 569 dpi"):
        gallery.enrol(images[0][1], "finger 0")


def test_a_query_of_unknown_resolution_is_tried_at_each_of_the_gallerys(gallery, images, monkeypatch):
    monkeypatch.setattr(jobs, "MOST_FOR_RETRIES", 1)
    gallery.enrol(at_dpi(images[0][0], 600), "finger 0", dpi=600)
    for dpi in (500, 600):
        query = at_dpi(images[3][1], dpi)
        assert gallery.search(query) == gallery.search(query, dpi=dpi)


def test_a_batch_at_another_resolution_stops_before_any_print_is_stored(images, tmp_path, command):
    for number in range(12):
        Image.fromarray(at_dpi(images[number // 2][number % 2], 250)).save(tmp_path / f"{number}_1.bmp")
    assert "roughly 250 dpi" in command("enrol", tmp_path / "new", tmp_path, status=2)[1]
    assert not (tmp_path / "new").exists()


def test_an_emptied_gallery_has_no_candidates(gallery, save, command):
    gallery.remove(*gallery.fingers())
    assert gallery.search(save("a.bmp", 0)) == []
    assert "the gallery is empty" in command("search", gallery.path, "a.bmp")[1]
    assert command("list", gallery.path)[0] == []


def test_wrong_arguments_change_nothing(gallery, save, command):
    before, image = gallery.path.read_bytes(), save("a.bmp", 0)
    for options in (
        ["--top", 0],
        ["--dpi", 0],
        ["--cores", 0],
        ["--output", gallery.path],
        ["--output", image],
    ):
        command("search", gallery.path, image, *options, status=2)
    for words in (["classify", image], ["train", "."]):
        assert "left alone" in command(*words, "--output", gallery.path, status=2)[1]
    assert "does not exist" in command("search", gallery.path, "absent", status=2)[1]
    assert gallery.path.read_bytes() == before
    with pytest.raises(InputError, match="no images"):
        gallery.search_files([])


@pytest.mark.parametrize(
    "call",
    [
        lambda gallery: Gallery(None),
        lambda gallery: gallery.search("a.bmp", dpi="500"),
        lambda gallery: gallery.search("a.bmp", top=2.5),
        lambda gallery: gallery.search_files(None),
        lambda gallery: gallery.search_files([np.zeros((60, 60))]),
        lambda gallery: gallery.enrol_files("a.bmp", labels={"a": 1}),
        lambda gallery: gallery.enrol_files("a.bmp", prefix=None),
    ],
)
def test_an_argument_of_the_wrong_type_gets_a_message(call, gallery):
    with pytest.raises(InputError, match="must be"):
        call(gallery)


def test_a_closed_pipe_ends_a_search_quietly_but_not_an_enrolment(gallery, save):
    names = [save(f"{number}_1.bmp", 0, mark=number) for number in range(1, 19)]
    program = (
        "import sys; from ridgeflow.commands.main import main; gallery, *names = sys.argv[1:];"
        "assert main(['search', gallery, *names]) == 0;"
        "assert not {'pandas', 'sklearn', 'matplotlib', 'torch', 'skimage'} & set(sys.modules);"
        "import os; os.dup2(0, 1); assert main(['enrol', gallery, *names]) == 0"
    )
    reader, writer = os.pipe()
    os.close(reader)
    words = [sys.executable, "-c", program, gallery.path, *names]
    done = subprocess.run(words, stdin=writer, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, f"{gallery.path}: 18 enrolled. Fingers among them: 18\n")
