"""Runs a job over a stream of chunks on several cores, in order and with few chunks in hand."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import chain, islice
from multiprocessing import current_process, get_context, parent_process
from threading import Thread, active_count
from typing import TypeVar

from threadpoolctl import threadpool_limits

AHEAD = 4
"""Chunks handed out for each core."""

Result = TypeVar("Result")
Job = Callable[[list[str]], list[Result]]

_job: Job


def may_fork() -> bool:
    """A pool's worker may have no children. Another thread's locks, as SQLite's, stay shut in a child."""
    return not current_process().daemon and active_count() == 1


def in_parallel(
    job: Job[Result],
    chunks: Iterable[list[str]],
    cores: int,
    crashed: Callable[[str], Result],
    forked: bool = True,
) -> Iterator[tuple[list[str], list[Result]]]:
    """Each chunk with its results. A file that kills its process gets `crashed(file)`, and the rest go on."""
    chunks = iter(chunks)
    while True:
        waiting: deque[list[str]] = deque()
        futures: deque[Future] = deque()
        pool, run = (_pool(job, cores), _run) if forked else (ThreadPoolExecutor(cores), job)
        try:
            while True:
                for chunk in islice(chunks, AHEAD * cores - len(waiting)):
                    waiting.append(chunk)
                    futures.append(pool.submit(run, chunk))
                if not waiting:
                    return
                results = futures.popleft().result()
                yield waiting.popleft(), results
        except BrokenProcessPool:
            pass
        finally:
            pool.shutdown(cancel_futures=True)
        suspect = waiting.popleft()
        yield suspect, _alone(job, suspect, crashed)
        chunks = chain(waiting, chunks)


def _alone(job: Job[Result], files: list[str], crashed: Callable[[str], Result]) -> list[Result]:
    """Halves the chunk until the file at fault is found."""
    try:
        with _pool(job, 1) as pool:
            return pool.submit(_run, files).result()
    except BrokenProcessPool:
        if not (half := len(files) // 2):
            return [crashed(files[0])]
    return _alone(job, files[:half], crashed) + _alone(job, files[half:], crashed)


def _pool(job: Job, cores: int) -> ProcessPoolExecutor:
    """Forked, since any other way of starting would run the caller's script again."""
    return ProcessPoolExecutor(cores, get_context("fork"), _start, (job,))


def _start(job: Job) -> None:
    global _job
    _job = job
    threadpool_limits(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_stop_with_parent, daemon=True).start()


def _stop_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run(files: list[str]) -> list:
    return _job(files)
