"""Binary ridges, and the direction of each as found by straight-line masks."""

from functools import cache

import numpy as np

from ridgeflow.arrays import Field, Gray, Integers
from ridgeflow.compiled import kernel
from ridgeflow.stages.blocks import BlockMap, block_moments, centred_grid
from ridgeflow.stages.fingerprint import Fingerprint, stage
from ridgeflow.stages.segmentation import foreground
from ridgeflow.stages.slits import SLIT_COUNT, SLITS, VOTE_VECTORS

DIRECTIONS = 8
NO_LINE = DIRECTIONS
LINE_REACH = 4
"""Pixels on each side of a line mask's centre."""
THINNING_ROUNDS = 4
# Kernels here run over an image as one flat array. This rim of valley keeps rows and ends apart.
RIM = LINE_REACH


@stage
def binarised(fingerprint: Fingerprint, block: int) -> Gray:
    """0 where a foreground pixel is darker than its block's mean, and 255 elsewhere."""
    mean, _ = block_moments(fingerprint.image, block)
    thresholds = (np.ceil(mean.values) * foreground(fingerprint).on(mean)).astype(np.uint8)
    return _threshold(
        fingerprint.image, thresholds.repeat(block, axis=1), block, int(mean.top), int(mean.left)
    )


@kernel
def _threshold(image: Gray, thresholds: Gray, block: int, top: int, left: int) -> Gray:
    result = np.full(image.shape, 255, np.uint8)
    for y in range(len(thresholds) * block):
        line, limits, out = image[top + y, left:], thresholds[y // block], result[top + y, left:]
        for x in range(len(limits)):
            out[x] = 0 if line[x] < limits[x] else 255
    return result


@stage
def consistency_orientation(fingerprint: Fingerprint, binarising_block: int, block: int) -> BlockMap:
    """Unit vectors along the slit on which each block's binary pixels differ least from its centre."""
    grid = centred_grid(fingerprint.image, block)
    return BlockMap(
        _most_consistent(binarised(fingerprint, binarising_block), block, *grid), block, grid[1], grid[0]
    )


@kernel
def _most_consistent(image: Gray, block: int, top: int, left: int, rows: int, columns: int) -> Field:
    """Slits that tie share the vote, so that a flat block comes out near zero."""
    height, width = image.shape
    field = np.zeros((rows, columns), np.complex64)
    differences = np.empty((SLIT_COUNT, width), np.uint8)
    for row in range(rows):
        y = top + row * block + block // 2
        if not RIM <= y < height - RIM:
            continue
        centre = image[y, RIM:]
        for slit in range(SLIT_COUNT):
            right, up = SLITS[slit, 0], SLITS[slit, 1]
            a, b = image[y - up, RIM + right :], image[y - 2 * up, RIM + 2 * right :]
            c, d = image[y + up, RIM - right :], image[y + 2 * up, RIM - 2 * right :]
            out = differences[slit, RIM:]
            for x in range(width - 2 * RIM):
                out[x] = (a[x] != centre[x]) + (b[x] != centre[x]) + (c[x] != centre[x]) + (d[x] != centre[x])
        for column in range(columns):
            x = left + column * block + block // 2
            if RIM <= x < width - RIM:
                least = differences[0, x]
                for slit in range(1, SLIT_COUNT):
                    least = min(least, differences[slit, x])
                vote, ties = np.complex64(0), np.float32(0)
                for slit in range(SLIT_COUNT):
                    tied = np.float32(differences[slit, x] == least)
                    vote, ties = vote + tied * VOTE_VECTORS[slit], ties + tied
                field[row, column] = vote * (1 / ties)
    return field


@stage
def line_skeleton(fingerprint: Fingerprint, block: int, rounds: int) -> Gray:
    """On the thinned ridges, the direction k·π/8 as k; elsewhere `NO_LINE`."""
    ridges = np.pad(binarised(fingerprint, block) == 0, RIM).view(np.uint8)
    offsets = _line_offsets(ridges.shape[1])
    for _ in range(rounds):
        found, directions = detect_lines(ridges.ravel(), offsets)
        ridges[RIM:-RIM, RIM:-RIM] = found.reshape(ridges.shape)[RIM:-RIM, RIM:-RIM]
    skeleton = thinned(ridges.ravel(), ridges.shape[1])
    labels = directions * skeleton + (1 - skeleton) * NO_LINE
    return labels.reshape(ridges.shape)[RIM:-RIM, RIM:-RIM].copy()


@cache
def _line_offsets(width: int) -> Integers:
    """[direction, step]: flat offsets of one half of each line."""
    angles, steps = np.arange(DIRECTIONS)[:, None] * np.pi / DIRECTIONS, np.arange(1, LINE_REACH + 1)
    steps = steps / np.maximum(np.abs(np.cos(angles)), np.abs(np.sin(angles)))
    return (np.rint(steps * np.cos(angles)) - np.rint(steps * np.sin(angles)) * width).astype(np.int64)


@kernel
def detect_lines(ridges: Gray, offsets: Integers) -> tuple[Gray, Gray]:
    """Whether each pixel's best line is nearly all ridge, and that line's direction. Flat 0/1 input."""
    start = np.abs(offsets).max()
    count = len(ridges) - 2 * start
    best = np.zeros(len(ridges), np.uint8)
    sums = np.empty((DIRECTIONS, count), np.uint8)
    for direction in range(DIRECTIONS):
        p, q, r, s = (
            offsets[direction, 0],
            offsets[direction, 1],
            offsets[direction, 2],
            offsets[direction, 3],
        )
        a, b, c, d = ridges[start + p :], ridges[start + q :], ridges[start + r :], ridges[start + s :]
        e, f, g, h = ridges[start - p :], ridges[start - q :], ridges[start - r :], ridges[start - s :]
        out = sums[direction]
        for k in range(count):
            out[k] = a[k] + b[k] + c[k] + d[k] + e[k] + f[k] + g[k] + h[k]
    # A thick ridge holds several lines whole; the middle one has the fullest neighbours.
    scores = best[start:]
    for direction in range(DIRECTIONS):
        before, own, after = sums[direction - 1], sums[direction], sums[(direction + 1) % DIRECTIONS]
        for k in range(count):
            scores[k] = max(scores[k], np.uint8(np.uint8(before[k] + own[k] + after[k]) * 8 + direction))
    found, directions = np.empty(len(ridges), np.uint8), np.empty(len(ridges), np.uint8)
    for k in range(len(ridges)):
        found[k] = np.uint8((best[k] >> 3) + 6 * ridges[k]) >= np.uint8(21)
        directions[k] = best[k] & 7
    return found, directions


@kernel
def thinned(ridges: Gray, width: int) -> Gray:
    """Zhang–Suen thinning of a flat 0/1 image with an empty rim, for ridges up to nine pixels thick."""
    source, target = ridges.copy(), ridges.copy()
    for half_round in range(2 * THINNING_ROUNDS):
        # The second half of each round is the first turned upside down.
        down, right, at = (width, 1, width + 1) if half_round % 2 == 0 else (-width, -1, width + 1)
        north, south, east, west = (
            source[at - down :],
            source[at + down :],
            source[at + right :],
            source[at - right :],
        )
        north_east, north_west = source[at - down + right :], source[at - down - right :]
        south_east, south_west = source[at + down + right :], source[at + down - right :]
        centre, out = source[at:], target[at:]
        for k in range(len(source) - 2 * at):
            n, ne, e, se = north[k], north_east[k], east[k], south_east[k]
            s, sw, w, nw = south[k], south_west[k], west[k], north_west[k]
            neighbours = np.uint8(n + ne + e + se + s + sw + w + nw - 2)
            changes = np.uint8(
                (n ^ ne) + (ne ^ e) + (e ^ se) + (se ^ s) + (s ^ sw) + (sw ^ w) + (w ^ nw) + (nw ^ n)
            )
            removable = (neighbours <= np.uint8(4)) & (changes == np.uint8(2)) & ((e & s & (n | w)) == 0)
            out[k] = 0 if removable else centre[k]
        source, target = target, source
    return source


@kernel
def direction_counts(labels: Gray, block: int, top: int, left: int, rows: int, columns: int) -> Integers:
    """[row, column, direction]: how many pixels of each block carry each direction."""
    counts = np.zeros((rows, columns, DIRECTIONS), np.int32)
    # One byte per direction, so that a column of pixels is counted in a single integer.
    packed = np.empty(columns * block, np.uint64)
    for row in range(rows):
        packed[:] = 0
        for y in range(top + row * block, top + (row + 1) * block):
            line = labels[y, left:]
            for x in range(columns * block):
                packed[x] += np.uint64(line[x] < NO_LINE) << np.uint64(8 * (line[x] & 7))
        in_bytes = packed.view(np.uint8)
        for x in range(columns * block):
            for direction in range(DIRECTIONS):
                counts[row, x // block, direction] += in_bytes[DIRECTIONS * x + direction]
    return counts
