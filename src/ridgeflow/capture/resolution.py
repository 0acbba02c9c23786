"""The one rule for the resolution of an image, which every command follows.

1. A resolution that the user gives wins.
2. A transaction's record or a WSQ file is believed, unless its ridges could then be no human's.
3. An ordinary image's tag is believed where its ridges bear it out. Many tags are only a program's default.

What becomes of an image that passes none of these depends on the work. Classifying scales it by its own
ridges. A gallery needs the true scale, and takes 500 dpi or asks. A study takes one resolution for all such.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import log
from statistics import median, median_low
from typing import Self

from ridgeflow.errors import Rejected
from ridgeflow.image.geometry import STANDARD_DPI, optional_dpi, to_standard_dpi
from ridgeflow.image.header import DPI_RANGE
from ridgeflow.image.reading import ImageLike, Source, read_header, read_scan
from ridgeflow.stages.fingerprint import Fingerprint

# Planning a study needs this module, and should not wait for numba.
lazy from ridgeflow.capture.rhythm import WEAK_RHYTHM
lazy from ridgeflow.capture.scale import likely_dpi, measure_period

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
SAMPLE_SIZE, FEWEST_FOR_A_MEDIAN = 25, 8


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


@dataclass(frozen=True)
class Resolution:
    """What is known of the resolution of some images, before each one is looked at."""

    given: float | None = None
    """By the user, for all of them."""
    tags: list[tuple[float, bool]] = field(default_factory=list)
    """The resolutions with which many of them are tagged, and whether their median ridges bear each out."""
    unstated: float = STANDARD_DPI
    """What `of` takes for an image that states none."""
    sampled: list[float] = field(default_factory=list)
    """Those of a sample of the images, if one was taken."""

    @classmethod
    def of_argument(cls, dpi: float | Self | None) -> Self:
        """From a function's `dpi`. Raises `InputError` if that is out of range."""
        return dpi if isinstance(dpi, cls) else cls(optional_dpi(dpi))

    @classmethod
    def of_batch(cls, images: Sequence[ImageLike], dpi: float | None) -> Self:
        """Judge each common tag once for all its images, as one print's ridges may be unusual."""
        if dpi is not None or len(images) < FEWEST_FOR_A_MEDIAN:
            return cls(optional_dpi(dpi))
        periods = defaultdict(list)
        for capture in _captures([one for one in sample_of(images) if _may_have_other_tag(one)]):
            if capture.header.dpi:
                periods[capture.header.dpi].append(capture.spacing[0])
        common = {tag: own for tag, own in periods.items() if len(own) >= FEWEST_FOR_A_MEDIAN}
        return cls(tags=[(tag, _bears_out(median(own), tag)) for tag, own in sorted(common.items())])

    @classmethod
    def of_database(cls, images: Sequence[ImageLike], dpi: float | None) -> Self:
        """As `of_batch`. Images that state none are at 500 dpi, unless their median ridges rule that out."""
        resolution = cls.of_batch(images, dpi)
        if resolution.given:
            return resolution
        stated, period = resolution.measure_sample(images)
        if period and not fits(period, STANDARD_DPI, MEDIAN_PERIODS):
            resolution = replace(resolution, unstated=float(min(round(likely_dpi(period)), DPI_RANGE[1])))
        return replace(resolution, sampled=sorted(dpi or resolution.unstated for dpi in stated))

    @property
    def typical(self) -> float:
        return self.given or median_low(self.sampled or [self.unstated])

    def stated(self, capture: Capture) -> float | None:
        """The resolution that the user or the file gives; None if neither gives one that can be believed."""
        dpi = capture.header.dpi
        if self.given or dpi is None or dpi < LOWEST_TAG:
            return self.given
        period, rhythm = capture.spacing
        if capture.header.is_recorded:
            is_believed = fits(period, dpi, HUMAN_PERIODS) or rhythm < WEAK_RHYTHM
        else:
            is_believed = fits(period, dpi, ADULT_PERIODS) and dict(self.tags).get(
                dpi, _bears_out(period, dpi)
            )
        return dpi if is_believed else None

    def of(self, capture: Capture) -> float:
        """As `stated`, or else `unstated`."""
        if self.given is None and capture.header.dpi == self.unstated:  # Believed or not, it comes to this.
            return self.unstated
        return self.stated(capture) or self.unstated

    def measure_sample(self, images: Sequence[ImageLike]) -> tuple[list[float | None], float | None]:
        """Give `stated` for a sample, and the median period of those that state none, if enough show one."""
        stated, periods = [], []
        for capture in _captures(sample_of(images)):
            stated.append(dpi := self.stated(capture))
            if dpi is None and capture.spacing[1] >= WEAK_RHYTHM:
                periods.append(capture.spacing[0])
        return stated, median(periods) if len(periods) >= FEWEST_FOR_A_MEDIAN else None


def fits(period: float, dpi: float, limits: tuple[float, float]) -> bool:
    """Whether ridges so many pixels apart at this resolution are within these limits at 500 dpi."""
    return limits[0] <= period * STANDARD_DPI / dpi <= limits[1]


def sample_of[Item](items: Sequence[Item]) -> Sequence[Item]:
    """Take about `SAMPLE_SIZE`, evenly spread."""
    return items[:: max(1, len(items) // SAMPLE_SIZE)]


def _bears_out(period: float, tag: float) -> bool:
    """Whether the tag makes these ridges at least as usual as 500 dpi does, or is too near it to tell."""
    if 1 / NEAR_STANDARD <= tag / STANDARD_DPI <= NEAR_STANDARD:
        return True
    return abs(log(period * STANDARD_DPI / tag / MIDDLE_PERIOD)) <= abs(log(period / MIDDLE_PERIOD))


def _may_have_other_tag(image: ImageLike) -> bool:
    """Whether it may be tagged with another resolution than 500 dpi. Files are not decoded to find out."""
    if not isinstance(image, Source):
        return hasattr(image, "info")
    try:
        header = read_header(image)
    except Rejected:
        return False
    return not header.is_recorded and LOWEST_TAG <= (header.dpi or 0) != STANDARD_DPI


def _captures(images: Sequence[ImageLike]) -> Iterator[Capture]:
    for image in images:
        with suppress(Rejected):  # The work on that image gives the reason.
            yield Capture(image)
