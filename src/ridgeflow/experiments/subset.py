"""The paper's 1183 fingers of NIST-4, in the classes' natural proportions."""

from collections.abc import Mapping

from ridgeflow.classes import CLASSES

NIST4_QUOTAS = (44, 34, 400, 375, 330)
"""In the order of `CLASSES`."""


def natural_subset(classes: Mapping[str, str]) -> set[str]:
    """The first fingers of each class, by number. A finger with two classes counts under its first."""
    in_order = sorted(classes)
    return {
        finger
        for letter, quota in zip(CLASSES, NIST4_QUOTAS, strict=True)
        for finger in [one for one in in_order if classes[one].startswith(letter)][:quota]
    }
