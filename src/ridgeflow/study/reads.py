"""Notes the files that a plugin opens as it runs, which no key can know beforehand.

A note lies beside the working file that they went into. It has a checksum and a path for each, and the path
starts from the note, so that a copy of a whole project looks at its own files.
"""

import os
import sys
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from traceback import walk_stack
from typing import Any

from ridgeflow.plugins.finding import holds_libraries
from ridgeflow.sources import PACKAGE
from ridgeflow.study.checksums import file_sha256

READS = ".reads"
_OURS = f"{PACKAGE}/"
_SYSTEM = (f"{Path(os.__file__).parent}/", "/sys/", "<")
"""How the names of Python's files begin, and the kernel's, and those of code that has no file."""


def note_reads(outputs: Collection[str]) -> None:
    """From now on, for as long as this process lives."""
    notes = [Path(path).resolve().with_suffix(READS) for path in outputs]
    start, seen = time.time(), set()
    libraries = (*_SYSTEM, *(f"{folder}/" for folder in sys.path if holds_libraries(Path(folder))))

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or isinstance(arguments[0], int) or arguments[2] & os.O_ACCMODE != os.O_RDONLY:
            return
        name = str(Path(os.fsdecode(arguments[0])).absolute())
        if name in seen or name.startswith((_OURS, *libraries)) or not _is_asked_by_user(libraries):
            return
        seen.add(name)
        with suppress(OSError, ValueError):
            file = Path(source_from_cache(name) if "__pycache__" in name else name)
            # What has been written since the start is the plugin's own scratch.
            if file.stat().st_ctime < start and (checksum := file_sha256(file)):
                for note in notes:
                    _append(note, f"{checksum} {os.path.relpath(file, note.parent)}\0")

    sys.addaudithook(hear)


def outdated(notes: Collection[Path]) -> list[Path]:
    """Those of these notes that name a file which has changed or gone."""
    checksum = cache(file_sha256)
    return [note for note in notes if _has_changed(note, checksum)]


def _has_changed(note: Path, checksum: Callable[[str], str]) -> bool:
    entries = (entry.partition(" ") for entry in os.fsdecode(note.read_bytes()).split("\0") if entry)
    return any(checksum(os.path.normpath(note.resolve().parent / path)) != old for old, _, path in entries)


def _append(note: Path, entry: str) -> None:
    """At once, so that the note is whole before the working file exists."""
    note.parent.mkdir(parents=True, exist_ok=True)
    with note.open("ab") as file:
        file.write(os.fsencode(entry))


def _is_asked_by_user(libraries: tuple[str, ...]) -> bool:
    """Whether the nearest caller outside the libraries is the user's code, and not ours."""
    for frame, _ in walk_stack(sys._getframe(2)):
        if (caller := frame.f_code.co_filename).startswith(_OURS):
            break
        if not caller.startswith(libraries):
            return True
    return False
