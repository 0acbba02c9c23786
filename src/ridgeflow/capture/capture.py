"""The one rule for the resolution of an image, which every command follows.

1. A resolution that the user gives wins.
2. A transaction's record or a WSQ file is believed, unless its ridges could then be no human's.
3. An ordinary image's tag is believed where its ridges bear it out. Many tags are only a program's default.

What becomes of an image that passes none of these depends on the work. Classifying scales it by its own
ridges. A gallery needs the true scale, and takes 500 dpi or asks. A study takes one resolution for all such.
"""

from functools import cached_property
from math import log

from ridgeflow.capture.resolution import Resolution
from ridgeflow.image.geometry import STANDARD_DPI, to_standard_dpi
from ridgeflow.image.reading import ImageLike, read_scan
from ridgeflow.stages.fingerprint import Fingerprint

# Planning a study needs this module, and should not wait for numba.
lazy from ridgeflow.capture.rhythm import WEAK_RHYTHM
lazy from ridgeflow.capture.scale import measure_period

# Pixels from ridge to ridge at 500 dpi.
HUMAN_PERIODS = (4, 17)
"""From an infant's ridges to the coarsest."""
ADULT_PERIODS = (5.6, 15)
"""What one adult's print stays within."""
MEDIAN_PERIODS = (6.2, 13.5)
"""What the median of several adults' prints stays within."""
MIDDLE_PERIOD = 9.3
"""The middle of flat and rolled prints together."""

NEAR_STANDARD = 1.3
"""Ridge spacing cannot tell a resolution within this ratio of 500 dpi from 500."""
LOWEST_TAG = 100
"""In dpi. Ridges cannot be seen at less, so the usual defaults of 72 and 96 are always false."""


class Capture:
    """A decoded image, with its ridge spacing measured when that is first needed."""

    def __init__(self, image: ImageLike) -> None:
        self.pixels, self.header = read_scan(image)
        self.unscaled = Fingerprint.whole(self.pixels)

    @cached_property
    def spacing(self) -> tuple[float, float]:
        """The ridge period in the image's own pixels, and its rhythm: how clear it is, from 0 to 1."""
        return measure_period(self.unscaled)

    def at_standard_dpi(self, dpi: float) -> Fingerprint:
        """Bring it from this resolution to 500 dpi. At 500, the stages that have run on it are kept."""
        pixels = to_standard_dpi(self.pixels, dpi)
        return self.unscaled if pixels is self.pixels else Fingerprint.whole(pixels)

    def stated_dpi(self, resolution: Resolution) -> float | None:
        """The resolution that the user or the file gives; None if neither gives one that can be believed."""
        dpi = self.header.dpi
        if resolution.given or dpi is None or dpi < LOWEST_TAG:
            return resolution.given
        period, rhythm = self.spacing
        if self.header.is_recorded:
            return dpi if fits(period, dpi, HUMAN_PERIODS) or rhythm < WEAK_RHYTHM else None
        is_borne_out = dict(resolution.tags).get(dpi, bears_out(period, dpi))
        return dpi if is_borne_out and fits(period, dpi, ADULT_PERIODS) else None

    def dpi(self, resolution: Resolution) -> float:
        """As `stated_dpi`, or else the resolution of images that state none."""
        if resolution.given is None and self.header.dpi == resolution.unstated:  # No need to measure it.
            return resolution.unstated
        return self.stated_dpi(resolution) or resolution.unstated


def fits(period: float, dpi: float, limits: tuple[float, float]) -> bool:
    """Whether ridges so many pixels apart at this resolution are within these limits at 500 dpi."""
    return limits[0] <= period * STANDARD_DPI / dpi <= limits[1]


def bears_out(period: float, tag: float) -> bool:
    """Whether the tag makes these ridges at least as usual as 500 dpi does, or is too near it to tell."""
    if 1 / NEAR_STANDARD <= tag / STANDARD_DPI <= NEAR_STANDARD:
        return True
    return abs(log(period * STANDARD_DPI / tag / MIDDLE_PERIOD)) <= abs(log(period / MIDDLE_PERIOD))
