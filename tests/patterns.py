"""Images and fields whose right answers are known."""

import numpy as np

from ridgeflow.stages.blocks import BlockMap
from ridgeflow.stages.fingerprint import Fingerprint


def stripes(angle, period=9.0, shape=(160, 192)):
    """Straight ridges at `angle` radians, anticlockwise on screen."""
    y, x = np.mgrid[: shape[0], : shape[1]]
    return np.rint(128 + 100 * np.cos(2 * np.pi * (x * np.sin(angle) + y * np.cos(angle)) / period)).astype(
        np.uint8
    )


def noise(shape, seed=0):
    return np.random.default_rng(seed).integers(0, 256, shape, np.uint8)


def random_field(shape, seed=0):
    return np.random.default_rng(seed).normal(size=(*shape, 2)).astype(np.float32).view(np.complex64)[..., 0]


def zero_pole(cores=(), deltas=(), shape=(30, 32), block=16, turn=0.0):
    """The unit field with these (x, y) singular points. With no `turn`, it is level far from pairs."""
    grid = BlockMap(np.zeros(shape), block)
    x, y = grid.centres()
    doubled = np.full(shape, turn)
    for sign, points in ((1, cores), (-1, deltas)):
        for point_x, point_y in points:
            doubled += sign * np.arctan2(point_y - y, x - point_x)
    return grid.holding(np.exp(1j * doubled).astype(np.complex64))


def as_print(image):
    return Fingerprint(image, delta=1.0)


def angle_gap(vectors, angle):
    """Radians between each vector's ridge direction and `angle`."""
    return np.abs(np.angle(vectors * np.exp(-2j * angle))) / 2
