"""Files and arrays to 8-bit grey."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import numpy as np
import wsq  # noqa: F401  (registers the format with Pillow)
from PIL import ExifTags, Image, ImageOps

from ridgeflow.arrays import Array, Gray
from ridgeflow.errors import InputError, Rejected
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

Source = str | Path | FingerRecord
"""An image file, `card.an2#3` for a transaction's third finger image, or such a record itself."""


def read_image(source: Source) -> Gray:
    with _opened(source) as image:
        if image.format == "WSQ" and (file := getattr(image, "fp", None)):
            file.seek(0)
            return np.array(decode_wsq(file.read(), image.size))
        ImageOps.exif_transpose(image, in_place=True)
        return _flattened(image)


def image_size(source: Source) -> tuple[int, int]:
    """Width and height as displayed, from the header alone."""
    with _opened(source) as image:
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
def _opened(source: Source) -> Iterator[Image.Image]:
    try:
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


def _as_file(source: Source) -> IO[bytes]:
    if isinstance(source, FingerRecord):
        return io.BytesIO(source.data)
    if Path(source).is_fifo():  # Opening it would wait for a writer.
        raise ValueError("a pipe, not a file")
    return Path(source).open("rb")


def _flattened(image: Image.Image) -> Gray:
    if image.mode.startswith(("I", "F")):  # Pillow's own conversion clips deep images at 255.
        return to_gray(np.array(image))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.array(image if image.mode == "L" else image.convert("L"))
