"""Times a call, a process, or the baseline: the survey's work in plain OpenCV and scikit-learn."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

import psutil
from shared_data import shared

ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
SAMPLE_SECONDS = 0.25


class Usage(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float
    """The most that the process and its descendants held together, when sampled."""
    output: bytes


def seconds(work: Callable[[], object], passes: int = 1) -> float:
    """The best of the passes."""
    times = []
    for _ in range(passes):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def python(*words: object, **variables: str) -> Usage:
    """Runs Python with these arguments and environment variables."""
    command, before, peak = [sys.executable, *map(str, words)], _children_seconds(), 0
    with TemporaryFile() as output, TemporaryFile() as errors:
        start = sampled = time.perf_counter()
        process = psutil.Popen(command, stdout=output, stderr=errors, env=os.environ | variables)
        while process.poll() is None:
            time.sleep(0.005)
            if time.perf_counter() > sampled:
                sampled, peak = time.perf_counter() + SAMPLE_SECONDS, max(peak, _bytes_held(process))
        wall = time.perf_counter() - start
        output.seek(0), errors.seek(0)
        if process.returncode:
            raise subprocess.SubprocessError(f"{' '.join(command)} failed:\n{errors.read().decode()}")
        return Usage(wall, _children_seconds() - before, peak / 1e6, output.read())


def command(*words: object, **variables: str) -> Usage:
    return python("-m", "ridgeflow", *words, **variables)


def baseline(task: str, argument: Path) -> dict[str, float]:
    """The figures of `extract FOLDER` or `grid FEATURES.npz` on one core, and its `process_seconds`."""
    usage = python(shared("tools/baseline.py"), task, argument, **ONE_THREAD)
    return json.loads(usage.output) | {"process_seconds": usage.seconds}


def _children_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _bytes_held(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return sum(one.memory_info().rss for one in [process, *process.children(recursive=True)])
    return 0
