"""Options that several commands share."""

import os
import sys
from argparse import ArgumentParser
from pathlib import Path

from ridgeflow.errors import InputError


def add_dpi(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--dpi", type=float, metavar="N", help="the resolution (default: from the ridge spacing)"
    )


def add_true_dpi(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--dpi",
        type=float,
        metavar="N",
        help="the resolution (default: 500 or the gallery's, if the ridges agree)",
    )


def add_gallery(parser: ArgumentParser) -> None:
    parser.add_argument("gallery", type=Path, metavar="GALLERY", help="the gallery's file")


def add_cores(parser: ArgumentParser) -> None:
    parser.add_argument("--cores", type=int, default=usable_cores(), metavar="N", help="(default: all)")


def usable_cores() -> int:
    """A scheduler or a container may allow only a few of the machine's."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def output_file(text: str) -> Path | None:
    """None for standard output, which a shell may be appending to a file that must not be replaced."""
    return None if text in ("-", "/dev/stdout", "/dev/fd/1") else Path(text)


def add_verdict_options(parser: ArgumentParser) -> None:
    add_dpi(parser)
    add = parser.add_argument
    add("--model", type=Path, metavar="FILE", help="from `ridgeflow train` (default: the shipped ridgenet)")
    add(
        "--priors", metavar="SHARES", help="natural, uniform or A=4,T=3,L=34,R=31,W=28 (default: the model's)"
    )
    add(
        "--max-error", type=rate, metavar="RATE", help="abstain if the chance of error is higher: 0.05 or 5%%"
    )


def rate(text: str) -> float:
    return float(text.strip().removesuffix("%").replace(",", ".")) / (100 if "%" in text else 1)


def check_output(output: Path, *inputs: str | Path | None, is_picture: bool = False) -> None:
    """Before any work: a slip of the hand must not replace a print, a sheet, a model or a gallery."""
    from ridgeflow.gallery.database import is_gallery
    from ridgeflow.image.reading import IMAGE_SUFFIXES

    if output.is_dir():
        raise InputError(f"--output {output} is a folder; name a file")
    if not is_picture and output.suffix.lower() in IMAGE_SUFFIXES:
        raise InputError(f"--output {output} has an image's suffix")
    if output.is_file() and any(path and Path(path).exists() and output.samefile(path) for path in inputs):
        raise InputError(f"--output {output} is also an input")
    if output.is_file() and is_gallery(output):
        raise InputError(f"--output {output} is a gallery")
