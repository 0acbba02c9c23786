"""Singular points and the geometry between them."""

import math
from collections.abc import Iterable
from typing import NamedTuple

DOWN = -math.pi / 2


class Point(NamedTuple):
    x: float
    y: float
    direction: float = DOWN
    """Where a core's loop opens, or one of a delta's three arms."""
    confidence: float = 1.0

    def distance(self, other: Point) -> float:
        return math.hypot(other.x - self.x, other.y - self.y)

    def bearing(self, other: Point) -> float:
        """The direction from here to there, in (−π, π]."""
        return math.atan2(self.y - other.y, other.x - self.x)

    def turn_to(self, other: Point) -> float:
        """The anticlockwise turn from this point's direction to the other's bearing."""
        return wrapped(self.bearing(other) - self.direction)

    def moved(self, distance: float, direction: float) -> Point:
        return self._replace(
            x=self.x + distance * math.cos(direction), y=self.y - distance * math.sin(direction)
        )


class SingularPoints(NamedTuple):
    cores: tuple[Point, ...]
    """Top first."""
    deltas: tuple[Point, ...]
    """Left first."""


def in_order(cores: Iterable[Point], deltas: Iterable[Point]) -> SingularPoints:
    return SingularPoints(tuple(sorted(cores, key=lambda core: core.y)), tuple(sorted(deltas)))


def wrapped(angle: float, period: float = math.tau) -> float:
    """The same angle within half a period of zero."""
    return math.remainder(angle, period)


def deltas_by_side(core: Point, deltas: Iterable[Point]) -> tuple[Point | None, Point | None]:
    """(left, right) as seen with the core opening downward. A lone delta takes the slot of its side."""
    ordered = sorted(deltas, key=core.turn_to)
    if len(ordered) == 1:
        return (ordered[0], None) if core.turn_to(ordered[0]) < 0 else (None, ordered[0])
    return (ordered[0], ordered[-1]) if ordered else (None, None)
