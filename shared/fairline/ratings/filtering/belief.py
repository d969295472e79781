"""What the filter believes at one moment, and the three things that can be done with it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from fairline.pricing.arrays import Floats
from fairline.ratings.filtering import kalman
from fairline.ratings.filtering.kalman import Readings, Rows
from fairline.ratings.filtering.layout import Handover, Layout, Terms

TEMPER_MEMORY = 0.7
"""The share of a team's past restlessness that is remembered from one season to the next."""


class Layer(NamedTuple):
    """How the states of one kind begin and move. Spreads are standard deviations."""

    spread: float
    """Around `start`, in the first season."""
    start: float = 0.0
    newcomer: float = 0.0
    """The mean of a state that joins later, from its anchor."""
    newcomer_spread: float = 0.0
    drift: float = 0.0
    """In a day of the season."""
    pull: float = 0.0
    """The rate per day at which it returns to 0."""
    carry: float = 1.0
    """The share of its distance from its anchor that lasts into the next season."""
    season_drift: float = 0.0
    group_spread: float = 0.0
    """Of the groups' means, in the first season."""
    group_drift: float = 0.0
    """Between seasons, shared by a group's teams."""
    budget_weight: float = 0.0
    budget_slope: float = 0.0
    """A season starts `budget_weight` of the way to `budget_slope` × its spending."""
    temper_weight: float = 0.0
    """How far a state's drift follows its own past restlessness, from 0 to 1."""
    response: float = 0.0
    """The share of each surprise by which it moves, whatever its variance."""


class Belief(Struct, frozen=True):
    layout: Layout
    mean: Floats
    covariance: Floats
    pull: Floats
    drift: Floats
    """Each state's variance per day."""
    response: Floats
    opening: Floats
    """The mean when the season began."""
    temper: Floats
    """How much each state has moved in past seasons, over the usual for its layer."""
    day: int | None = None
    """The ordinal of the last reading. Days between seasons are not counted."""

    def after(self, rows: Rows, readings: Readings) -> tuple["Belief", Floats, Floats]:
        """The belief after some readings, and the mean and variance expected of each."""
        mean, covariance = self.mean.copy(), self.covariance.copy()
        day = self.day or int(rows.days[0])
        expected, variances = kalman.absorb(
            mean, covariance, self.pull, self.drift, self.response, day, rows, readings
        )
        last_day = max(day, int(rows.days[-1]))
        return replace(self, mean=mean, covariance=covariance, day=last_day), expected, variances

    def read(self, terms: Terms, day: int = 0) -> tuple[float, float]:
        """The mean and variance of their sum on `day`."""
        index, days = self.layout.index, max(day - (self.day or day), 0)
        # One flat array is the quickest to make, and every fresh forecast makes two.
        flat: list[float] = []
        for key, weight in terms:
            flat += float(index[key]), weight
        return kalman.project(
            self.mean, self.covariance, self.pull, self.drift, days, np.array(flat)
        )


def enter_season(belief: Belief | None, step: Handover, layers: Mapping[str, Layer]) -> Belief:
    """The prior for a season: last season's belief handed on, or else the layers' own."""
    table = np.array([layers[name] for name in step.layout.scopes], dtype=float)
    (
        spread, start, newcomer, newcomer_spread, drift, pull, carry, season_drift,
        group_spread, group_drift, budget_weight, budget_slope, temper_weight, response,
    ) = table.T[:, step.layers]  # fmt: skip
    budgeted = ~np.isnan(step.spending)
    from_budget = np.where(budgeted, budget_slope * step.spending, 0.0)

    if belief is None:
        mean, covariance = start + from_budget, np.zeros((len(start), len(start)))
        temper, restlessness = np.ones((2, len(start)))
        own, shared = spread**2, group_spread
    else:
        temper = _tempers(belief, step) if temper_weight.any() else np.ones(len(start))
        restlessness = 1 + temper_weight * (temper - 1)
        continuing, budget_share = step.sources >= 0, budget_weight * budgeted
        blend = (step.pools, step.sources, step.anchors, continuing * carry * (1 - budget_share))
        mean = kalman.blend_rows(belief.mean[:, None], *blend)[:, 0]
        mean += (1 - budget_share) * ~continuing * newcomer + budget_share * from_budget
        covariance = kalman.blend_rows(belief.covariance, *blend)
        covariance = kalman.blend_rows(covariance.T.copy(), *blend)
        own = np.where(continuing, season_drift**2 * restlessness, newcomer_spread**2)
        shared = group_drift
    kalman.add_noise(covariance, own, shared.copy(), step.groups)
    daily = drift**2 * restlessness
    return Belief(step.layout, mean, covariance, pull.copy(), daily, response.copy(), mean, temper)


def _tempers(belief: Belief, step: Handover) -> Floats:
    """A running mean of each state's squared move in a season, over its layer's mean."""
    continuing = step.sources >= 0
    moves = ((belief.mean - belief.opening) ** 2)[step.sources] * continuing
    moved = moves > 0
    usual = np.bincount(step.layers, moves) / np.maximum(np.bincount(step.layers, moved), 1)
    latest = np.divide(moves, usual[step.layers], out=np.ones(len(moves)), where=moved)
    earlier = np.where(continuing, belief.temper[step.sources], 1.0)
    return TEMPER_MEMORY * earlier + (1 - TEMPER_MEMORY) * latest
