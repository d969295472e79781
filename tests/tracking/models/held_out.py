"""Possession value on games that its fit never saw, beside two simpler forecasts."""

from functools import partial
from typing import NamedTuple

import numpy as np

from fairline.tracking import court
from fairline.tracking.inference.logistic import design, ramps
from fairline.tracking.roles import find_roles
from fairline.tracking.timeline import LiveTimeline, Timeline
from fairline.tracking.value.process_fitting import fit_process

LEVELS = 10
PENALTIES = (30, 100, 300, 1000, 3000, 10_000)
DESIGN_GAMES = 40
"""The model's form was chosen on these, the first of the reference games by id."""
PUBLISHED_WEIGHTS = (0.62, 0.11, 0.27)


class Mean(NamedTuple):
    value: float
    error: float
    """Its standard error, with each possession's frames as one cluster."""

    def __str__(self):
        return f"{self.value:+z.4f} ± {self.error:.4f}"

    def is_near(self, target, errors=3):
        return abs(self.value - target) < errors * self.error

    def is_above(self, errors):
        return self.value > errors * self.error


class Level(NamedTuple):
    value: float
    points: float
    miss: Mean
    drift: Mean


class Scored(NamedTuple):
    """A row for each frame of the possessions that the play-by-play covers."""

    possession: np.ndarray
    points: np.ndarray
    """Those still to come in the possession."""
    value: np.ndarray
    constant: np.ndarray
    clock_and_distance: np.ndarray
    fold: np.ndarray
    next_value: np.ndarray
    """With any points scored on the way. After a possession's last frame, just its points."""
    loose: np.ndarray
    """The ball seems to be in nobody's hands, with no hindsight."""

    @property
    def first(self):
        return np.diff(self.possession, prepend=-1) != 0

    @property
    def lead(self):
        """The value less its fold's mean.

        Leaving out high-scoring games lowers a fit's level, so folds' levels run against their
        points whatever the model. Slopes and tenths are therefore taken within folds.
        """
        means = np.bincount(self.fold, self.value) / np.bincount(self.fold)
        return self.value - means[self.fold]

    @property
    def change(self):
        return self.next_value - self.value

    def mean(self, figures, weights=1.0):
        weights = np.broadcast_to(weights, figures.shape).astype(float)
        mean = np.average(figures, weights=weights)
        clusters = np.bincount(self.possession, weights * (figures - mean))
        return Mean(mean, np.linalg.norm(clusters) / weights.sum())

    def gain_over(self, rival, frames=1.0):
        """In mean squared error."""
        return self.mean((rival - self.points) ** 2 - (self.value - self.points) ** 2, frames)

    def slope(self):
        """Of points on value: 1 if calibrated, and less if too sure."""
        value = self.lead
        return self.mean((self.points - self.points.mean()) / value, value**2)

    def levels(self):
        level = self.lead.argsort().argsort() * LEVELS // len(self.value)
        return [
            Level(
                self.value[chosen].mean(),
                self.points[chosen].mean(),
                self.mean(self.points - self.value, chosen),
                self.mean(self.change, chosen),
            )
            for chosen in (level == each for each in range(LEVELS))
        ]


def score(seen, unseen, fold=0):
    past, future = LiveTimeline.of(seen), LiveTimeline.of(unseen)
    values = fit_process(past, find_roles(Timeline.of(seen))).values(future)
    covered = ~np.isnan(past.to_come)[past.spell]
    points, games = (each[past.spell][covered] for each in (past.to_come, _game_numbers(seen)))
    simple = _clock_and_distance(future) @ _tuned_ridge(
        _clock_and_distance(past)[covered], points, games
    )
    possession, to_come = future.possession[future.spell], future.to_come[future.spell]
    goes_on = np.diff(possession, append=-1) == 0
    scored = Scored(
        possession=possession,
        points=to_come,
        value=values,
        constant=np.full(len(future), points.mean()),
        clock_and_distance=simple,
        fold=np.full(len(future), fold),
        next_value=to_come + np.where(goes_on, np.roll(values - to_come, -1), 0),
        loose=future.sight.loose > 0,
    )
    return Scored(*(column[~np.isnan(to_come)] for column in scored))


def _game_numbers(spells):
    return np.unique([each.game for each in spells], return_inverse=True)[1]


def _tuned_ridge(rows, points, games):
    """With the penalty that does best on training games that are left out in turn."""

    def fit(kept, penalty):
        ridge = np.diag([0] + [penalty] * (rows.shape[1] - 1))
        return np.linalg.solve(rows[kept].T @ rows[kept] + ridge, points[kept] @ rows[kept])

    def error(penalty):
        parts = (games % 5 == part for part in range(5))
        return sum(((rows[out] @ fit(~out, penalty) - points[out]) ** 2).sum() for out in parts)

    return fit(slice(None), min(PENALTIES, key=error))


def split(spells, games):
    """Those of other games, and those of these."""
    return [[each for each in spells if (each.game in games) == side] for side in (0, 1)]


def score_fresh_games(spells):
    games = sorted({each.game for each in spells})
    return score(*split(spells, games[DESIGN_GAMES:]))


def cross_validate(spells, folds):
    games = sorted({each.game for each in spells})
    parts = [score(*split(spells, games[fold::folds]), fold) for fold in range(folds)]
    pooled = Scored(*map(np.concatenate, zip(*parts, strict=True)))
    return pooled._replace(possession=pooled.possession * folds + pooled.fold)


def calibration(scored):
    levels = scored.levels()
    return {
        "starts at the points scored": scored.mean(
            scored.points - scored.value, scored.first
        ).is_near(0),
        "is calibrated at every level": all(level.miss.is_near(0) for level in levels),
        "has a slope near 1": scored.slope().is_near(1),
        "has no drift": scored.mean(scored.change).is_near(0),
        "has no drift at any level": all(level.drift.is_near(0) for level in levels),
    }


def verdicts(scored):
    gain = partial(scored.gain_over, scored.clock_and_distance)
    return calibration(scored) | {
        "starts near 1 point": abs(scored.value[scored.first].mean() - 1) < 0.05,
        "beats a constant": scored.gain_over(scored.constant).is_above(2),
        "beats clock and distance": gain().is_above(2),
        "beats them with the ball in hand": gain(~scored.loose).is_above(2),
        "beats them with the ball loose": gain(scored.loose).is_above(2),
    }


def _clock_and_distance(timeline):
    reach = court.distance(timeline.ball)
    near, early = *ramps(reach, (24, 4)), *ramps(timeline.clock, (10, 22))
    return design(
        *ramps(reach, (0, 5, 10, 16, 22, 28, 47, 90)),
        *ramps(timeline.clock, (0, 3, 7, 12, 18, 24)),
        near * early,
    )
