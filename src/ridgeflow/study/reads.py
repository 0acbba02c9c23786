"""Notes the files that a plugin reads as it runs, which no key can know beforehand.

A note lies beside the working file that they went into. It has a checksum and a path for each, and the path
starts from the note, so that a copy of a whole project looks at its own files.
"""

import os
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path

from ridgeflow.plugins.watching import watch_paths
from ridgeflow.study.checksums import file_sha256, lines_sha256

READS = ".reads"


def note_reads(outputs: Collection[str]) -> None:
    """Note beside these outputs each file that the user's code goes on to read, or folder to list."""
    notes = [Path(path).resolve().with_suffix(READS) for path in outputs]
    start = time.time()

    def note_down(name: str) -> None:
        with suppress(OSError, ValueError):
            path = Path(source_from_cache(name) if "__pycache__" in name else name)
            # What has been written since the start is the plugin's own scratch.
            if (path.is_dir() or path.stat().st_ctime < start) and (checksum := _checksum(path)):
                for note in notes:
                    _append(note, f"{checksum} {os.path.relpath(path, note.parent)}\0")

    watch_paths(note_down)


def outdated(notes: Collection[Path]) -> list[Path]:
    """Those of these notes that name a file which has changed or gone."""
    checksum = cache(_checksum)
    return [note for note in notes if _has_changed(note, checksum)]


def _checksum(path: str | Path) -> str:
    """Of a file's contents, or of the names in a folder, less the hidden ones and Python's own."""
    with suppress(OSError):
        if Path(path).is_dir():
            return lines_sha256(
                one.name for one in Path(path).iterdir() if not one.name.startswith((".", "__"))
            )
    return file_sha256(path)


def _has_changed(note: Path, checksum: Callable[[str], str]) -> bool:
    entries = (entry.partition(" ") for entry in os.fsdecode(note.read_bytes()).split("\0") if entry)
    return any(checksum(os.path.normpath(note.resolve().parent / path)) != old for old, _, path in entries)


def _append(note: Path, entry: str) -> None:
    """At once, so that the note is whole before the working file exists."""
    note.parent.mkdir(parents=True, exist_ok=True)
    with note.open("ab") as file:
        file.write(os.fsencode(entry))
