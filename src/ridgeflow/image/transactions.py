"""The finger images in an ANSI/NIST-ITL transaction: records of types 4 and 14."""

import errno
import os
import warnings
from pathlib import Path
from typing import Any, NamedTuple

from ridgeflow.errors import Rejected

TRANSACTION_SUFFIXES = frozenset({".an2", ".eft", ".ebts", ".nist", ".nst"})
MAX_BYTES = 200_000_000
TYPE_4_HEADER = "!BB5xBHHB"
"""Impression type, the first of six positions, resolution flag, width, height and compression."""
SEVERAL_FINGERS = frozenset({13, 14, 15, *range(40, 55)})
"""The position codes of slaps."""


class FingerRecord(NamedTuple):
    position: int
    """The standard's code: 1–5 from the right thumb, 6–10 from the left, 0 if unknown."""
    size: tuple[int, int]
    raw_bits: int | None
    """Bits per pixel of uncompressed data; None if `data` is an image file."""
    data: bytes


def is_transaction(path: str | os.PathLike) -> bool:
    return Path(path).suffix.lower() in TRANSACTION_SUFFIXES


def split_record(name: str | os.PathLike) -> tuple[str, int | None]:
    """`card.an2#3` names the third finger image of `card.an2`. Any other name has no number."""
    file, _, number = (text := os.fspath(name)).rpartition("#")
    return (file, int(number)) if is_transaction(file) and number.isdecimal() else (text, None)


def finger_records(path: str | os.PathLike) -> list[FingerRecord]:
    """Type 4 before type 14, each in the file's order. Raises `Rejected` if it is damaged or has none."""
    import nistitl  # only transactions need it

    message = nistitl.Message()
    try:
        if Path(path).stat().st_size > MAX_BYTES:
            raise OSError(errno.EFBIG, f"over {MAX_BYTES:,} bytes")
        if Path(path).is_fifo():
            raise OSError(errno.ESPIPE, "a pipe, not a file")
        with warnings.catch_warnings(action="ignore"):
            message.parse(Path(path).read_bytes())
        records = [_type_4(record) for record in message.iter(4)]
        # A record without an image stands for a missing finger.
        records += [_type_14(record) for record in message.iter(14) if record[999] is not None]
    except Exception as error:  # The parser fails on damaged files in many ways.
        cause = getattr(error, "strerror", None) or "damaged, or not in ANSI/NIST-ITL's traditional encoding"
        raise Rejected(f"unreadable transaction: {cause}") from error
    if not records:
        raise Rejected("unreadable transaction: it holds no finger image")
    return records


def _type_4(record: Any) -> FingerRecord:
    _, position, _, width, height, compression, data = record.unpack(TYPE_4_HEADER)
    return FingerRecord(position, (width, height), None if compression else 8, data)


def _type_14(record: Any) -> FingerRecord:
    position = record.FGP
    while isinstance(position, list):  # Several candidates, the likeliest first.
        position = position[0]
    raw_bits = int(record.BPX) if record.CGA.upper() == "NONE" else None
    return FingerRecord(int(position or 0), (int(record.HLL), int(record.VLL)), raw_bits, record.DATA)
