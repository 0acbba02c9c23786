"""The speed of `ridgeflow classify`: per print beside the baseline, from the shell, and on a large batch.

python benchmarks/classify_speed.py [--files 100000] [--first-run]
"""

import os
import subprocess
import sys
import time
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from baseline import run_baseline
from PIL import Image
from threadpoolctl import threadpool_limits

import ridgeflow
from ridgeflow.synthesis.prints import synthesize

PRINTS, ROUNDS = 100, 5
COMMAND = [sys.executable, "-m", "ridgeflow", "classify"]


def from_shell(*words, **variables):
    """Seconds, and the peak memory in MB of the largest process."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [*COMMAND, *map(str, words)], stdout=subprocess.DEVNULL, env=os.environ | variables
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("ridgeflow classify failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def per_print(images, folder):
    ours, baseline = [], []
    for _ in range(ROUNDS):
        with threadpool_limits(1):
            start = time.perf_counter()
            for image in images:
                ridgeflow.classify(image)
            ours.append(1000 * (time.perf_counter() - start) / len(images))
        baseline.append(run_baseline("extract", folder)["ms_per_print"])
    ours, baseline = min(ours), min(baseline)
    print(f"per print: {ours:.2f} ms, baseline {baseline:.2f} ms, ratio {ours / baseline:.2f}")


def batch(originals, count, folder):
    (links := folder / str(count)).mkdir()
    for number in range(count):
        (links / f"{number:06}.png").symlink_to(originals[number % len(originals)])
    seconds, megabytes = from_shell(links, "--output", output := folder / f"{count}.csv")
    with output.open() as file:
        rows = sum(1 for _ in file) - 1
    print(
        f"{count} files, {os.cpu_count()} cores: {rows} rows, {seconds:.1f} s, {megabytes:.0f} MB a process"
    )


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=10_000, help="the size of the larger batch")
    parser.add_argument("--first-run", action="store_true", help="also time a run that has to compile")
    arguments = parser.parse_args()
    with TemporaryDirectory() as name:
        (prints := Path(name, "prints")).mkdir()
        images = [synthesize("rolled", finger).image[:480, :512].copy() for finger in range(PRINTS)]
        paths = [prints / f"{number}.png" for number in range(PRINTS)]
        for image, path in zip(images, paths, strict=True):
            Image.fromarray(image).save(path)
        per_print(images, prints)
        print(f"one file, warm: {min(from_shell(paths[0])[0] for _ in range(ROUNDS)):.2f} s")
        if arguments.first_run:
            print(f"one file, first run: {from_shell(paths[0], NUMBA_CACHE_DIR=f'{name}/cache')[0]:.1f} s")
        for count in (arguments.files // 10, arguments.files):
            batch(paths, count, Path(name))


if __name__ == "__main__":
    main()
