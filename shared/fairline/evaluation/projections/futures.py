"""Many futures at once, in each of which the teams have their own true strengths.

A game's luck is its sides' errors of rating plus its own noise, as a quantile of that sum's
distribution. The score is the forecast's at the same quantile: a Gaussian copula. So each game has
exactly its forecast's chances, and a team that is better than its rating is better all season.
"""

import math
import statistics
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.special import ndtr

from fairline.domain.errors import InvalidInputError
from fairline.domain.games import Game
from fairline.pricing.arrays import Floats, Integers
from fairline.ratings.filtering.kalman import project
from fairline.ratings.snapshot import Snapshot
from fairline.ratings.transformed.posterior import TransformedPosterior
from fairline.ratings.transformed.strengths import Strengths, strengths_of

EVERY_FUTURE = slice(None)
MAX_GAMES, MAX_TEAMS, SIMULATIONS_AT_THE_LIMITS = 8000, 400, 10_000
"""Time grows with games × simulations, and memory with teams × simulations."""
USUAL_DAYS_PER_GAME = 7.0


def check_work(simulations: int, games: int, teams: int) -> None:
    if games > MAX_GAMES or teams > MAX_TEAMS:
        raise InvalidInputError(
            f"There are {games:,} games between {teams:,} teams, and the limits are "
            f"{MAX_GAMES:,} and {MAX_TEAMS}. Name one competition."
        )
    most = int(SIMULATIONS_AT_THE_LIMITS / max(games / MAX_GAMES, teams / MAX_TEAMS))
    if simulations > most:
        raise InvalidInputError(
            f"simulations: with {games:,} games and {teams} teams the limit is {most:,}."
        )


def joint_strengths(snapshot: Snapshot, teams: Sequence[str], season: int) -> Strengths | None:
    """None for a model that has no joint posterior."""
    if not isinstance(snapshot.posterior, TransformedPosterior):
        return None
    days_per_game = _days_per_game(snapshot.schedule.games)
    return strengths_of(snapshot.posterior, teams, season, snapshot.tuning.inputs, days_per_game)


def _days_per_game(games: Sequence[Game]) -> float:
    days: dict[str, list[int]] = {}
    for game in games:
        for team in (game.home_team, game.away_team):
            days.setdefault(team, []).append(game.date.toordinal())
    rests = [b - a for listed in days.values() for a, b in pairwise(listed) if b > a]
    return statistics.median(rests) if rests else USUAL_DAYS_PER_GAME


class Futures:
    """Each team's games must be played in order of date."""

    def __init__(
        self, teams: Sequence[str], strengths: Strengths | None, count: int, seed: int
    ) -> None:
        self.count, self.seed, self.joint = count, seed, strengths is not None
        self.random = np.random.default_rng(seed)
        self._numbers = {team: number for number, team in enumerate(teams)}
        self._paths = _Paths(strengths, count, self.random) if strengths else None

    def luck(self, game: Game, among: Integers | slice = EVERY_FUTURE) -> Floats:
        """Uniform from 0 to 1 over the futures; higher is better for the home side."""
        size = self.count if isinstance(among, slice) else len(among)
        if self._paths is None:
            return self.random.random(size)
        home, away = self._numbers[game.home_team], self._numbers[game.away_team]
        strengths = self._paths.strengths
        states, signs = strengths.terms(home, away, game.neutral)
        errors, variance = self._paths.read(states, signs, game.date.toordinal(), among)
        errors += math.sqrt(strengths.noise) * self.random.standard_normal(size)
        levels: Floats = ndtr(errors / math.sqrt(variance + strengths.noise))
        return levels


class _Paths:
    """Each state in each future. A state drifts only when it is read, by all the days since."""

    def __init__(self, strengths: Strengths, count: int, random: np.random.Generator) -> None:
        self.strengths, self._random = strengths, random
        variances = strengths.covariance.diagonal()
        live = np.flatnonzero(variances + strengths.drift)
        # Rounding can leave a covariance just short of positive definite.
        jitter = 1e-9 * strengths.noise * np.eye(len(live))
        root = np.linalg.cholesky(strengths.covariance[np.ix_(live, live)] + jitter)
        drawn = root @ random.standard_normal((len(live), count))
        self._values: dict[int, Floats] = dict(zip(live.tolist(), drawn, strict=True))
        self._first_day = strengths.day
        self._elapsed = dict.fromkeys(self._values, 0)

    def read(
        self, states: Integers, signs: Floats, day: int, among: Integers | slice
    ) -> tuple[Floats, float]:
        """The signed sum of the states on that day in each future, and its variance."""
        self._first_day = self._first_day or day
        elapsed, (covariance, pull, drift, *_) = max(day - self._first_day, 0), self.strengths
        terms = zip(states.tolist(), signs.tolist(), strict=True)
        parts = [sign * self._on(s, elapsed)[among] for s, sign in terms if s in self._values]
        no_mean, flat = np.zeros(len(pull)), np.column_stack([states, signs]).ravel()
        _, variance = project(no_mean, covariance, pull, drift, elapsed, flat)
        return sum(parts[1:], parts[0]), variance

    def _on(self, state: int, elapsed: int) -> Floats:
        values, days = self._values[state], elapsed - self._elapsed[state]
        pull, drift = self.strengths.pull[state], self.strengths.drift[state]
        if days > 0 and drift:
            span = -math.expm1(-2 * pull * days) / (2 * pull) if pull else days
            values *= math.exp(-pull * days)
            values += math.sqrt(drift * span) * self._random.standard_normal(len(values))
            self._elapsed[state] = elapsed
        return values
