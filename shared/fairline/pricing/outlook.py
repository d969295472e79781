"""The parameters of a game's score distribution."""

import math
from functools import cached_property
from typing import Literal

import numpy as np
from msgspec import Struct

from fairline.domain.games import MAX_SCORE
from fairline.pricing.arrays import Floats
from fairline.pricing.transform import log_slope, transformed

# The rows of a shape's table.
TRANSFORMED, LOG_BASE, SCORE_WEIGHT, MARGIN_WEIGHT, TOTAL_WEIGHT, TAIL_WEIGHT = range(6)


class Outlook(Struct, frozen=True, gc=False):
    """What is particular to one game: the mean and spread of D and of S.

    D, the gap, is the transformed home score less the away one. S, the pace, is their sum.
    """

    gap: float
    gap_sd: float
    pace: float
    pace_sd: float
    can_tie: bool = True

    def numbers(self) -> tuple[float, float, float, float, bool]:
        """As compiled code takes it."""
        gap, pace = float(self.gap), float(self.pace)
        return gap, float(self.gap_sd), pace, float(self.pace_sd), self.can_tie


class Shape(Struct, frozen=True, kw_only=True, dict=True):
    """What all of a league's games share: the transform, key numbers, and the tails.

    Weights of scores, margins and totals are indexed from zero, and taken as 1 beyond their ends.
    """

    family: Literal["normal", "poisson"] = "normal"
    offset: float | None = None
    """The k of √(score + k), or None for no transform."""
    sudden_death: bool = False
    """Outlooks describe regulation time, and a level game then goes to one side by one."""
    score_weights: tuple[float, ...] = ()
    margin_weights: tuple[float, ...] = ()
    """By the margin's size, whichever side wins."""
    total_weights: tuple[float, ...] = ()
    tail_weights: tuple[float, ...] = ()
    """Those of `tail_log`. With none, the tails are a normal's."""

    @cached_property
    def numbers(self) -> tuple[bool, bool, Floats]:
        """As compiled code takes it."""
        return self.sudden_death, self.family == "poisson", self._table()

    def _table(self) -> Floats:
        """Rows that compiled code indexes by score, by margin + MAX_SCORE, or by total."""
        scores = np.arange(2 * MAX_SCORE + 1.0)
        table = np.ones((6, len(scores)))
        table[TRANSFORMED] = transformed(scores, self.offset)
        if self.family == "poisson":
            table[LOG_BASE] = [-math.lgamma(score + 1) for score in scores]
        else:
            table[LOG_BASE] = log_slope(scores, self.offset)
        table[SCORE_WEIGHT, : len(self.score_weights)] = self.score_weights
        table[TOTAL_WEIGHT, : len(self.total_weights)] = self.total_weights
        table[TAIL_WEIGHT] = 0.0
        table[TAIL_WEIGHT, : len(self.tail_weights)] = self.tail_weights
        sizes = np.arange(len(self.margin_weights))
        table[MARGIN_WEIGHT, MAX_SCORE + sizes] = self.margin_weights
        table[MARGIN_WEIGHT, MAX_SCORE - sizes] = self.margin_weights
        return table
