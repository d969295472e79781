"""A forecast, read from a game's score distribution."""

from collections.abc import Mapping
from itertools import starmap

from msgspec import Struct
from msgspec.structs import replace

from fairline.pricing.distribution import ScoreDistribution
from fairline.pricing.ladder import Ladder
from fairline.pricing.outlook import Outlook, Shape
from fairline.pricing.summary import INTERVAL_LEVEL, Summary
from fairline.pricing.transform import points_per_gap
from fairline.ratings.forecast import (
    CorrectScore,
    Explanation,
    FairLines,
    Forecast,
    ForecastRequest,
    GoalMarkets,
    Intervals,
    ModelStamp,
    ResultChances,
    SpreadChances,
    TotalChances,
)
from fairline.ratings.schedule import Matchup

LEAST_CORRECT_SCORE = 0.001
LEAST_CHANCE = 1e-9
"""Fair prices stop at the inverse of this, so that they stay finite."""


class PricedGame(Struct, frozen=True, gc=False):
    """The part of a forecast that needs no line, and the ladders that price any."""

    forecast: Forecast
    margin: Ladder
    total: Ladder
    home_score: Ladder
    away_score: Ladder

    def at_lines(self, request: ForecastRequest) -> Forecast:
        spread = request.spread
        return replace(
            self.forecast,
            spread=None if spread is None else SpreadChances(spread, *self.margin.split(-spread)),
            over_under=_over_under(self.total, request.total),
            home_total=_over_under(self.home_score, request.home_total),
            away_total=_over_under(self.away_score, request.away_total),
        )


def price_game(
    matchup: Matchup,
    outlook: Outlook,
    summary: Summary,
    shape: Shape,
    model: ModelStamp,
    goal_markets: bool,
    gap_parts: Mapping[str, float] | None,
) -> PricedGame:
    sums, intervals, (home_score, away_score), (p_home, p_draw, p_away), fair_lines = summary
    game, margin = matchup.game, home_score - away_score
    forecast = Forecast(
        home_team=game.home_team,
        away_team=game.away_team,
        date=game.date,
        neutral=game.neutral,
        season_progress=matchup.progress,
        home_score=home_score,
        away_score=away_score,
        margin=margin,
        total=home_score + away_score,
        p_home=p_home,
        p_draw=p_draw,
        p_away=p_away,
        intervals=Intervals(INTERVAL_LEVEL, *intervals),
        fair_lines=FairLines(
            0.0 - fair_lines[0],
            fair_lines[1],
            1 + p_away / max(p_home, LEAST_CHANCE),
            1 + p_home / max(p_away, LEAST_CHANCE),
        ),
        goals=_goal_markets(ScoreDistribution(outlook, shape)) if goal_markets else None,
        explanation=None if gap_parts is None else _explain(gap_parts, outlook, shape, margin),
        distribution=outlook,
        model=model,
    )
    return PricedGame(forecast, *starmap(Ladder, sums))


def _over_under(ladder: Ladder, line: float | None) -> TotalChances | None:
    return None if line is None else TotalChances(line, *ladder.split(line))


def _goal_markets(scores: ScoreDistribution) -> GoalMarkets:
    return GoalMarkets(
        ResultChances(*scores.regulation_margin.split(0)),
        scores.both_score(),
        [CorrectScore(*score) for score in scores.correct_scores(LEAST_CORRECT_SCORE)],
    )


def _explain(
    gaps: Mapping[str, float], outlook: Outlook, shape: Shape, margin: float
) -> Explanation:
    # The margin is nearly proportional to the gap, so each part keeps its share of it.
    even = abs(outlook.gap) < 1e-6
    points = points_per_gap(outlook.pace, shape.offset) if even else margin / outlook.gap
    parts = {name: points * gaps.get(name, 0.0) for name in Explanation.__struct_fields__}
    return Explanation(**parts | {"ratings": margin - sum(parts.values())})
