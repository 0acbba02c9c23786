"""Options that several commands share."""

import os
import sys
from argparse import ArgumentParser
from pathlib import Path


def add_dpi(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--dpi",
        type=float,
        metavar="N",
        help="the resolution (default: the file's, else from the ridge spacing)",
    )


def add_true_dpi(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--dpi",
        type=float,
        metavar="N",
        help="the resolution (default: the file's, else 500 or the gallery's)",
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
