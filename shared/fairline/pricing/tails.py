"""Learning how a league's errors depart from a normal's: blowouts, overtime, runaway totals."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from fairline.pricing.arrays import Floats, Integers
from fairline.pricing.compiled import compiled
from fairline.pricing.distribution import ScoreDistribution
from fairline.pricing.grid import tail_log
from fairline.pricing.outlook import Outlook, Shape
from fairline.pricing.transform import gap_and_pace

PRIOR_SDS = np.array([0.1, 0.01, 0.1, 0.01, 0.03, 0.05])
"""In the order of the weights of `tail_log`."""
MOST_PRIOR_SDS = 3
"""Scores that no normal is near, such as ones that never vary, cannot push a weight further."""
MEANS = 2


def mean_terms(outlooks: Floats, scores: Integers, offset: float | None) -> Floats:
    """What the games showed. A row of `outlooks` is a gap, its sd, a pace and its sd."""
    home, away = scores.T
    return np.asarray(_terms(outlooks.T, home, away, offset).mean(axis=1))


def refined(shape: Shape, groups: Sequence[tuple[Outlook, int]], observed: Floats) -> Shape:
    """One Newton step toward the tail weights under which the terms have their observed means."""
    games = sum(count for _, count in groups)
    surplus, covariance = games * observed, np.zeros((len(observed), len(observed)))
    for outlook, count in groups:
        scores = ScoreDistribution(outlook, shape)
        home, away = np.indices(scores.regulation.shape).reshape(2, -1)
        moments = np.array([outlook.gap, outlook.gap_sd, outlook.pace, outlook.pace_sd])
        terms = _terms(moments, home + scores.first_home, away + scores.first_away, shape.offset)
        weighted = terms * scores.regulation.ravel()
        mean = weighted.sum(axis=1)
        surplus -= count * mean
        covariance += count * (weighted @ terms.T - np.outer(mean, mean))

    # The grid's means are held, so the two errors get free weights, which are then dropped.
    weights = np.zeros(len(PRIOR_SDS)) + (shape.tail_weights or 0.0)
    precision = np.concatenate([np.ones(MEANS), PRIOR_SDS**-2.0])
    surplus[MEANS:] -= precision[MEANS:] * weights
    weights += np.linalg.solve(covariance + np.diag(precision), surplus)[MEANS:]
    reach = MOST_PRIOR_SDS * PRIOR_SDS
    return replace(shape, tail_weights=tuple(weights.clip(-reach, reach).tolist()))


def _terms(outlooks: Floats, home: Integers, away: Integers, offset: float | None) -> Floats:
    """A row for each standardised error, then one for each tail term."""
    gap, gap_sd, pace, pace_sd = outlooks
    gaps, paces = gap_and_pace(home.astype(float), away.astype(float), offset)
    errors = (gaps - gap) / gap_sd, (paces - pace) / pace_sd
    alone = np.eye(len(PRIOR_SDS)).tolist()
    return np.array([*errors, *(_tail_logs(*errors, tuple(weights)) for weights in alone)])


@compiled
def _tail_logs(gaps: Floats, paces: Floats, weights: tuple[float, ...]) -> Floats:
    logs = np.empty(len(gaps))
    for game in range(len(gaps)):
        logs[game] = tail_log(gaps[game], paces[game], weights)
    return logs
