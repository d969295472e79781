"""Functions that a compiled loop can run on several numbers at once, unlike the usual ones."""

import math

import numpy as np

from fairline.pricing.compiled import compiled

LEAST_EXPONENT = -200.0
LOG_2 = math.log(2)


@compiled
def at_most(x: float, limit: float) -> float:
    return limit if limit < x else x


@compiled
def at_least(x: float, limit: float) -> float:
    return limit if limit > x else x


@compiled
def exp(x: float) -> float:
    """To within 1e-8 of itself: a power of two, written as its bits, times a Taylor series."""
    doublings = at_most(at_least(x, LEAST_EXPONENT), -LEAST_EXPONENT) * (1 / LOG_2)
    whole = np.rint(doublings)
    y = (doublings - whole) * LOG_2
    rest = 1 / 24 + y * (1 / 120 + y * (1 / 720 + y * (1 / 5040)))
    series = 1 + y * (1 + y * (1 / 2 + y * (1 / 6 + y * rest)))
    return float(series * np.int64((np.int64(whole) + 1023) << 52).view(np.float64))
