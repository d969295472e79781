"""The chances of consecutive whole numbers, and the lines that can be read from them."""

import math

from msgspec import Struct

from fairline.pricing.arrays import Floats
from fairline.pricing.compiled import compiled_brief


class Ladder(Struct, frozen=True, eq=False, gc=False):
    """A margin, total or score: `chances[i]` is the chance that it is `first + i`."""

    first: int
    chances: Floats

    @property
    def mean(self) -> float:
        return mean_of(self.first, self.chances)

    def chance_of(self, value: int) -> float:
        step = value - self.first
        return self.chances.item(step) if 0 <= step < len(self.chances) else 0.0

    def split(self, line: float) -> tuple[float, float, float]:
        """The shares of a stake that end above, on and below the line.

        A quarter line is two half stakes, on the lines either side of it.
        """
        return split_at(self.chances, float(line - self.first))

    def interval(self, level: float) -> tuple[int, int]:
        """The central interval, ends included, with at most half of the rest on each side."""
        return interval_of(self.first, self.chances, level)

    def fair_line(self) -> float:
        """The whole or half line at which above and below are closest to equally likely."""
        return fair_line_of(self.first, self.chances)


@compiled_brief
def split_at(chances: Floats, line: float) -> tuple[float, float, float]:
    """`Ladder.split`, with the line counted from the ladder's first step."""
    lower, upper = math.floor(2 * line) / 2, math.ceil(2 * line) / 2
    above = push = below = 0.0
    for step in range(len(chances)):
        half = chances[step] / 2
        above += half * (int(step > lower) + int(step > upper))
        push += half * (int(step == lower) + int(step == upper))
        below += half * (int(step < lower) + int(step < upper))
    # Dividing by the sum keeps rounding from taking a near-certainty past 1.
    whole = above + push + below
    return above / whole, push / whole, below / whole


@compiled_brief
def mean_of(first: int, chances: Floats) -> float:
    mean = 0.0
    for step in range(len(chances)):
        mean += step * chances[step]
    return first + mean


@compiled_brief
def interval_of(first: int, chances: Floats, level: float) -> tuple[int, int]:
    tail = (1 - level) / 2
    low, below = 0, chances[0]
    while below <= tail:
        low += 1
        below += chances[low]
    high, above = len(chances) - 1, chances[-1]
    while above <= tail:
        high -= 1
        above += chances[high]
    return first + low, first + high


@compiled_brief
def fair_line_of(first: int, chances: Floats) -> float:
    low, high = interval_of(first, chances, 2e-9)
    if low != high:
        return (low + high) / 2
    best, least = float(low), 1.0
    for line in (float(low), low - 0.5, low + 0.5):
        above, _, below = split_at(chances, line - first)
        imbalance = abs(above - below) / (above + below)
        if imbalance < least:
            best, least = line, imbalance
    return best
