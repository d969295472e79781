"""Forecasts of the same games as columns, and the measures that are taken of them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fairline.domain.games import Game
from fairline.evaluation import scoring
from fairline.evaluation.trials import Trial
from fairline.pricing.arrays import Floats
from fairline.pricing.summary import INTERVAL_LEVEL

CHANCE_RULES: dict[str, scoring.Rule] = {
    "hit_rate": scoring.hits,
    "log_loss": scoring.log_loss,
    "brier": scoring.brier,
    "rps": scoring.ranked_probability_score,
}
MEASURES = ("margin_rmse", "total_rmse", *CHANCE_RULES)


class Facts(NamedTuple):
    """What happened in each game, and the home side's closing spread or NaN."""

    margins: Floats
    totals: Floats
    spreads: Floats

    @classmethod
    def of(cls, games: Sequence[Game], spreads: Floats) -> "Facts":
        home, away = np.array([game.score for game in games], dtype=float).T
        return cls(home - away, home + away, spreads)


class Sheet(NamedTuple):
    """What anyone can forecast, the closing line included. NaN is no forecast."""

    margins: Floats
    totals: Floats
    chances: Floats

    def losses(self, facts: Facts) -> dict[str, Floats]:
        """Each game's part in each measure."""
        results = scoring.results_of(facts.margins)
        return {
            "margin_rmse": (self.margins - facts.margins) ** 2,
            "total_rmse": (self.totals - facts.totals) ** 2,
            **{name: rule(self.chances, results) for name, rule in CHANCE_RULES.items()},
        }


class ModelSheet(NamedTuple):
    """A sheet, and what only a whole distribution can say."""

    sheet: Sheet
    p_margins: Floats
    covered: Floats
    """1 where the margin fell in the forecast's interval."""
    spread_leans: Floats
    """The home side's chance to cover, less the away side's."""

    @classmethod
    def of(cls, trials: Sequence[Trial], facts: Facts) -> "ModelSheet":
        known = zip(trials, facts.margins.tolist(), facts.spreads.tolist(), strict=True)
        rows = np.array([_row(trial, int(margin), spread) for trial, margin, spread in known])
        return cls(Sheet(rows[:, 0], rows[:, 1], rows[:, 2:5]), *rows.T[5:])

    def winners(self, facts: Facts) -> tuple[int, int, int]:
        chances = self.sheet.chances
        return scoring.record(chances[:, scoring.HOME] - chances[:, scoring.AWAY], facts.margins)

    def against_the_spread(self, facts: Facts) -> tuple[int, int, int]:
        return scoring.record(self.spread_leans, facts.margins + facts.spreads)


def _row(trial: Trial, margin: int, spread: float) -> tuple[float, ...]:
    scores = trial.scores()
    home, away, ladder = scores.home_score.mean, scores.away_score.mean, scores.margin
    low, high = ladder.interval(INTERVAL_LEVEL)
    covers, _, fails = (0.0, 0.0, 0.0) if math.isnan(spread) else ladder.split(-spread)
    return (
        home - away,
        home + away,
        *ladder.split(0),
        ladder.chance_of(margin),
        low <= margin <= high,
        covers - fails,
    )


def measured(measure: str, losses: Floats) -> float:
    mean = float(losses.mean())
    return math.sqrt(mean) if measure.endswith("rmse") else mean
