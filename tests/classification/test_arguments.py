"""What Python callers may give to `classify`, `extract` and `inspect`."""

import os

import numpy as np
import pytest
from PIL import Image

from ridgeflow import InputError, classify, extract, inspect


def test_a_picture_gives_one_result_however_it_is_given(prints, tmp_path):
    palette = Image.fromarray(prints[2].image).convert("RGB").quantize(64)
    palette.save(path := tmp_path / "print.png")
    [entry] = os.scandir(tmp_path)
    assert classify(entry)["path"] == str(path)
    for image in (entry, palette, np.array(palette.convert("L")) / 255):
        assert classify(image, np.float16(500)) | {"path": str(path)} == classify(path, 500)
        assert np.array_equal(extract(image, "leung"), extract(path, "leung"), equal_nan=True)


@pytest.mark.parametrize("wrong", [{"dpi": "500"}, {"dpi": (500, 500)}, {"max_error": "5%"}, {"model": 3}])
def test_classify_names_an_argument_of_the_wrong_type(wrong):
    with pytest.raises(InputError, match=r"(dpi|error|model).* must be"):
        classify("absent.png", **wrong)


@pytest.mark.parametrize("function", [extract, inspect])
@pytest.mark.parametrize("name", ["dpi", "delta", "period", "method"])
def test_extraction_names_an_argument_of_the_wrong_type(function, name):
    with pytest.raises(InputError, match=f"{name} must be"):
        function("absent.png", **{"method": "karu", name: [1]})
