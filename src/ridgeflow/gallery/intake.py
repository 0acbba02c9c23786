"""From an image to its template, or to the reason why there is none."""

import hashlib
from collections.abc import Sequence

import numpy as np

from ridgeflow.arrays import Gray
from ridgeflow.classification.preparation import prepare, prepare_scaled
from ridgeflow.classification.rhythm import BLOCK, ridge_normals, strongest_period
from ridgeflow.classification.screening import STRIPES_STRAIGHTNESS, TooFewRidges, ridged_blocks
from ridgeflow.errors import Rejected
from ridgeflow.gallery.resolution import ONE_PRINT_PERIODS, expected_dpi
from ridgeflow.image.geometry import to_standard_dpi
from ridgeflow.retrieval.template import Template, make_template
from ridgeflow.stages.fingerprint import Fingerprint

LEAST_AREA = 13**2
"""In square ridge periods."""
LEAST_SHARE = 0.15
"""Of the blocks that have any direction. A brick wall has about half of this."""


def digest_of(pixels: Gray) -> bytes:
    height, width = pixels.shape
    return hashlib.sha256(f"{width} {height} ".encode() + pixels.tobytes()).digest()


def template_of(pixels: Gray, dpi: float | None, enrolled: Sequence[float]) -> tuple[Template, float]:
    """With the resolution used. `enrolled` are the gallery's resolutions."""
    if dpi is None:
        try:
            dpi = expected_dpi(pixels, enrolled)
        except Rejected:
            prepare(pixels)  # What is no fingerprint at any scale is refused as that.
            raise
    return make_template(_screened(pixels, dpi)), dpi


def _screened(pixels: Gray, dpi: float) -> Fingerprint:
    """As for classifying, but a print too poor or partial to show its class can still be searched."""
    fingerprint = Fingerprint.whole(to_standard_dpi(pixels, dpi))
    try:
        return prepare_scaled(fingerprint, dpi).fingerprint
    except TooFewRidges:
        if not _has_some_ridges(fingerprint):
            raise
        return fingerprint


def _has_some_ridges(fingerprint: Fingerprint) -> bool:
    period, _ = strongest_period(fingerprint)
    ridged, normals = ridged_blocks(fingerprint, period), ridge_normals(fingerprint).values
    directions = normals[ridged & (normals != 0)] ** 2
    return bool(
        ONE_PRINT_PERIODS[0] <= period <= ONE_PRINT_PERIODS[1]
        and np.count_nonzero(ridged) * (BLOCK / period) ** 2 >= LEAST_AREA
        and len(directions) >= LEAST_SHARE * np.count_nonzero(normals)
        and abs(directions.mean()) <= STRIPES_STRAIGHTNESS
    )
