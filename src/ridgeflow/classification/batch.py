"""Verdicts on many files, streamed to standard output or to a file."""

import sys
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import BinaryIO

from ridgeflow.classification import rows
from ridgeflow.classification.journal import Journal, file_state
from ridgeflow.classification.streaming import CRASHED, count_files, files_in, in_chunks, results_of
from ridgeflow.classification.verdicts import Judge, Verdict, rejection
from ridgeflow.image.finding import named_images
from ridgeflow.image.reading import FingerRecord
from ridgeflow.ridgenet.network import SHIPPED
from ridgeflow.sources import source_digest


def classify_files(
    paths: Sequence[str],
    judge: Judge,
    output: Path | None,
    form: str,
    cores: int,
    model_file: Path | None = None,
) -> Counter[str]:
    """Write a row for each image in these files and folders. Returns this run's count of each status."""
    total, chunks = count_files(paths), in_chunks(files_in(paths))
    run = partial(_write, judge, form, cores, total)
    if output is None:
        return run(chunks, 0, partial(_send, sys.stdout.buffer))
    if output.exists() and not output.is_file():  # A pipe or a device, which must not be replaced.
        with output.open("wb") as stream:
            return run(chunks, 0, partial(_send, stream))
    with Journal(output.resolve(), _settings(judge, form, model_file)) as journal:
        keys: deque[str] = deque()

        def noted(chunk: list[str]) -> list[str]:
            keys.append(journal.key(chunk))
            return chunk

        chunks = map(noted, journal.resume(chunks))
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
    crashed = partial(rejection, reason=CRASHED)
    for verdicts in results_of(partial(judge_files, judge), crashed, chunks, cores, total, done):
        write(header + rows.lines(verdicts, form))
        header = b""
        counts.update(verdict["status"] for verdict in verdicts)
    return counts


def _send(stream: BinaryIO, data: bytes) -> None:
    stream.write(data)
    stream.flush()


def _settings(judge: Judge, form: str, model_file: Path | None) -> str:
    """All that a row depends on, beside its file."""
    model = file_state(str(model_file or SHIPPED))
    return repr([source_digest(__name__), model, judge.dpi, judge.shares, judge.max_error, form])
