"""Verdicts on many files, streamed to standard output or to a file."""

import sys
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from ridgeflow.classification import rows
from ridgeflow.classification.journal import Journal, file_state
from ridgeflow.classification.verdicts import Judge, Verdict, rejection
from ridgeflow.errors import InputError
from ridgeflow.image.finding import images_below, named_images
from ridgeflow.image.reading import IMAGE_SUFFIXES, FingerRecord
from ridgeflow.image.transactions import split_record
from ridgeflow.ridgenet.network import SHIPPED
from ridgeflow.sources import source_digest
from ridgeflow.study.layout import LOCK

CHUNK = 16
"""Files that a process takes at once, and that are written together."""


def classify_files(
    paths: Sequence[str],
    judge: Judge,
    output: Path | None,
    form: str,
    cores: int,
    model_file: Path | None = None,
) -> Counter[str]:
    """Write a row for each image in these files and folders. Returns this run's count of each status."""
    total = sum(1 for _ in _files(paths))
    if not total or not any(Path(split_record(path)[0]).exists() for path in paths):
        kinds = ", ".join(sorted(IMAGE_SUFFIXES))
        raise InputError(f"{paths[0]} " + ("does not exist" if total else f"holds no images ({kinds})"))
    run = partial(_write, judge, form, cores, total)
    if output is None:
        return run(_chunks(paths), 0, partial(_send, sys.stdout.buffer))
    if output.exists() and not output.is_file():  # A pipe or a device, which must not be replaced.
        with output.open("wb") as stream:
            return run(_chunks(paths), 0, partial(_send, stream))
    with Journal(output.resolve(), _settings(judge, form, model_file)) as journal:
        keys: deque[str] = deque()

        def noted(chunk: list[str]) -> list[str]:
            keys.append(journal.key(chunk))
            return chunk

        chunks = map(noted, journal.resume(_chunks(paths)))
        return run(chunks, journal.resumed, lambda data: journal.append(keys.popleft(), data))


def judge_files(judge: Judge, files: list[str]) -> list[Verdict]:
    return [
        judge.verdict(source, name)
        | {"position": source.position if isinstance(source, FingerRecord) else None}
        for file in files
        for name, source in named_images(file)
    ]


def _write(
    judge: Judge,
    form: str,
    cores: int,
    total: int,
    chunks: Iterator[list[str]],
    done: int,
    write: Callable[[bytes], None],
) -> Counter[str]:
    counts: Counter[str] = Counter()
    if done:
        print(f"Resuming after {done} of {total} files", file=sys.stderr)
    header = b"" if done else rows.header(form)
    for verdicts in _judged(judge, chunks, cores, total, done):
        write(header + rows.lines(verdicts, form))
        header = b""
        counts.update(verdict["status"] for verdict in verdicts)
    return counts


def _judged(
    judge: Judge, chunks: Iterator[list[str]], cores: int, total: int, done: int
) -> Iterator[list[Verdict]]:
    if total == 1:
        yield from map(partial(judge_files, judge), chunks)
        return
    # One file should not wait for these imports.
    from tqdm import tqdm

    from ridgeflow.classification.workers import in_parallel

    crashed = partial(rejection, reason="unreadable image: its process crashed")
    cores = max(1, min(cores, -((done - total) // CHUNK)))
    tqdm.monitor_interval = 0  # No thread of its own, as workers may be forked from this process.
    # Away from a terminal the bar goes to a log, so it is drawn seldom.
    pause = 0.5 if sys.stderr.isatty() else 10
    with tqdm(
        total=total, initial=done, unit=" files", delay=pause, mininterval=pause, miniters=1
    ) as progress:
        for chunk, verdicts in in_parallel(partial(judge_files, judge), chunks, cores, crashed):
            yield verdicts
            progress.update(len(chunk))


def _files(paths: Sequence[str]) -> Iterator[str]:
    """A folder that cannot be listed stands for itself, so that it gets a row with the reason."""
    for path in dict.fromkeys(paths):
        if Path(path).is_dir():
            errors: list[OSError] = []
            yield from images_below(path, LOCK, errors.append)
            yield from (str(error.filename) for error in errors)
        else:
            yield path


def _chunks(paths: Sequence[str]) -> Iterator[list[str]]:
    files = _files(paths)
    return iter(lambda: list(islice(files, CHUNK)), [])


def _send(stream: BinaryIO, data: bytes) -> None:
    stream.write(data)
    stream.flush()


def _settings(judge: Judge, form: str, model_file: Path | None) -> str:
    """All that a row depends on, beside its file."""
    model = file_state(str(model_file or SHIPPED))
    return repr([source_digest(__name__), model, judge.dpi, judge.shares, judge.max_error, form])
