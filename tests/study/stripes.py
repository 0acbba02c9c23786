"""Toy prints: stripes that are dark for an arch and light for a whorl."""

import zlib

import numpy as np
from PIL import Image

GREY = {"A": 80, "W": 180}


def write_stripes(path, letter="A", width=64):
    path.parent.mkdir(parents=True, exist_ok=True)
    row = GREY[letter] + 60 * np.sin(np.arange(width) * 2 * np.pi / 8)
    pixels = np.tile(row.astype(np.uint8), (64, 1))
    # Identical files would count as one finger, so the name is marked in the lowest bits of the first row.
    pixels[0, :32] ^= np.unpackbits(np.frombuffer(zlib.crc32(path.name.encode()).to_bytes(4), np.uint8))
    Image.fromarray(pixels).save(path)


def write_database(folder, prints=12, suffix=".bmp"):
    """Arches and whorls in turn, two prints a person, with `labels.csv`."""
    lines = ["name,class,person"]
    for number in range(prints):
        write_stripes(folder / f"p{number:02d}{suffix}", "AW"[number % 2])
        lines.append(f"p{number:02d},{'AW'[number % 2]},{number // 2}")
    (folder / "labels.csv").write_text("\n".join(lines) + "\n")
    return folder
