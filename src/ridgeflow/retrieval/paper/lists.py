"""Fixed-order retrieval gives every query a list of the same length."""

from fractions import Fraction
from math import ceil

from ridgeflow.errors import InputError


def list_length(penetration: float, fingers: int) -> int:
    if not 0 < penetration <= 1:
        raise InputError(f"the penetration must be above 0 and at most 1, not {penetration}")
    # In floating point, 7% of 100 is a little over 7.
    return ceil(Fraction(float(penetration)).limit_denominator(10**9) * fingers)
