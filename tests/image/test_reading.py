import numpy as np
import pytest
from PIL import Image

from ridgeflow import InputError, Rejected
from ridgeflow.image.geometry import to_standard_dpi, window
from ridgeflow.image.reading import image_size, read_image, to_gray
from tests.patterns import noise

IMAGE = noise((60, 70))


@pytest.mark.parametrize("suffix", ["png", "tif", "bmp", "pgm", "jp2"])
def test_lossless_formats_keep_every_pixel(tmp_path, suffix):
    Image.fromarray(IMAGE).save(path := tmp_path / f"print.{suffix}")
    assert np.array_equal(read_image(path), IMAGE)
    assert image_size(path) == (70, 60)


@pytest.mark.parametrize("mode", ["P", "RGB", "RGBA", "LA"])
def test_modes_give_the_same_grey(tmp_path, mode):
    Image.fromarray(IMAGE).convert(mode).save(path := tmp_path / "print.png")
    assert np.array_equal(read_image(path), IMAGE)


@pytest.mark.parametrize("scale", [16, 257])
def test_deep_images_are_scaled_and_not_clipped(tmp_path, scale):
    Image.fromarray(IMAGE.astype(np.uint16) * scale).save(path := tmp_path / "print.png")
    assert np.array_equal(read_image(path), IMAGE)


def test_transparency_is_paper():
    ink = np.zeros((60, 70, 4), np.uint8)
    ink[..., 3] = 255 - IMAGE
    assert np.array_equal(to_gray(ink), IMAGE)


@pytest.mark.parametrize("suffix", ["png", "tif"])
def test_the_orientation_tag_is_obeyed(tmp_path, suffix):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(IMAGE)).save(path := tmp_path / f"print.{suffix}", exif=exif)
    assert np.array_equal(read_image(path), IMAGE)
    assert image_size(path) == (70, 60)


def test_arrays_of_any_type():
    assert np.array_equal(to_gray(IMAGE / 255), IMAGE)
    assert np.array_equal(to_gray(IMAGE[..., None].astype(int)), IMAGE)
    assert np.array_equal(to_gray(IMAGE > 127), (IMAGE > 127) * 255)
    with pytest.raises(InputError, match="shape"):
        to_gray(np.zeros(5))
    with pytest.raises(Rejected, match="not finite"):
        to_gray(np.full((60, 60), np.nan))


def test_damaged_files_are_rejected(tmp_path):
    Image.fromarray(IMAGE).save(path := tmp_path / "print.png")
    for content in (path.read_bytes()[:900], b"", b"not an image", b"\xff\xa0\xff\xa2"):
        path.write_bytes(content)
        with pytest.raises(Rejected, match="unreadable"):
            read_image(path)
    with pytest.raises(Rejected, match="No such file"):
        read_image(tmp_path / "absent.png")


@pytest.mark.parametrize("side", [6000, 60000])
def test_huge_images_are_refused_from_the_header(tmp_path, side):
    (path := tmp_path / "print.pgm").write_text(f"P5 {side} {side} 255 ")
    with pytest.raises(Rejected, match="too large"):
        read_image(path)


def test_resolution():
    assert to_standard_dpi(IMAGE, 250).shape == (120, 140)
    with pytest.raises(Rejected, match="too small"):
        to_standard_dpi(IMAGE, 1000)
    with pytest.raises(InputError, match="dpi"):
        to_standard_dpi(IMAGE, 0)


def test_a_window_turned_anticlockwise_sees_the_image_turned_clockwise():
    assert np.array_equal(window(IMAGE, 30, 20, 20, 10), IMAGE[15:25, 20:40])
    assert np.array_equal(window(IMAGE, 35, 30, 60, 70, np.pi / 2), np.rot90(IMAGE, -1))
