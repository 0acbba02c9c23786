"""Takes the images in some files and folders through a job, chunk by chunk."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TypeVar

from ridgeflow.errors import InputError
from ridgeflow.image.finding import images_below
from ridgeflow.image.reading import IMAGE_SUFFIXES
from ridgeflow.image.transactions import split_record
from ridgeflow.study.layout import LOCK

CHUNK = 16
"""Files that a process takes at once, and that are written together."""
CRASHED = "unreadable image: its process crashed"

Result = TypeVar("Result")


def files_in(paths: Sequence[str]) -> Iterator[str]:
    """A folder that cannot be listed stands for itself, so that it gets a row with the reason."""
    for path in dict.fromkeys(paths):
        if Path(path).is_dir():
            errors: list[OSError] = []
            yield from images_below(path, LOCK, errors.append)
            yield from (str(error.filename) for error in errors)
        else:
            yield path


def count_files(paths: Sequence[str], found: Iterable[str]) -> int:
    """Of those `found` in these paths. Raises `InputError` if there is none."""
    total = sum(1 for _ in found)
    if not total or not any(Path(split_record(path)[0]).exists() for path in paths):
        kinds = ", ".join(sorted(IMAGE_SUFFIXES))
        raise InputError(f"{paths[0]} " + ("does not exist" if total else f"holds no images ({kinds})"))
    return total


def in_chunks(files: Iterable[str]) -> Iterator[list[str]]:
    files = iter(files)
    return iter(lambda: list(islice(files, CHUNK)), [])


def results_of(
    job: Callable[[list[str]], list[Result]],
    crashed: Callable[[str], Result],
    chunks: Iterator[list[str]],
    cores: int,
    total: int,
    done: int = 0,
) -> Iterator[list[Result]]:
    """Each chunk's results in order, with progress on standard error. `total` and `done` count files."""
    if total == 1:
        yield from map(job, chunks)
        return
    # One file should not wait for these imports.
    from tqdm import tqdm

    from ridgeflow.classification.workers import in_parallel, may_fork

    cores = max(1, min(cores, -((done - total) // CHUNK)))
    tqdm.monitor_interval = 0  # No thread of its own, as workers may be forked from this process.
    # Away from a terminal the bar goes to a log, so it is drawn seldom.
    pause = 0.5 if sys.stderr.isatty() else 10
    with tqdm(
        total=total, initial=done, unit=" files", delay=pause, mininterval=pause, miniters=1
    ) as progress:
        for chunk, results in in_parallel(job, chunks, cores, crashed, may_fork()):
            yield results
            progress.update(len(chunk))
