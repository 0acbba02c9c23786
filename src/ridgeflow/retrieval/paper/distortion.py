"""The plastic distortion of a print. The paper names its two parameters only, so the model is inferred.

Each axis, scaled to [0, 1], is warped by t → (1 − exp(−a·t)) / (1 − exp(−a)), where a is that axis's bend.
"""

import numpy as np

from ridgeflow.arrays import Floats, Gray
from ridgeflow.compiled import kernel
from ridgeflow.extractors.leung import Registered
from ridgeflow.stages.blocks import BlockMap

MASK_BLOCK = 4


def distorted(registered: Registered, bend_x: float, bend_y: float) -> Registered:
    """The enhanced print with its mask and point. The point is moved, not found again."""
    (height, width), point = registered.image.shape, registered.point
    x, y = _origins(width, bend_x), _origins(height, bend_y)
    sampled = slice(MASK_BLOCK // 2, None, MASK_BLOCK)
    return registered._replace(
        image=_sampled(registered.image, x - 0.5, y - 0.5),
        mask=BlockMap(registered.mask.at(x[sampled], y[sampled, None]), MASK_BLOCK),
        point=point._replace(x=_moved(point.x, width, bend_x), y=_moved(point.y, height, bend_y)),
    )


def _moved(position: float, length: int, bend: float) -> float:
    return length * np.expm1(-bend * position / length) / np.expm1(-bend)


def _origins(length: int, bend: float) -> Floats:
    """Where each pixel's centre was before."""
    return -length / bend * np.log1p((np.arange(length) + 0.5) / length * np.expm1(-bend))


@kernel
def _sampled(image: Gray, columns: Floats, rows: Floats) -> Gray:
    """Bilinear values at these fractional columns and rows."""
    height, width = image.shape
    lefts, rights = np.empty(len(columns), np.uintp), np.empty(len(columns), np.float32)
    for j in range(len(columns)):
        lefts[j] = min(max(columns[j], 0), width - 2)
        rights[j] = min(max(columns[j] - lefts[j], 0), 1)
    result, line = np.empty((len(rows), len(columns)), np.uint8), np.empty(width, np.float32)
    following = line[1:]
    for i in range(len(rows)):
        top = int(min(max(rows[i], 0), height - 2))
        upper, lower, low = image[top], image[top + 1], np.float32(min(max(rows[i] - top, 0), 1))
        for x in range(width):
            line[x] = np.float32(upper[x]) + low * (np.float32(lower[x]) - np.float32(upper[x]))
        for j in range(len(columns)):
            left = lefts[j]
            result[i, j] = np.int32(line[left] + rights[j] * (following[left] - line[left]) + np.float32(0.5))
    return result
