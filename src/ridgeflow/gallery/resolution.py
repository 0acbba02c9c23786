"""Which resolution an image has when none is given.

Ridge spacing is among what tells fingers apart, so no print is scaled by its own, as it is for classifying.
The spacing only chooses among resolutions that there is reason to expect, or shows that none of them fits.
"""

from collections.abc import Sequence
from contextlib import suppress
from statistics import median

from ridgeflow.arrays import Gray
from ridgeflow.classification.scale import likely_dpi, measure_period
from ridgeflow.classification.screening import WEAK_RHYTHM
from ridgeflow.errors import InputError, Rejected
from ridgeflow.image.geometry import STANDARD_DPI
from ridgeflow.image.reading import read_image
from ridgeflow.stages.fingerprint import Fingerprint

ONE_PRINT_PERIODS, TYPICAL_PERIODS = (5.6, 15), (6.2, 13.5)
"""Pixels at 500 dpi, that one adult's print and the median of several stay within."""
SAMPLE, FEWEST_FOR_A_MEDIAN = 16, 8
SMALLEST_FRAME = 0.56
"""Inches. A smaller image may well be a whole print at a lower resolution, unless its ridges are typical."""
SAME_RESOLUTION = 1.03
"""Resolutions within this ratio, such as 500 and 508, need no telling apart."""


def expected_dpi(pixels: Gray, enrolled: Sequence[float]) -> float:
    """500, or one of the gallery's resolutions. Raises `Rejected` unless just one fits the ridges."""
    period, rhythm = measure_period(Fingerprint(pixels, 1))
    fitting = _fitting(period, enrolled, ONE_PRINT_PERIODS)
    if not fitting:
        raise Rejected(_misfit(period))
    is_poor = rhythm < WEAK_RHYTHM
    typical = [] if is_poor else _fitting(period, enrolled, TYPICAL_PERIODS)
    fitting = [dpi for dpi in fitting if dpi in typical or max(pixels.shape) / dpi >= SMALLEST_FRAME]
    if not fitting:
        raise Rejected("unknown resolution: the image is small, and its ridges leave it in doubt; give --dpi")
    # A poor print's period may be far off, which is no ground to rule out the gallery's resolutions.
    possible = sorted({*fitting, *enrolled} if is_poor else set(fitting))
    if possible[-1] > SAME_RESOLUTION * possible[0]:
        choices = " or ".join(f"{dpi:g}" for dpi in possible)
        raise Rejected(f"unknown resolution: it could be {choices} dpi; give --dpi")
    return fitting[0]


def check_batch(images: Sequence[str], enrolled: Sequence[float]) -> None:
    """Raises `InputError` for a batch at an unexpected resolution, of which odd prints would pass alone."""
    if len(images) < FEWEST_FOR_A_MEDIAN:
        return
    periods = []
    for image in images[:: max(1, len(images) // SAMPLE)]:
        with suppress(Rejected):
            period, rhythm = measure_period(Fingerprint(read_image(image), 1))
            periods += [period] if rhythm >= WEAK_RHYTHM else []
    if len(periods) >= FEWEST_FOR_A_MEDIAN and not _fitting(median(periods), enrolled, TYPICAL_PERIODS):
        raise InputError(_misfit(median(periods)))


def _fitting(period: float, enrolled: Sequence[float], limits: tuple[float, float]) -> list[float]:
    return [dpi for dpi in (*enrolled, STANDARD_DPI) if limits[0] <= period * STANDARD_DPI / dpi <= limits[1]]


def _misfit(period: float) -> str:
    return (
        f"unknown resolution: ridges {period:.1f} pixels apart suggest roughly {likely_dpi(period):.0f} dpi, "
        f"not {STANDARD_DPI}; give the true resolution with --dpi"
    )
