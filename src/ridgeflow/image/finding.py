"""Finds the images in a folder, and tells whether they have changed."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ridgeflow.errors import Rejected
from ridgeflow.image.reading import IMAGE_SUFFIXES, Source
from ridgeflow.image.transactions import finger_records, is_transaction, split_record


def images_below(
    folder: str | Path, marker: str, on_error: Callable[[OSError], None] | None = None
) -> Iterator[str]:
    """In a fixed order, less hidden files and any folder that holds a file named `marker`."""
    seen = set()
    for parent, folders, files in os.walk(folder, onerror=on_error, followlinks=True):
        if (real := os.path.realpath(parent)) in seen or marker in files:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        files.sort()
        for name in files:
            if not name.startswith(".") and name[name.rfind(".") :].lower() in IMAGE_SUFFIXES:
                yield os.path.join(parent, name)  # noqa: PTH118  (a Path for each would be most of the work)


def named_images(path: str) -> list[tuple[str, Source]]:
    """A file's images under the names that `read_image` takes: `card.an2#1`, `card.an2#2`… or its own."""
    try:
        if is_transaction(path):
            return [(f"{path}#{number}", record) for number, record in enumerate(finger_records(path), 1)]
    except Rejected:
        pass  # Reading it gives the reason.
    return [(path, path)]


def images_in(files: Iterable[str]) -> Iterator[tuple[str, Source]]:
    return (image for file in files for image in named_images(file))


def file_state(path: str) -> tuple[object, ...]:
    """Changes when the file is edited or replaced; the status time does so even for a backdated copy."""
    try:
        status = Path(split_record(path)[0]).stat()
    except OSError:
        return (path,)
    return path, status.st_size, status.st_mtime_ns, status.st_ctime_ns
