"""Atomic writing."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def atomic(path: str | Path) -> Iterator[Path]:
    """Yield a hidden path with the same suffix to write to; it replaces `path` only on success."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{secrets.token_hex(6)}.partial{path.suffix}")
    try:
        yield partial
        with suppress(FileNotFoundError):
            shutil.copymode(path, partial)  # a file that its owner has made private stays so
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
