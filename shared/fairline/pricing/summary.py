"""The figures that every forecast gives, worked out in one call for one game or for many."""

from collections.abc import Sequence

import numpy as np

from fairline.pricing.arrays import Floats
from fairline.pricing.compiled import compiled, compiled_brief
from fairline.pricing.ladder import fair_line_of, interval_of, mean_of, split_at
from fairline.pricing.outlook import Outlook, Shape
from fairline.pricing.sums import Sums, summed_scores

INTERVAL_LEVEL = 0.8

Span = tuple[int, int]
Pair = tuple[float, float]
Summary = tuple[Sums, tuple[Span, Span, Span, Span], Pair, tuple[float, float, float], Pair]
"""The final scores' sums and an interval of each; the sides' mean scores; the chances of a home
win, a draw and an away win; and the fair margin and total. Plain tuples are quickest to make."""


def summarise(outlook: Outlook, shape: Shape) -> Summary:
    return _summary(*outlook.numbers(), *shape.numbers)


def summarise_all(outlooks: Sequence[Outlook], shape: Shape) -> list[Summary]:
    """Other threads run meanwhile."""
    rows = np.array([outlook.numbers() for outlook in outlooks], dtype=float).reshape(-1, 5)
    return _summaries(rows, *shape.numbers)


@compiled_brief
def _summary(
    gap: float,
    gap_sd: float,
    pace: float,
    pace_sd: float,
    can_tie: bool,
    sudden_death: bool,
    poisson: bool,
    table: Floats,
) -> Summary:
    _, _, sums = summed_scores(gap, gap_sd, pace, pace_sd, can_tie, sudden_death, poisson, table)
    margin, total, home, away = sums
    intervals = (
        interval_of(*margin, INTERVAL_LEVEL),
        interval_of(*total, INTERVAL_LEVEL),
        interval_of(*home, INTERVAL_LEVEL),
        interval_of(*away, INTERVAL_LEVEL),
    )
    means, result = (mean_of(*home), mean_of(*away)), split_at(margin[1], 0.0 - margin[0])
    return sums, intervals, means, result, (fair_line_of(*margin), fair_line_of(*total))


@compiled
def _summaries(rows: Floats, sudden_death: bool, poisson: bool, table: Floats) -> list[Summary]:
    return [
        _summary(row[0], row[1], row[2], row[3], row[4] > 0, sudden_death, poisson, table)
        for row in rows
    ]
