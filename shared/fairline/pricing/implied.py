"""Prices read backwards: the outlook under which a game's quotes would be fair."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from fairline.domain.markets import Market, Quote
from fairline.domain.odds import power_chances
from fairline.pricing.arrays import Floats
from fairline.pricing.compiled import compiled
from fairline.pricing.ladder import split_at
from fairline.pricing.outlook import Outlook, Shape
from fairline.pricing.sums import summed_scores

EXACT = 1e-5
"""In standard deviations: the search stops after a step smaller than this."""


def implied_outlook(
    quotes: Sequence[Quote],
    like: Outlook,
    shape: Shape,
    weights: Sequence[float] | None = None,
    tolerance: float = EXACT,
) -> Outlook:
    """`like`, moved to where the quotes' no-vig chances put it, whatever their lines.

    With no spread or moneyline the gap stays where it was; with no total, the pace does.
    """
    evidence = [
        (
            quote.market is Market.TOTAL,
            quote.draw is not None,
            quote.draw is None and quote.terms.overtime_counts,
            -quote.line if quote.market is Market.SPREAD else quote.line,
            share,
            weight,
        )
        for quote, weight in zip(quotes, weights or [1.0] * len(quotes), strict=True)
        if (share := no_vig_share(quote)) is not None
    ]
    if not evidence:
        return like
    gap, pace = _search(
        np.array(evidence, dtype=float),
        np.array([like.gap, like.pace], dtype=float),
        np.array([like.gap_sd, like.pace_sd], dtype=float),
        like.can_tie,
        *shape.numbers,
        tolerance,
    )
    return Outlook(gap, like.gap_sd, pace, like.pace_sd, like.can_tie)


def no_vig_share(quote: Quote) -> float | None:
    """The chance of home or over, a draw counting half. None if one price alone cannot tell."""
    first, second = quote.home_or_over, quote.away_or_under
    if first is None and second is None and quote.market is not Market.MONEYLINE:
        return 0.5
    if first is None or second is None:
        return None
    return _share(first, quote.draw, second)


@lru_cache(maxsize=4096)
def _share(first: float, draw: float | None, second: float) -> float:
    if draw is None:
        return power_chances((first, second))[0]
    home, level, _ = power_chances((first, draw, second))
    return home + level / 2


@compiled
def _search(
    evidence: Floats,
    means: Floats,
    sds: Floats,
    can_tie: bool,
    sudden_death: bool,
    poisson: bool,
    table: Floats,
    tolerance: float,
) -> tuple[float, float]:
    """Step gap and pace by the quotes' mean error in probits, in which chances are near linear."""
    for _ in range(30):
        _, regulation, final = summed_scores(
            means[0], sds[0], means[1], sds[1], can_tie, sudden_death, poisson, table
        )
        errors, information = np.zeros(2), np.full(2, 1e-12)
        for row in evidence:
            on_total, three_way, overtime_counts, line, share, weight = row
            first, ladder = (final if overtime_counts else regulation)[int(on_total)]
            above, push, below = split_at(ladder, line - first)
            ours = above + push / 2 if three_way else above / (above + below)
            # A price far from even says less about the middle of the distribution.
            trust = weight * share * (1 - share)
            errors[int(on_total)] += trust * (_probit(share) - _probit(ours))
            information[int(on_total)] += trust
        steps = errors / information
        means += steps * sds
        if np.abs(steps).max() < tolerance:
            break
    return means[0], means[1]


@compiled
def _probit(chance: float) -> float:
    """Tukey's lambda approximation. Both sides of an error use it, so the root is exact."""
    chance = min(max(chance, 1e-9), 1 - 1e-9)
    return 4.91 * (math.pow(chance, 0.14) - math.pow(1 - chance, 0.14))
