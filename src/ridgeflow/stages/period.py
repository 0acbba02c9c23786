"""The distance from ridge to ridge."""

import numpy as np
from scipy import fft

from ridgeflow.stages.fingerprint import Fingerprint, stage
from ridgeflow.stages.segmentation import centroid, foreground

WINDOW = 48
PERIOD_RANGE = (5, 16)
"""Pixels at 500 dpi."""
STEPS_PER_PIXEL = 4
"""The result is rounded to this, so that prints can share their filters."""
# Windows around the foreground's centre, as (right, down) in window sides.
PLACES = np.array([(-1, -1), (1, -1), (0, 0), (-1, 1), (1, 1), (0, -1.5), (0, 1.5)])

_TAPER = np.outer(np.hanning(WINDOW), np.hanning(WINDOW)).astype(np.float32)
_FREQUENCY = np.hypot(fft.fftfreq(WINDOW)[:, None], fft.rfftfreq(WINDOW))
_BAND = (1 / PERIOD_RANGE[1] <= _FREQUENCY) & (1 / PERIOD_RANGE[0] >= _FREQUENCY)


@stage
def ridge_period(fingerprint: Fingerprint) -> float:
    """The print's own setting, or else the median of a few windows' spectral peaks, in pixels."""
    if fingerprint.period is not None:
        return fingerprint.period
    image = fingerprint.image
    corners = np.add(centroid(foreground(fingerprint)), WINDOW * (PLACES - 0.5)).astype(int)
    corners = np.clip(corners, 0, np.subtract(image.shape[::-1], WINDOW))
    windows = np.array([image[y : y + WINDOW, x : x + WINDOW] for x, y in corners.tolist()], np.float32)
    windows -= windows.mean(axis=(1, 2), keepdims=True)
    # A high power of the magnitude leaves little but the peak, and still interpolates between bins.
    weights = np.abs(fft.rfft2(windows * _TAPER)[:, _BAND]).astype(np.float64) ** 4 + 1e-9
    frequencies = np.sort(weights @ _FREQUENCY[_BAND] / weights.sum(axis=1))
    return round(STEPS_PER_PIXEL / frequencies[len(PLACES) // 2]) / STEPS_PER_PIXEL
