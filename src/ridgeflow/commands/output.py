"""Where a command's rows go."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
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
    with ExitStack() as stack:
        # A pipe or a device must not be replaced.
        is_stream = output.exists() and not output.is_file()
        path = output if is_stream else stack.enter_context(atomic(output.resolve()))
        file = stack.enter_context(path.open("wb"))
        yield lambda data: file.write(data) == len(data)
