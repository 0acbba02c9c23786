"""Checks what Python callers give beside an image. A wrong type is an `InputError`, as a wrong value is."""

import os
from numbers import Integral, Real

from ridgeflow.errors import InputError


def checked_number(name: str, value: object, limits: tuple[float, float]) -> float:
    """As a plain float: NumPy's small types overflow, and SQLite would store them as bytes."""
    if not (isinstance(value, Real) and limits[0] <= float(value) <= limits[1]):
        raise wrong(name, f"a number from {limits[0]} to {limits[1]}", value)
    return float(value)


def checked_count(name: str, value: object) -> int:
    if not (isinstance(value, Integral) and int(value) >= 1):
        raise wrong(name, "a whole number of at least 1", value)
    return int(value)


def checked_path(name: str, value: object) -> str:
    if (path := path_of(value)) is None:
        raise wrong(name, "a path", value)
    return path


def path_of(value: object) -> str | None:
    """None for anything but a path, such as an image in memory."""
    return os.fspath(value) if isinstance(value, str | os.PathLike) else None


def wrong(name: str, expected: str, value: object) -> InputError:
    return InputError(f"{name} must be {expected}, not {value!r:.50}")
