"""What goes into a gallery, and what comes out."""

import unicodedata
from math import floor
from numbers import Integral, Real
from typing import TYPE_CHECKING, NamedTuple

from ridgeflow.errors import InputError

if TYPE_CHECKING:
    from ridgeflow.retrieval.template import Template

ENROLLED, PRESENT, UPDATED, REJECTED = "enrolled", "present", "updated", "rejected"
LONGEST_NAME = 200


class Label(NamedTuple):
    """Which finger an image shows."""

    finger: str
    person: str = ""
    """Whose it is, if known. Another person's prints never join it."""
    is_local: bool = False
    """Taken from a file name that other folders may use for other fingers."""


Labels = dict[str, Label]
"""By the image's name."""


class Print(NamedTuple):
    path: str
    """As it was given; empty for an array."""
    label: Label
    digest: bytes
    """Of the pixels, by which an image is known again under any name."""
    dpi: float
    template: "Template"


class Outcome(NamedTuple):
    """What became of one image given for enrolment."""

    path: str
    status: str
    finger: str = ""
    reason: str = ""


class Candidate(NamedTuple):
    finger: str
    score: float
    """Higher is more alike. It is not a probability."""


class Answer(NamedTuple):
    """One image's candidates, best first, or the reason why it was not searched."""

    path: str
    candidates: list[Candidate]
    reason: str = ""


class Listed(NamedTuple):
    """An enrolled print."""

    finger: str
    path: str
    dpi: float


def finger_name(typed: object) -> str:
    """Names stay as typed, so `007` is not `7`. Only spaces and Unicode's forms are evened out."""
    if isinstance(typed, Real) and typed % 1 == 0:  # pandas makes floats of a column's whole numbers.
        typed = floor(typed)
    if not isinstance(typed, str | Integral):
        raise InputError(f"a finger's name must be printable text or a whole number, not {repr(typed)[:50]}")
    name = " ".join(unicodedata.normalize("NFC", str(typed)).split())
    if not 0 < len(name) <= LONGEST_NAME or any(unicodedata.category(sign) in ("Cc", "Cs") for sign in name):
        raise InputError(
            f"a finger's name must be 1 to {LONGEST_NAME} printable characters, not {name[:50]!r}"
        )
    return name
