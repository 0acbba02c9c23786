"""The features under a shifted or turned grid, from one filtering of the print.

Moving the cells over the filters' responses stands in for moving the image and filtering it again. Turns are
whole steps between filters, so each filter simply takes over from a neighbour.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from ridgeflow.arrays import Floats
from ridgeflow.compiled import kernel
from ridgeflow.extractors.leung import CELLS, FLAT, MIN_FOREGROUND, REACH, Leung, Registered
from ridgeflow.retrieval.paper.grids import Grid
from ridgeflow.stages.blocks import BlockMap
from ridgeflow.stages.filtering import gaussian, sample_responses
from ridgeflow.stages.sectors import SECTOR_SPREAD, SIGMA_PER_PERIOD, gabor_taps, squares

DIRECTIONS = Leung.directions
SIDE = 2 * REACH + 1
USED = squares(1, REACH).labels < CELLS
"""[row, column]: which squares of the grid are cells."""
STRIDE = 4
"""Pixels between the places at which the print is filtered."""
PROBE_SPACING = 5
"""At most this many pixels between the places at which a cell reads the responses."""
VARIANCE_SIGMA = 2.0
"""Pixels: enough smoothing that the squared grey levels no longer ripple with the ridges."""
# A map's channels are the filters' powers, then these two. Sixteen fill whole vector registers.
VARIANCE, FOREGROUND, CHANNELS = DIRECTIONS, DIRECTIONS + 1, 16


class Motion(NamedTuple):
    """Of the grid. It turns about the R92 point."""

    right: int = 0
    down: int = 0
    steps: int = 0
    """Anticlockwise on screen, in the 15° between filters."""


def moved_features(registered: Registered, grid: Grid, motions: Sequence[Motion]) -> Floats:
    """[motion, feature], with NaN for the cells that are missing."""
    probes = ceil(grid.cell / PROBE_SPACING)
    offsets = grid.cell * ((np.arange(SIDE * probes) + 0.5) / probes - SIDE / 2)
    right, down, steps = np.array(motions).T[..., None]
    across, below = offsets + right, offsets + grid.drop + down
    maps = _response_maps(registered, reach=np.hypot(np.abs(across).max(), np.abs(below).max()))
    row, column = maps.cell(registered.point.x, registered.point.y)
    turns, blur = steps.ravel() * np.pi / DIRECTIONS, _blur(grid.cell, probes, registered.period)
    means = _cell_means(maps.values, column, row, across / STRIDE, below / STRIDE, turns, blur)[:, USED]

    filters = (np.arange(DIRECTIONS) + steps) % DIRECTIONS
    spreads = np.sqrt(np.take_along_axis(means, filters[:, None], axis=2) / 2)
    spreads[means[..., FOREGROUND] < MIN_FOREGROUND] = np.nan
    return spreads.transpose(0, 2, 1).reshape(len(motions), -1)


def _response_maps(registered: Registered, reach: float) -> BlockMap:
    """[row, column, channel] for the part of the print within `reach` pixels of its point."""
    x, y = registered.point[:2]
    left, top = max(0, int(x - reach)), max(0, int(y - reach))
    levels = registered.image[top : int(y + reach), left : int(x + reach)] - np.float32(FLAT)
    smoothing = gaussian(VARIANCE_SIGMA)[None]
    variance = sample_responses(levels * levels, smoothing, smoothing, STRIDE)[0, 0]
    values = np.zeros((*variance.shape, CHANNELS), np.float32)
    # Responses are taken at pixels, which lie half a pixel past the centres of even blocks.
    maps = BlockMap(values, STRIDE, left + 0.5, top + 0.5)
    for index, (down, across) in enumerate(gabor_taps(registered.period, DIRECTIONS)):
        (cc, cs), (sc, ss) = sample_responses(levels, down, across, STRIDE)
        values[..., index] = (cc - ss) ** 2 + (cs + sc) ** 2
        values[..., -index % DIRECTIONS] = (cc + ss) ** 2 + (cs - sc) ** 2
    values[..., VARIANCE] = variance
    values[..., FOREGROUND] = registered.mask.on(maps.holding(variance))
    return maps


@lru_cache(maxsize=256)
def _blur(cell: int, probes: int, period: float) -> Floats:
    """[probe, cell] along one axis: the share of the Gabor window at a probe that falls in each cell."""
    places = (np.arange(SIDE * probes)[:, None] + 0.5) / probes
    return np.diff(ndtr((np.arange(SIDE + 1) - places) * cell / (SIGMA_PER_PERIOD * period)))


@kernel
def _cell_means(
    maps: Floats, column: float, row: float, across: Floats, down: Floats, turns: Floats, blur: Floats
) -> Floats:
    """[motion, row, column, channel]. Lengths are in the maps' blocks, and `across` and `down` are offsets.

    The powers are those of an image whose cells were normalised first: a filter's response grows with the
    mean gain under its window.
    """
    count = len(blur)
    probes = count // SIDE
    means = np.zeros((len(turns), SIDE, SIDE, CHANNELS), np.float32)
    read = np.empty((count, count, CHANNELS), np.float32)
    for motion in range(len(turns)):
        _read_probes(maps, column, row, across[motion], down[motion], turns[motion], read)
        plain = np.zeros((SIDE, SIDE, 2))
        for i in range(count):
            for j in range(count):
                plain[i // probes, j // probes, 0] += read[i, j, VARIANCE] / probes**2
                plain[i // probes, j // probes, 1] += read[i, j, FOREGROUND] / probes**2
        gains = np.zeros((SIDE, count))
        for a in range(SIDE):
            for b in range(SIDE):
                if USED[a, b] and plain[a, b, 0] > 1e-6:
                    for j in range(count):
                        gains[a, j] += SECTOR_SPREAD / np.sqrt(plain[a, b, 0]) * blur[j, b]
        for i in range(count):
            for j in range(count):
                gain = 0.0
                for a in range(SIDE):
                    gain += blur[i, a] * gains[a, j]
                weight, total = np.float32((gain / probes) ** 2), means[motion, i // probes, j // probes]
                for channel in range(CHANNELS):
                    total[channel] += weight * read[i, j, channel]
        for a in range(SIDE):
            for b in range(SIDE):
                means[motion, a, b, FOREGROUND] = plain[a, b, 1]
    return means


@kernel
def _read_probes(
    maps: Floats, column: float, row: float, across: Floats, down: Floats, turn: float, read: Floats
) -> None:
    """Bilinear values of the maps on a turned lattice, and zero off them."""
    rows, columns = maps.shape[:2]
    cos, sin = np.cos(turn), np.sin(turn)
    for i in range(len(down)):
        for j in range(len(across)):
            x, y = column + cos * across[j] + sin * down[i], row - sin * across[j] + cos * down[i]
            inside = np.float32(-0.5 <= x <= columns - 0.5 and -0.5 <= y <= rows - 0.5)
            left, top = int(min(max(x, 0), columns - 2)), int(min(max(y, 0), rows - 2))
            right, low = np.float32(min(max(x - left, 0), 1)), np.float32(min(max(y - top, 0), 1))
            a, b, c, d = maps[top, left], maps[top, left + 1], maps[top + 1, left], maps[top + 1, left + 1]
            for k in range(CHANNELS):
                upper, lower = a[k] + right * (b[k] - a[k]), c[k] + right * (d[k] - c[k])
                read[i, j, k] = inside * (upper + low * (lower - upper))
