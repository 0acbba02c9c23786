"""Times a whole study: its wall time, its peak memory, where the time goes, and how fast it starts.

python benchmarks/workflow.py OUTPUT [--config config/config.yaml] [--cores 2]

OUTPUT must be new. Kernels are compiled afresh, as in a new installation.
"""

import os
import resource
import subprocess
import sys
import time
from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from ridgeflow.study.run import load_run

RIDGEFLOW = (sys.executable, "-m", "ridgeflow")
SAMPLE_SECONDS = 0.5


def run_watched(command: list[str]) -> tuple[float, int]:
    """The wall seconds, and the most bytes that the command's processes held together."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children(True)]))
        time.sleep(SAMPLE_SECONDS)
    if process.returncode:
        sys.exit("The study failed.")
    return time.perf_counter() - start, peak


def typical_seconds(command: list[str], repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return median(times)


def main() -> None:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("output", type=Path)
    parser.add_argument("--config", default=str(Path(__file__).parents[1] / "config" / "config.yaml"))
    parser.add_argument("--cores", default="2")
    arguments = parser.parse_args()
    if arguments.output.exists():
        parser.error(f"{arguments.output} exists")
    study = [*RIDGEFLOW, "study", "--config", arguments.config, "--cores", arguments.cores]
    study += ["--output", str(arguments.output)]
    with TemporaryDirectory() as cache:
        os.environ["NUMBA_CACHE_DIR"] = cache
        wall, peak = run_watched(study)
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        rerun = typical_seconds(study)

    processor = usage.ru_utime + usage.ru_stime
    timings = load_run(arguments.output).table("timings")
    steps = timings.groupby("step", sort=False)["seconds"].sum()
    steps["starting jobs, folds, tables, report"] = processor - steps.sum()
    print(f"\n{wall / 60:.1f} min on {arguments.cores} cores, {processor / 60:.1f} min of processor time")
    print(f"Peak memory: {peak / 1e9:.2f} GB\n\nSeconds by step\n{steps.round(1).to_string(header=False)}")
    for step, method in (("extract", "extractor"), ("classify", "extractor"), ("classify", "classifier")):
        seconds = timings[timings["step"] == step].groupby(method)["seconds"].sum()
        print(f"\nSeconds to {step}, by {method}\n{seconds.round(1).to_string(header=False)}")
    print(f"\nA rerun with nothing to do: {rerun:.2f} s")
    print(f"ridgeflow --help: {typical_seconds([*RIDGEFLOW, '--help']):.3f} s")


if __name__ == "__main__":
    main()
