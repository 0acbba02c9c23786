"""Where a command's rows go."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from ridgeflow.files import atomic


def print_bytes(data: bytes) -> bool:
    """False if the reader, such as `head`, has all it wants. Later output is then thrown away."""
    try:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return False
    return True


@contextmanager
def writer(output: Path | None) -> Iterator[Callable[[bytes], bool]]:
    """As `print_bytes`, or into a file that is replaced only when the block ends well."""
    if output is None:
        yield print_bytes
        return
    with (
        nullcontext(output) if is_stream(output) else atomic(output.resolve()) as path,
        path.open("wb") as file,
    ):
        yield lambda data: file.write(data) == len(data)


def tally(statuses: Counter[str]) -> str:
    return ", ".join(f"{count} {status}" for status, count in statuses.most_common())


def is_stream(output: Path) -> bool:
    """A pipe or a device, which must not be replaced."""
    return output.exists() and not output.is_file()
