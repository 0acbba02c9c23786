"""Files, Pillow images and arrays to 8-bit grey."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import IO

import numpy as np
import wsq  # noqa: F401  (registers the format with Pillow)
from PIL import ExifTags, Image, ImageOps

from ridgeflow.arrays import Array, Gray
from ridgeflow.errors import Rejected
from ridgeflow.image.arguments import wrong
from ridgeflow.image.transactions import (
    TRANSACTION_SUFFIXES,
    FingerRecord,
    finger_records,
    is_transaction,
    split_record,
)
from ridgeflow.image.wsq_decoding import decode_wsq

# Only these decoders see a file, whatever its suffix: some of Pillow's others start outside programs.
FORMATS = ("PNG", "TIFF", "BMP", "JPEG", "JPEG2000", "PPM", "WEBP", "WSQ")
IMAGE_SUFFIXES = TRANSACTION_SUFFIXES | {
    *(".png", ".tif", ".tiff", ".bmp", ".jpg", ".jpeg", ".webp", ".wsq"),
    *(".jp2", ".j2k", ".jpf", ".jpx", ".pgm", ".pbm", ".ppm", ".pnm"),
}
MAX_PIXELS = 25_000_000
RAW_MODES = {8: "L", 16: "I;16B", 24: "RGB"}
"""Pillow's names for uncompressed records, by bits per pixel."""
CHANNELS = ((), (1,), (2,), (3,), (4,))
"""What may follow rows and columns in an array's shape."""
LEVEL_TOLERANCE = 0.1
"""Half precision holds a 255th to within this share of a grey level."""

Source = str | PathLike | FingerRecord
"""An image file, `card.an2#3` for a transaction's third finger image, or such a record itself."""
ImageLike = Source | Image.Image | Array


def read_image(source: ImageLike) -> Gray:
    if not isinstance(source, Source | Image.Image):
        return _from_array(source)
    with _opened(source) as image:
        if image.format == "WSQ" and (file := getattr(image, "fp", None)):
            file.seek(0)
            return np.array(decode_wsq(file.read(), image.size))
        # An edited image has no format but keeps its file's tag, even if the edit turned it upright.
        return _flattened(ImageOps.exif_transpose(image) if image.format else image)


def image_size(source: Source) -> tuple[int, int]:
    """Width and height as displayed, from the header alone."""
    with _opened(source) as image:
        # The base method, as the PNG reader's own would decode the pixels to look behind them.
        on_its_side = Image.Image.getexif(image).get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
        # The TIFF reader has turned its size already.
        return image.size[::-1] if on_its_side and image.format != "TIFF" else image.size


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise Rejected(f"image too large: {width}×{height} is over {MAX_PIXELS:,} pixels")


@contextmanager
def _opened(source: Source | Image.Image) -> Iterator[Image.Image]:
    try:
        if isinstance(source, Image.Image):
            check_size(*source.size)
            yield source
            return
        source = resolved(source)
        if isinstance(source, FingerRecord) and source.raw_bits is not None:
            check_size(*source.size)
            if source.raw_bits not in RAW_MODES:
                raise ValueError(f"{source.raw_bits} bits a pixel")
            yield Image.frombytes(RAW_MODES[source.raw_bits], source.size, source.data)
            return
        # Given a path, Pillow maps raw TIFFs into memory, and then scrambles those with an orientation tag.
        with (
            warnings.catch_warnings(action="ignore"),
            _as_file(source) as file,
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


def resolved(source: Source) -> Source:
    """The record itself for a name in a transaction; any other source as it is."""
    if isinstance(source, FingerRecord) or not is_transaction(split_record(source)[0]):
        return source
    file, number = split_record(source)
    records = finger_records(file)
    if number is None and len(records) == 1:
        return records[0]
    if number is None or not 1 <= number <= len(records):
        count = len(records)
        raise Rejected(f"transaction of {count} finger images: choose one, as in {Path(file).name}#1")
    return records[number - 1]


def position_of(source: object) -> int | None:
    """The finger's position code, which only a transaction's record has."""
    return source.position if isinstance(source, FingerRecord) else None


def _as_file(source: Source) -> IO[bytes]:
    if isinstance(source, FingerRecord):
        return io.BytesIO(source.data)
    if Path(source).is_fifo():  # Opening it would wait for a writer.
        raise ValueError("a pipe, not a file")
    return Path(source).open("rb")


def _flattened(image: Image.Image) -> Gray:
    if image.mode.startswith(("I", "F")):  # Pillow's own conversion clips deep images at 255.
        return _stretched(np.array(image))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.array(image if image.mode == "L" else image.convert("L"))


def _from_array(values: object) -> Gray:
    pixels: Array = np.empty(0)
    with suppress(ValueError):  # Rows of unequal length.
        pixels = np.asarray(values)
    if pixels.dtype.kind not in "buif" or pixels.ndim < 2 or pixels.shape[2:] not in CHANNELS:
        given = (pixels.shape, pixels.dtype.name) if isinstance(values, np.ndarray) else values
        raise wrong("an image", "a path, a Pillow image or numbers of shape (rows, columns[, 1–4])", given)
    check_size(pixels.shape[1], pixels.shape[0])
    pixels = _in_8_bits(pixels[..., 0] if pixels.shape[2:] == (1,) else pixels)
    if pixels.ndim == 3:
        return _flattened(Image.fromarray(pixels))
    # Always a writable C array: numba would compile every kernel again for any other kind.
    return np.require(pixels, requirements=["C", "W"])


def _in_8_bits(pixels: Array) -> Gray:
    """The levels that the file gives from which such an array comes."""
    if pixels.size == 0:
        raise Rejected("unreadable image: it has no pixels")
    if pixels.dtype == np.uint8:
        return pixels
    if pixels.dtype.kind == "u" and pixels.itemsize == 2:
        return (pixels >> 8).astype(np.uint8) if pixels.ndim == 3 else _stretched(pixels)
    if pixels.min() >= 0 and (highest := pixels.max()) <= 255:
        levels = pixels * np.float32(255 if highest <= 1 else 1)  # matplotlib and scikit-image give 255ths.
        if np.abs(levels - (whole := np.rint(levels))).max() < LEVEL_TOLERANCE:
            return whole.astype(np.uint8)
    return _stretched(pixels)


def _stretched(pixels: Array) -> Gray:
    with np.errstate(over="ignore", invalid="ignore"):
        levels = pixels.astype(np.float32) - float(pixels.min())
    if not np.isfinite(highest := levels.max()):
        raise Rejected("unreadable image: its pixels are not finite")
    return np.rint(levels * (255 / (highest or 1))).astype(np.uint8)
