"""Reads back what `generation` listed, without importing the generator."""

from collections.abc import Iterable
from pathlib import Path

from ridgeflow.study.parts import Row
from ridgeflow.study.storage import read_json


def generated_rows(listings: Iterable[str]) -> list[Row]:
    """The prints of these shards. Each path is `listing`'s folder joined to the image's place in it."""
    return [
        row | {"path": str(Path(listing).parent / row["path"]), "left_out": ""}
        for listing in listings
        for row in read_json(listing)["rows"]
    ]
