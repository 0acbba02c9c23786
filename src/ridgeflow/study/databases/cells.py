"""The meaning of a sheet's cells, however they are spelled."""

import re
import unicodedata

from ridgeflow.classes import CLASS_NAMES, CLASSES
from ridgeflow.errors import InputError

_SPELLINGS = {
    spelling: letter
    for letter, name in zip(CLASSES, CLASS_NAMES, strict=True)
    for spelling in (letter.lower(), name.replace(" ", ""), name.split()[0])
} | {"plainarch": "A"}
_NOTHING = {"", "-", "—", "na", "n/a", "#n/a", "nan", "none", "null"}


def class_letter(text: str) -> str | None:
    """`L` for `l`, `Left loop` or `left_loop`; None for what names no class."""
    return _SPELLINGS.get(squeezed(text))


def parse_classes(text: str, place: str) -> str:
    """The letters of a cell's classes: `W` for `whorl`, `TR` for `TR` or `T/R`, nothing for an empty cell."""
    if text.lower() in _NOTHING:
        return ""
    if letter := class_letter(text):
        return letter
    # RL, LL and TA are also written for right loop, left loop and tented arch, so they are refused.
    is_pair = len(text) == 2 and text.upper() not in ("RL", "LL", "TA")
    parts = list(text) if is_pair else re.split(r"[/+,;|]|\bor\b|(?<=^\w) (?=\w$)", text)
    letters = [class_letter(part) for part in parts]
    if len(letters) != 2 or None in letters:
        raise InputError(
            f"{place}: unknown label {text!r}; use {', '.join(CLASSES)} or {', '.join(CLASS_NAMES)}, "
            "and a slash between two classes"
        )
    return "".join(dict.fromkeys(map(str, letters)))


def identifier(text: object) -> str:
    """One spelling for `P7` and `p7`, and for `007`, `7` and `7.0`, which spreadsheets mix up."""
    text = " ".join(unicodedata.normalize("NFKC", str(text)).casefold().split())
    number = re.fullmatch(r"0*(\d+)(?:[.,]0+)?", text)
    return number[1] if number else "" if text in _NOTHING else text


def column_name(heading: str) -> str:
    return re.sub(r"\W+", "_", heading.casefold()).strip("_")


def squeezed(text: str) -> str:
    return re.sub(r"[\s_#-]+", "", text.casefold())
