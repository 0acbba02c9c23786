import csv
import io

import numpy as np
import pytest
from PIL import Image

from ridgeflow import Gallery
from ridgeflow.commands.main import main
from ridgeflow.synthesis.prints import synthesize

FINGERS = 6


@pytest.fixture(scope="session")
def images():
    """[finger][impression], two of each."""
    return [[synthesize("rolled", finger, one, seed=3).image for one in (0, 1)] for finger in range(FINGERS)]


@pytest.fixture
def save(images, tmp_path, monkeypatch):
    """Writes a finger's print under a name, in a fresh working folder. A `mark` makes it another image."""
    monkeypatch.chdir(tmp_path)

    def write(name, finger, impression=0, mark=0):
        pixels = np.array(images[finger][impression])
        pixels[0, 0] ^= mark
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels).save(tmp_path / name)
        return name

    return write


@pytest.fixture
def gallery(images, tmp_path):
    """The first impressions, as `finger 0` and so on, alone in a folder."""
    gallery = Gallery(tmp_path / "kept" / "a #1?.gallery")
    for number, (first, _) in enumerate(images):
        gallery.enrol(first, f"finger {number}")
    return gallery


@pytest.fixture
def command(capfd):
    """Runs `ridgeflow`, checks its exit status, and returns the rows it printed and its messages."""

    def run(*words, status=0):
        assert main(list(map(str, words))) == status
        out, err = capfd.readouterr()
        return list(csv.DictReader(io.StringIO(out, newline=""))), err

    return run
