"""Writes synthetic prints as image files, and their ground truth as label rows."""

import zlib
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image

from ridgeflow.arrays import Floats, Gray
from ridgeflow.classes import CLASSES
from ridgeflow.errors import InputError
from ridgeflow.files import atomic
from ridgeflow.synthesis.presets import PRESETS, preset_name
from ridgeflow.synthesis.prints import SyntheticPrint, synthesize

COLUMNS = (
    *("path", "class", "finger", "impression", "person", "subtype", "cores", "deltas"),
    *("preset", "preset_version", "seed", "finger_number"),
)
FINGERS_PER_FOLDER = 1000
SAVE_OPTIONS: dict[str, dict[str, Any]] = {
    # Noisy images hold few repeats, so searching for them costs time and saves nothing.
    "png": {"dpi": (500, 500), "compress_type": zlib.Z_HUFFMAN_ONLY},
    "wsq": {},
}


def write_prints(
    preset: str, fingers: range, impressions: int, seed: int, folder: str | Path, image_format: str = "png"
) -> pd.DataFrame:
    """Write every impression of these fingers under `folder`, and return a label row for each."""
    preset = preset_name(preset)
    if image_format not in SAVE_OPTIONS:
        raise InputError(f"unknown image format {image_format!r}; choose from {', '.join(SAVE_OPTIONS)}")
    rows = []
    for number in fingers:
        finger = f"{preset}-{seed}-{number:06d}"
        for impression in range(impressions):
            made = synthesize(preset, number, impression, seed)
            path = f"images/{number // FINGERS_PER_FOLDER:03d}/{finger}_{impression}.{image_format}"
            _save(made.image, Path(folder, path), image_format)
            truth = (made.finger.subtype, _format_points(made.cores), _format_points(made.deltas))
            source = (preset, PRESETS[preset].version, seed, number)
            rows.append((path, CLASSES[made.label], finger, impression, finger, *truth, *source))
    return pd.DataFrame(rows, columns=COLUMNS)


def parse_points(cell: object) -> Floats:
    """[point, (x, y)] from a `cores` or `deltas` cell; an empty or missing cell holds none."""
    text = cell if isinstance(cell, str) else ""
    return np.array(text.replace("|", " ").split(), float).reshape(-1, 2)


def remake(row: Any) -> SyntheticPrint:
    """The print that a label row (a mapping or a Series) describes, for its orientation field and mask."""
    preset = preset_name(row["preset"])
    if (version := int(row["preset_version"])) != PRESETS[preset].version:
        raise InputError(f"this release cannot make version {version} of the preset {preset!r}")
    return synthesize(preset, int(row["finger_number"]), int(row["impression"]), int(row["seed"]))


def _format_points(points: Floats) -> str:
    return "|".join(f"{x:.1f} {y:.1f}" for x, y in points)


def _save(image: Gray, path: Path, image_format: str) -> None:
    if image_format == "wsq":
        import_module("wsq")  # Registers the format with Pillow.
    with atomic(path) as partial:
        Image.fromarray(image).save(partial, **SAVE_OPTIONS[image_format])
