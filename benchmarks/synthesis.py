"""The generator's time as a ratio to the baseline's FingerCode of one NIST-4 print, and its memory.

RIDGEFLOW_SHARED=FOLDER python benchmarks/synthesis.py [--prints 200]
"""

import resource
import time
from argparse import ArgumentParser
from collections.abc import Callable
from tempfile import TemporaryDirectory

from baseline import run_baseline
from shared_data import shared

from ridgeflow.synthesis.database import write_database, write_prints
from ridgeflow.synthesis.prints import synthesize

NEW_FINGER, FURTHER_IMPRESSION = 1.0, 0.25
"""The targets for a 288×384 print, in baseline prints."""


def milliseconds_each(work: Callable[[int], object], count: int) -> float:
    work(1)
    start = time.perf_counter()
    work(count)
    return 1000 * (time.perf_counter() - start) / count


def report_times(count: int, folder: str) -> None:
    baseline = run_baseline("extract", shared("data/sd4/original"))["ms_per_print"]
    cases: dict[str, tuple[Callable[[int], object], float | None]] = {
        "new finger": (lambda n: [synthesize("default", k).label for k in range(n)], NEW_FINGER),
        "new finger, as PNG": (lambda n: write_prints("default", range(n), 1, 0, folder), NEW_FINGER),
        "new finger, as WSQ": (lambda n: write_prints("default", range(n), 1, 0, folder, "wsq"), None),
        "further impression": (
            lambda n: [synthesize("default", 0, k).label for k in range(n)],
            FURTHER_IMPRESSION,
        ),
        "further impression, as PNG": (
            lambda n: write_prints("default", range(1), n, 1, folder),
            FURTHER_IMPRESSION,
        ),
        "new rolled finger": (lambda n: [synthesize("rolled", k).label for k in range(n)], None),
    }
    print(f"Baseline: {baseline:.1f} ms\n| Work | ms | Baseline prints | Target |\n" + "|---" * 4 + "|")
    for name, (work, target) in cases.items():
        cost = milliseconds_each(work, count)
        print(f"| {name} | {cost:.1f} | {cost / baseline:.2f} | {target or ''} |")


def report_memory(count: int, folder: str) -> None:
    for fingers in (count, 10 * count):
        write_database("default", fingers, 1, 0, f"{folder}/{fingers}")
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"Peak memory after a database of {fingers} prints: {megabytes:.0f} MB")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--prints", type=int, default=200)
    count = parser.parse_args().prints
    with TemporaryDirectory() as folder:
        report_memory(count, folder)
        report_times(count, folder)


if __name__ == "__main__":
    main()
