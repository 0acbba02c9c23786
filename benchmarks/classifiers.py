"""Times the eight general classifiers over five folds, against `baseline.py grid` on the same features.

    python benchmarks/classifiers.py [--prints 10000] [--features FILE.npz]

The features are Jain's, of generated prints. FILE.npz (arrays `x` and `y`) is read if it exists, and
written otherwise. Compilation is not timed. Peak memory is that of the whole process.
"""

import argparse
import json
import resource
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np
from baseline import run_baseline
from sklearn.model_selection import StratifiedKFold
from threadpoolctl import threadpool_limits

from ridgeflow import Rejected, extract
from ridgeflow.catalogue import load_method, method_names
from ridgeflow.learning.fold import predict_fold
from ridgeflow.synthesis.prints import synthesize

WARM_UP_ROWS = 200


def generated_features(extractor: str, prints: int, preset: str = "default") -> tuple[np.ndarray, np.ndarray]:
    """Features and labels of those of the generated prints that the extractor accepts."""
    rows, labels = [], []
    for finger in range(prints):
        generated = synthesize(preset, finger)
        with suppress(Rejected):
            rows.append(extract(generated.image, extractor))
            labels.append(generated.label)
    return np.array(rows, np.float32), np.array(labels)


def time_grid(x: np.ndarray, y: np.ndarray) -> dict:
    general = sorted(set(method_names("classifier")) - set(method_names("extractor")))
    classifiers = {name: load_method("classifier", name) for name in general}
    predict_fold(classifiers, x[:WARM_UP_ROWS], y[:WARM_UP_ROWS], x[:WARM_UP_ROWS], {}, seed=0)
    seconds, right = Counter(), Counter()
    start = time.perf_counter()
    for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(x, y):
        for name, result in predict_fold(classifiers, x[train], y[train], x[test], {}, seed=0).items():
            seconds[name] += result.seconds
            right[name] += np.count_nonzero(result.scores.argmax(axis=1) == y[test])
    return {
        "seconds": round(time.perf_counter() - start, 2),
        "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
        **{
            name: {"seconds": round(seconds[name], 2), "accuracy": round(right[name] / len(y), 4)}
            for name in general
        },
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--prints", type=int, default=10_000)
    parser.add_argument("--features", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        path = arguments.features or Path(folder) / "jain.npz"
        if not path.exists():
            x, y = generated_features("jain", arguments.prints)
            np.savez(path, x=x, y=y)
        baseline = run_baseline("grid", path)
        with np.load(path) as features:
            ours = time_grid(features["x"], features["y"])
    speedup = round(baseline["seconds"] / ours["seconds"], 1)
    print(json.dumps({"baseline": baseline, "ridgeflow": ours, "times_as_fast": speedup}, indent=2))


if __name__ == "__main__":
    main()
