"""Forecasts and ratings from what the filter believes of the log rates."""

import math
from collections.abc import Mapping
from functools import cached_property

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from fairline.domain.games import MAX_SCORE, Game
from fairline.domain.sports import Sport
from fairline.pricing.arrays import Floats
from fairline.pricing.outlook import Outlook
from fairline.ratings.filtering.belief import Belief
from fairline.ratings.filtering.course import LONGEST_GAP, belief_in
from fairline.ratings.filtering.layout import Cast
from fairline.ratings.forecast import TeamRating
from fairline.ratings.models.interface import Effect
from fairline.ratings.poisson.structure import HOME, LEVEL, layers_of, plan_of, side_terms
from fairline.ratings.schedule import Matchup


class PoissonPosterior(Struct, frozen=True, dict=True):
    sport: Sport
    values: dict[str, float]
    belief: Belief | None
    casts: dict[int, Cast]
    """Those of seasons that are scheduled but not begun."""

    @cached_property
    def _beliefs(self) -> dict[int, Belief]:
        return {}

    def _belief_in(self, season: int) -> Belief:
        if self.belief:
            last = self.belief.layout.roster.cast.season
            season = min(max(season, last), last + LONGEST_GAP + 1)
        if season not in self._beliefs:
            plan, layers = plan_of(self.sport), layers_of(self.sport, self.values)
            self._beliefs[season] = belief_in(season, self.belief, plan, layers, self.casts)
        return self._beliefs[season]

    def _rates(self, game: Game) -> list[float]:
        """Each side's median rate: unlike the mean, it does not swell as a date recedes."""
        belief = self._belief_in(game.season)
        terms = (side_terms(game, side, belief.layout.roster) for side in (0, 1))
        lumps = (math.exp(belief.read(row)[0]) for row in terms)
        return [min(self.values["dispersion"] * rate, MAX_SCORE) for rate in lumps]

    def outlook(self, matchup: Matchup) -> Outlook:
        game = matchup.game
        home, away = self._rates(game)
        sd = math.sqrt(home + away)
        return Outlook(
            home - away, sd, home + away, sd, self.sport.can_tie(game.season, game.playoff)
        )

    def gap_parts(self, matchup: Matchup) -> Mapping[str, float]:
        home, away = self._rates(matchup.game)
        neutral_home, neutral_away = self._rates(replace(matchup.game, neutral=True))
        return {"home": home - away - (neutral_home - neutral_away)}

    def ratings(self) -> list[TeamRating]:
        belief = self.belief
        if belief is None:
            return []
        teams, index = belief.layout.roster.active_teams, belief.layout.index

        def states(layer: str) -> list[int]:
            return [index[layer, team] for team in teams]

        def centred(layer: str) -> tuple[Floats, float]:
            factors = belief.mean[states(layer)]
            return factors - factors.mean(), float(factors.mean())

        (attack, mean_attack), (guard, mean_guard) = centred("offence"), centred("defence")
        home = belief.mean[index[HOME]]
        away_rate = self.values["dispersion"] * math.exp(
            belief.mean[index[LEVEL]] + mean_attack - mean_guard
        )
        usual = away_rate * math.exp(home / 2)
        offences, defences = usual * np.expm1(attack), -usual * np.expm1(-guard)
        advantages = away_rate * np.expm1(home + belief.mean[states("team_home")])

        # The slopes of each rating in the states give its variance, to first order.
        slopes, centring = np.zeros((len(teams), len(belief.mean))), np.eye(len(teams))
        centring -= 1 / len(teams)
        slopes[:, states("offence")] = (usual + offences)[:, None] * centring
        slopes[:, states("defence")] = (usual - defences)[:, None] * centring
        sds = np.sqrt(np.sum(slopes @ belief.covariance * slopes, axis=1))
        columns = np.column_stack([offences + defences, sds, advantages, offences, defences])
        return [TeamRating(team, *row) for team, row in zip(teams, columns.tolist(), strict=True)]

    def effects(self) -> list[Effect]:
        return []
