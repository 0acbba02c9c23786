"""Where a finger lands on the image, how its skin is stretched, and which part of it touches."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from ridgeflow.arrays import Array, Floats
from ridgeflow.synthesis.chance import Span, Waves, scatter

STRETCH_SIZE = 130.0
OUTLINE_SIZE = 70.0
INVERSION_ROUNDS = 4


@dataclass(frozen=True)
class Handling:
    """How fingers are put down. A complex value holds one figure for x and one for y, in pixels."""

    pattern_at: complex
    """The usual place of the pattern's middle in the image."""
    pad_at: complex
    """The usual place of the contact's middle."""
    off_centre: complex
    """Standard deviation of the pattern's place on the pad."""
    shift: complex
    """Standard deviation of the whole print's place in the image."""
    rotation: float
    """Standard deviation, in degrees."""
    distortion: float
    """Standard deviation of the skin's smooth displacement."""
    half_width: Span
    half_height: Span
    taper: Span
    """How much narrower the contact is at the tip than in the middle."""
    squareness: Span
    """2 is an ellipse; a rolled print is nearer a rectangle."""
    raggedness: float


@dataclass(frozen=True)
class Placement:
    origin: complex
    """Where the middle of the pattern lands, stretching apart."""
    turn: complex
    distortion: float
    stretch: tuple[Waves, Waves]
    pad: complex
    radii: complex
    taper: float
    squareness: float
    raggedness: float
    outline: Waves

    @classmethod
    def draw(cls, rng: Generator, handling: Handling) -> "Placement":
        pad = handling.pad_at + scatter(rng, handling.shift.real, handling.shift.imag)
        turn = complex(np.exp(1j * np.radians(rng.normal(0, handling.rotation))))
        off_centre = scatter(rng, handling.off_centre.real, handling.off_centre.imag)
        return cls(
            origin=pad + turn * (handling.pattern_at - handling.pad_at + off_centre),
            turn=turn,
            distortion=handling.distortion,
            stretch=(Waves.draw(rng, STRETCH_SIZE), Waves.draw(rng, STRETCH_SIZE)),
            pad=pad,
            radii=complex(handling.half_width.draw(rng), handling.half_height.draw(rng)),
            taper=handling.taper.draw(rng),
            squareness=handling.squareness.draw(rng),
            raggedness=handling.raggedness,
            outline=Waves.draw(rng, OUTLINE_SIZE),
        )

    def to_finger(self, pixels: Array) -> Array:
        """The points of the skin that lie on these points of the image."""
        return (pixels - self.origin) / self.turn + self._displacement(pixels)

    def to_image(self, points: Array) -> Array:
        pixels = self.origin + self.turn * points
        for _ in range(INVERSION_ROUNDS):
            pixels = self.origin + self.turn * (points - self._displacement(pixels))
        return pixels

    def depth(self, pixels: Array) -> Floats:
        """Roughly how many pixels inside the contact's outline each point is; negative outside."""
        offset = (pixels - self.pad) / self.turn
        down = offset.imag / self.radii.imag
        across = offset.real / (self.radii.real * (1 + self.taper * down.clip(-1, 0.3)))
        radius = (np.abs(across) ** self.squareness + np.abs(down) ** self.squareness) ** (
            1 / self.squareness
        )
        return (1 - radius) * self.radii.real + self.raggedness * self.outline(pixels)

    def _displacement(self, pixels: Array) -> Array:
        return self.distortion * (self.stretch[0](pixels) + 1j * self.stretch[1](pixels))
