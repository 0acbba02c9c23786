"""What is known of the resolution of a set of images. Plans hold this, so it depends on no measuring code."""

from dataclasses import dataclass, field
from statistics import median_low
from typing import Self

from ridgeflow.image.geometry import STANDARD_DPI, optional_dpi


@dataclass(frozen=True)
class Resolution:
    """With this, `Capture.dpi` gives each image's own."""

    given: float | None = None
    """By the user, for all of them."""
    tags: list[tuple[float, bool]] = field(default_factory=list)
    """The resolutions with which many of them are tagged, and whether their median ridges bear each out."""
    unstated: float = STANDARD_DPI
    """That of an image which states none, where its own ridges are not to decide."""
    sampled: list[float] = field(default_factory=list)
    """Those of a sample of the images, if one was taken."""

    @classmethod
    def of_argument(cls, dpi: float | Self | None) -> Self:
        """From a function's `dpi`. Raises `InputError` if that is out of range."""
        return dpi if isinstance(dpi, cls) else cls(optional_dpi(dpi))

    @property
    def typical(self) -> float:
        return self.given or median_low(self.sampled or [self.unstated])
