"""Files and arrays to 8-bit grey."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import wsq  # noqa: F401  (registers the format with Pillow)
from PIL import ExifTags, Image, ImageOps

from ridgeflow.arrays import Array, Gray
from ridgeflow.errors import InputError, Rejected

# Only these decoders see a file, whatever its suffix: some of Pillow's others start outside programs.
FORMATS = ("PNG", "TIFF", "BMP", "JPEG", "JPEG2000", "PPM", "WEBP", "WSQ")
IMAGE_SUFFIXES = frozenset(
    {".png", ".tif", ".tiff", ".bmp", ".jpg", ".jpeg", ".jp2", ".pgm", ".pbm", ".ppm", ".webp", ".wsq"}
)
MAX_PIXELS = 25_000_000


def read_image(path: str | Path) -> Gray:
    with _opened(path) as image:
        ImageOps.exif_transpose(image, in_place=True)
        return _flattened(image)


def image_size(path: str | Path) -> tuple[int, int]:
    """Width and height as displayed, from the header alone."""
    with _opened(path) as image:
        # The base method, as the PNG reader's own would decode the pixels to look behind them.
        on_its_side = Image.Image.getexif(image).get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
        # The TIFF reader has turned its size already.
        return image.size[::-1] if on_its_side and image.format != "TIFF" else image.size


def to_gray(pixels: Array) -> Gray:
    """From [row, column] or [row, column, 1–4 channels]. Any type but uint8 is stretched over its range."""
    if pixels.dtype.kind not in "buif" or not (
        pixels.ndim == 2 or (pixels.ndim == 3 and pixels.shape[2] <= 4)
    ):
        raise InputError(f"not an image: an array of {pixels.dtype} with shape {pixels.shape}")
    check_size(pixels.shape[1], pixels.shape[0])
    if pixels.size == 0 or (pixels.dtype.kind == "f" and not np.isfinite(pixels).all()):
        raise Rejected("unreadable image: its pixels are missing or not finite")
    if pixels.dtype != np.uint8:
        levels = pixels.astype(np.float32) - float(pixels.min())
        pixels = np.rint(levels * (255 / (levels.max() or 1))).astype(np.uint8)
    if pixels.ndim == 3:
        pixels = pixels[..., 0] if pixels.shape[2] == 1 else _flattened(Image.fromarray(pixels))
    # Always a writable C array: numba would compile every kernel again for any other kind.
    return np.require(pixels, requirements=["C", "W"])


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise Rejected(f"image too large: {width}×{height} is over {MAX_PIXELS:,} pixels")


@contextmanager
def _opened(path: str | Path) -> Iterator[Image.Image]:
    try:
        # Given a path, Pillow maps raw TIFFs into memory, and then scrambles those with an orientation tag.
        with (
            warnings.catch_warnings(action="ignore"),
            Path(path).open("rb") as file,
            Image.open(file, formats=FORMATS) as image,
        ):
            check_size(*image.size)
            yield image
    except Rejected:
        raise
    except Image.DecompressionBombError as error:
        raise Rejected(f"image too large: over {MAX_PIXELS:,} pixels") from error
    except Image.UnidentifiedImageError as error:
        raise Rejected("unreadable image: not in a known format") from error
    except Exception as error:  # Decoders fail on damaged files in many ways.
        raise Rejected(f"unreadable image: {getattr(error, 'strerror', None) or error}") from error


def _flattened(image: Image.Image) -> Gray:
    if image.mode.startswith(("I", "F")):  # Pillow's own conversion clips deep images at 255.
        return to_gray(np.array(image))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.array(image if image.mode == "L" else image.convert("L"))
