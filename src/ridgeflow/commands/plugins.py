"""The option that names the files of a user's own methods."""

from argparse import Namespace
from typing import Any


def add_plugins(parser: Any) -> None:
    """`parser` may be a group of its options."""
    parser.add_argument(
        "--plugin",
        action="append",
        default=[],
        metavar="FILE",
        help="a Python file with a method of your own; may be repeated",
    )


def use_plugins(arguments: Namespace) -> None:
    for file in arguments.plugin:
        from ridgeflow.catalogue import use_plugin  # most runs have none, and need not wait for it

        use_plugin(file)
