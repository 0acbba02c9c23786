"""Writes synthetic prints as image files, and their ground truth as label rows."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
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
IMAGES, LABELS = "images", "labels.csv"
FINGERS_PER_FOLDER = 1000
PRINTS_PER_BATCH = 100
SAVE_OPTIONS: dict[str, dict[str, Any]] = {
    # Deflating such noisy images would save a third of the space, and take longer than making them.
    "png": {"dpi": (500, 500), "compress_level": 0},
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
            path = f"{IMAGES}/{number // FINGERS_PER_FOLDER:03d}/{finger}_{impression}.{image_format}"
            _save(made.image, Path(folder, path), image_format)
            truth = (made.finger.subtype, _format_points(made.cores), _format_points(made.deltas))
            source = (preset, PRESETS[preset].version, seed, number)
            rows.append((path, CLASSES[made.label], finger, impression, finger, *truth, *source))
    return pd.DataFrame(rows, columns=COLUMNS)


def write_database(
    preset: str,
    fingers: int,
    impressions: int,
    seed: int,
    folder: str | Path,
    image_format: str = "png",
    cores: int = 1,
) -> None:
    """Fill a new or empty folder with `images/` and `labels.csv`. A run that fails leaves it empty."""
    preset, folder = preset_name(preset), Path(folder)
    limits = (
        ("fingers", fingers, 1),
        ("impressions", impressions, 1),
        ("cores", cores, 1),
        ("seed", seed, 0),
    )
    for name, value, least in limits:
        if value < least:
            raise InputError(f"{name} must be at least {least}, not {value}")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists and is not an empty folder; choose another output, or remove it")
    folder.mkdir(parents=True, exist_ok=True)

    step = max(1, PRINTS_PER_BATCH // impressions)
    batches = [range(fingers)[start : start + step] for start in range(0, fingers, step)]
    workers = min(cores, len(batches))
    with TemporaryDirectory(dir=folder, prefix="unfinished-") as draft, ProcessPoolExecutor(workers) as pool:
        write = partial(
            write_prints, preset, impressions=impressions, seed=seed, folder=draft, image_format=image_format
        )
        for batch, rows in enumerate(pool.map(write, batches) if workers > 1 else map(write, batches)):
            rows.to_csv(Path(draft, LABELS), mode="a", header=batch == 0, index=False)
        for name in (IMAGES, LABELS):
            Path(draft, name).rename(folder / name)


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
    with atomic(path) as draft:
        Image.fromarray(image).save(draft, **SAVE_OPTIONS[image_format])
