"""Finds an image's resolution from its ridge spacing."""

import numpy as np
from PIL import Image

from ridgeflow.capture.rhythm import strongest_period
from ridgeflow.image.geometry import STANDARD_DPI
from ridgeflow.stages.fingerprint import Fingerprint

TYPICAL_PERIOD = 10.2
"""Pixels at 500 dpi."""
COMMON_DPI = {500: (7.8, 11.8), 1000: (7.8, 11.8), 250: (7.8, 11)}
"""Resolutions that are taken as they are, if they bring the period into this range."""
CLEAR_RHYTHM, CLEAR_PERIOD = 0.25, 16
"""A period with more rhythm than this and fewer pixels needs no look at a coarser scale."""
REDUCTION = 2
MIN_SIDE = 128
"""Pixels, of the coarsest scale looked at."""


def measure_period(original: Fingerprint) -> tuple[float, float]:
    """The ridge period in the image's own pixels, and its rhythm."""
    period, rhythm = strongest_period(original)
    image, factor = original.image, 1
    while min(image.shape) >= REDUCTION * MIN_SIDE and (
        rhythm < CLEAR_RHYTHM or period > CLEAR_PERIOD * factor
    ):
        image, factor = np.array(Image.fromarray(image).reduce(REDUCTION)), factor * REDUCTION
        coarse_period, coarse_rhythm = strongest_period(Fingerprint(image, original.delta))
        if coarse_rhythm > rhythm:
            period, rhythm = coarse_period * factor, coarse_rhythm
    return period, rhythm


def likely_dpi(period: float) -> float:
    for dpi, (shortest, longest) in COMMON_DPI.items():
        if shortest <= period * STANDARD_DPI / dpi <= longest:
            return dpi
    return STANDARD_DPI * period / TYPICAL_PERIOD
