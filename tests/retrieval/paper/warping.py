"""Shifted and turned samples made the slow way: move the enhanced print and its mask, then filter again."""

import numpy as np
from scipy import ndimage

from ridgeflow.extractors.leung import FLAT, REACH, Leung, Registered, cell_features, register
from ridgeflow.stages.blocks import BlockMap
from ridgeflow.stages.points import Point


def warped_features(fingerprint, grid, motions):
    registered = register(fingerprint, Leung.block, Leung.variance_share)
    return np.array([cell_features(_under(registered, grid, one), grid.cell, 0, 12) for one in motions])


def _under(registered, grid, motion):
    """The square under the moved grid."""
    side = (2 * REACH + 1) * grid.cell
    offsets = np.arange(side) + 0.5 - side / 2
    right, down = offsets + motion.right, offsets[:, None] + motion.down + grid.drop
    cos, sin = np.cos(motion.steps * np.pi / 12), np.sin(motion.steps * np.pi / 12)
    x, y = registered.point.x + cos * right + sin * down, registered.point.y - sin * right + cos * down
    image = ndimage.map_coordinates(registered.image, [y - 0.5, x - 0.5], order=1, cval=FLAT)
    mask = BlockMap(registered.mask.at(x, y), 1)
    return Registered(image, mask, Point(side / 2, side / 2), registered.period)
