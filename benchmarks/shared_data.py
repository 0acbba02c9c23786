"""The real prints that benchmarks measure on. They are kept in the folder that RIDGEFLOW_SHARED names."""

import os
import sys
from pathlib import Path

import pandas as pd

NIST4_FORMS = {"binarised_512": 500, "gray_224": 219, "thinned_200": 341}
"""The shared forms of NIST-4, and their dpi."""


def shared(part: str) -> Path:
    """A file or folder in the shared one, such as `data/sd4`."""
    if not (path := Path(os.environ.get("RIDGEFLOW_SHARED", ""), part)).exists():
        sys.exit(f"Set RIDGEFLOW_SHARED to the folder that holds {part}.")
    return path


def is_check(prints: pd.DataFrame) -> pd.Series:
    """Which rows are of the check people, on whom nothing is tuned and no mistake is studied."""
    return prints["person"].astype(int) % 4 == 1


def nist_prints(form: str) -> pd.DataFrame:
    """The label rows of one form of NIST-4, with each image's `path` and whether it is a `check` person's."""
    folder = shared("data/sd4")
    rows = pd.read_csv(folder / "labels.csv")
    rows["path"] = rows["name"].map({path.stem: path for path in (folder / form).rglob("*.png")})
    return rows.dropna(subset="path").assign(check=is_check)
