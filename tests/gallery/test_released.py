"""What a release stored must open in every later one, so the files in `stored/` are never made again.

`v1.gallery` holds the first impressions of three generated fingers: the preset `rolled`, seed 3, at 500 dpi.
"""

import shutil
from pathlib import Path

import pytest

from ridgeflow import Gallery

NAMES = ["007", "Zoë/left thumb", "=2"]


@pytest.fixture
def released(tmp_path):
    return Gallery(shutil.copy(Path(__file__).with_name("stored") / "v1.gallery", tmp_path))


def test_version_1_is_searched_as_a_new_gallery_is(released, images, tmp_path):
    new = Gallery(tmp_path / "new")
    for name, (first, _) in zip(NAMES, images, strict=False):
        new.enrol(first, name)
    for name, (_, second) in zip(NAMES, images, strict=False):
        found = released.search(second)
        assert found[0].finger == name
        # Processors round differently, which can move a minutia.
        assert found[0].score == pytest.approx(new.search(second)[0].score, rel=0.1)


def test_version_1_can_be_listed_and_changed(released, images):
    assert released.prints() == [(name, "", 500) for name in NAMES]
    assert released.enrol(images[4][0], "new") == "enrolled"
    assert released.remove("007") == 1
    assert list(released.fingers()) == [*NAMES[1:], "new"]
    assert released.search(images[4][1])[0].finger == "new"
