"""Runs the speed baseline, the survey's work in plain OpenCV and scikit-learn, which is kept elsewhere."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def run_baseline(task: str, argument: Path) -> dict[str, Any]:
    """The figures of `baseline.py extract FOLDER` or `baseline.py grid FEATURES.npz`, on one core."""
    script = Path(os.environ.get("RIDGEFLOW_SHARED", "")) / "tools" / "baseline.py"
    if not script.is_file():
        sys.exit("Set RIDGEFLOW_SHARED to the folder that holds tools/baseline.py.")
    command = [sys.executable, str(script), task, str(argument)]
    return json.loads(subprocess.check_output(command, env=os.environ | ONE_THREAD))
