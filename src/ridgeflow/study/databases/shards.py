"""Divides a database's image files among extraction jobs, at one scale."""

from contextlib import suppress
from dataclasses import astuple
from math import ceil
from statistics import median_low

from ridgeflow.errors import InputError, Rejected
from ridgeflow.image.finding import file_state
from ridgeflow.image.reading import image_size
from ridgeflow.stages.fingerprint import default_delta
from ridgeflow.study.keys import keyed
from ridgeflow.study.parts import Row, Scale, Shard, is_extracted
from ridgeflow.study.settings import Settings

WIDTH_SAMPLE = 25
"""δ comes from the median width of about this many images."""


def image_shards(name: str, rows: list[Row], entry: Settings, settings: Settings) -> list[Shard]:
    images = [row["path"] for row in rows if is_extracted(row)]
    if not (single := [row["path"] for row in rows if not row["left_out"]]):
        raise InputError(f"database {name!r} has no print with both an image and a single class")
    dpi = float(entry.get("dpi", Scale.dpi))
    scale = Scale(dpi, entry.get("delta") or measure_delta(single, dpi), entry.get("period"))
    parts = [images[part.start : part.stop] for part in even_ranges(len(images), settings["shard_size"])]
    return [
        Shard(keyed(f"{name}.{number}", astuple(scale), list(map(file_state, part))), scale, part)
        for number, part in enumerate(parts)
    ]


def measure_delta(images: list[str], dpi: float) -> float:
    """The default δ of a database with these images."""
    widths = []
    for image in images[:: max(1, len(images) // WIDTH_SAMPLE)]:
        with suppress(Rejected):
            widths.append(image_size(image)[0])
    return default_delta(median_low(widths) * Scale.dpi / dpi) if widths else 1.0


def even_ranges(count: int, size: int) -> list[range]:
    """The fewest even ranges of at most `size` that cover `range(count)`."""
    parts = ceil(count / size)
    return [range(count * part // parts, count * (part + 1) // parts) for part in range(parts)]
