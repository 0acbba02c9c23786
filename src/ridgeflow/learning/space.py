"""Features as points of a Euclidean space, whose inner products serve both SVMs and neighbours."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from ridgeflow.arrays import Floats

GRAM_BYTES = 2**30
"""The largest matrix of inner products to keep: 16,384 rows. Past it, products are computed as needed."""


class Space:
    """Scales columns to the training rows' range, then centres them.

    Centring changes no distance and no SVM, and keeps single-precision products small, hence precise.
    """

    def __init__(self, x: Floats, nominal: Mapping[int, int], one_hot: bool) -> None:
        self._expanded = {column: size for column, size in nominal.items() if one_hot and size > 2}
        self._plain = np.setdiff1d(np.arange(x.shape[1]), list(self._expanded))
        spread = np.ptp(x, axis=0).astype(np.float64)
        for column, size in nominal.items():
            spread[column] = size - 1
        self._scale = reciprocal(spread[self._plain])
        self._centre = x.mean(axis=0, dtype=np.float64)[self._plain].astype(np.float32)
        self._shares = [
            np.bincount(x[:, column].astype(np.intp), minlength=size) / len(x)
            for column, size in self._expanded.items()
        ]
        self.points = self.embed(x)
        self.norms = squared_norms(self.points)

    def embed(self, x: Floats) -> Floats:
        plain = (x.take(self._plain, axis=1) - self._centre) * self._scale
        indicators = [
            (np.eye(len(shares)) - shares).astype(np.float32).take(x[:, column].astype(np.intp), axis=0)
            for column, shares in zip(self._expanded, self._shares, strict=True)
        ]
        return np.hstack([plain, *indicators]) if indicators else plain

    @cached_property
    def gram(self) -> Floats | None:
        """All inner products of the points, if they fit the budget."""
        if len(self.points) ** 2 * self.points.itemsize > GRAM_BYTES:
            return None
        return self.points @ self.points.T

    def release(self) -> None:
        self.__dict__.pop("gram", None)


class Placed:
    """Query rows in a space, with their inner products [query, training row]."""

    def __init__(self, space: Space, x: Floats) -> None:
        self.space = space
        self.points = space.embed(x)
        self.norms = squared_norms(self.points)
        self.products = self.points @ space.points.T


def squared_norms(points: Floats) -> Floats:
    return np.einsum("ij,ij->i", points, points)


def reciprocal(spread: Floats) -> Floats:
    """Single-precision 1 / spread, and 0 for a constant column."""
    usable = spread > np.finfo(np.float32).tiny
    return np.divide(1, spread, out=np.zeros(len(spread)), where=usable).astype(np.float32)
