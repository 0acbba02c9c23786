import numpy as np
import pytest
from PIL import Image

from ridgeflow import InputError, Rejected
from ridgeflow.image.geometry import to_standard_dpi, window
from ridgeflow.image.reading import read_header, read_image
from tests.patterns import noise

IMAGE = noise((60, 70))
FAINT = 60 + IMAGE // 2
"""Stretching would change it."""


@pytest.mark.parametrize("suffix", ["png", "tif", "bmp", "pgm", "jp2"])
def test_lossless_formats_keep_every_pixel(tmp_path, suffix):
    Image.fromarray(IMAGE).save(path := tmp_path / f"print.{suffix}")
    assert np.array_equal(read_image(path), IMAGE)
    assert read_header(path).size == (70, 60)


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
    assert np.array_equal(read_image(ink), IMAGE)


@pytest.mark.parametrize("suffix", ["png", "tif"])
def test_the_orientation_tag_is_obeyed(tmp_path, suffix):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(IMAGE)).save(path := tmp_path / f"print.{suffix}", exif=exif)
    assert np.array_equal(read_image(path), IMAGE)
    assert read_header(path).size == (70, 60)


@pytest.mark.parametrize("mode", ["1", "L", "P", "LA", "RGB", "RGBA", "CMYK", "YCbCr", "I", "I;16", "F"])
def test_a_pillow_image_gives_what_its_file_does(tmp_path, mode):
    colours = Image.fromarray(np.dstack([FAINT, FAINT[::-1], FAINT[:, ::-1], IMAGE]))
    image = (colours.getchannel(0) if mode[0] in "IF" else colours).convert(mode)
    image.save(path := tmp_path / ("print.png" if mode == "P" else "print.tif"), compression="tiff_lzw")
    assert np.array_equal(read_image(image), read_image(path))


@pytest.mark.parametrize("suffix", ["png", "jpg"])
def test_a_pillow_image_is_turned_by_its_tag_only_once(tmp_path, suffix):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(IMAGE).save(path := tmp_path / f"print.{suffix}", exif=exif)
    with Image.open(path) as image:
        assert np.array_equal(read_image(image), read_image(path))
        assert np.array_equal(read_image(image.rotate(-90, expand=True)), read_image(path))


@pytest.mark.parametrize(
    "pixels",
    [
        FAINT[..., None],
        FAINT.tolist(),
        FAINT.astype(np.float32),
        FAINT / 255,
        (FAINT / 255).astype(np.float16),
        np.dstack([FAINT / 255] * 3 + [np.ones(FAINT.shape)]),
        np.dstack([FAINT] * 3).astype(np.uint16) * 257,
    ],
)
def test_an_8_bit_picture_keeps_its_levels_in_any_array(pixels):
    assert np.array_equal(read_image(pixels), FAINT)


@pytest.mark.parametrize(
    "pixels", [FAINT > 127, FAINT.astype(np.uint16), FAINT.astype(np.uint16) * 257, FAINT / np.float32(1000)]
)
def test_other_arrays_give_what_their_files_do(tmp_path, pixels):
    Image.fromarray(pixels).save(path := tmp_path / "print.tif")
    assert np.array_equal(read_image(pixels), read_image(path))
    assert np.ptp(read_image(pixels)) == 255


@pytest.mark.parametrize("thing", [None, b"GIF", ["a.png"], [[1, 2], [1]], IMAGE[0], IMAGE[None]])
def test_what_is_no_image_is_a_wrong_argument(thing):
    with pytest.raises(InputError, match="an image must be"):
        read_image(thing)


@pytest.mark.parametrize("pixels", [np.full((60, 60), np.nan), IMAGE * 1e300, IMAGE[:0]])
def test_an_array_without_usable_pixels_is_rejected(pixels):
    with pytest.raises(Rejected, match="unreadable"):
        read_image(pixels)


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
