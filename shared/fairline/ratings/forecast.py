"""A request for a forecast, and the answer.

Thousands are kept and none is in a cycle, so the commonest are hidden from the garbage collector.
"""

import datetime as dt
from typing import Annotated

from msgspec import Meta, Struct

from fairline.pricing.outlook import Outlook

Name = Annotated[str, Meta(min_length=1, max_length=100)]
Spread = Annotated[float, Meta(ge=-300, le=300, multiple_of=0.25)]
Total = Annotated[float, Meta(ge=0, le=600, multiple_of=0.25)]

MOST_OUT = 30
PlayerList = Annotated[str, Meta(min_length=1, max_length=1000)]
PlayersOut = PlayerList | Annotated[tuple[PlayerList, ...], Meta(max_length=MOST_OUT)]


class ForecastRequest(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    home: Name
    away: Name
    neutral: bool | None = None
    """Left out, it is as scheduled, or else false."""
    date: dt.date | None = None
    """Left out, it is the pair's next scheduled game, or else today."""
    spread: Spread | None = None
    """The home side's."""
    total: Total | None = None
    home_starter: Name | None = None
    away_starter: Name | None = None
    home_total: Total | None = None
    """A line on the home side's own score."""
    away_total: Total | None = None
    explain: bool = False
    home_out: PlayersOut | None = None
    """Names or ids, in a list or joined by commas. A:B gives A's share of the game to B."""
    away_out: PlayersOut | None = None


class Intervals(Struct, frozen=True, gc=False):
    """Central intervals, ends included, that each hold at least `level` of the chance."""

    level: float
    margin: tuple[int, int]
    total: tuple[int, int]
    home_score: tuple[int, int]
    away_score: tuple[int, int]


class FairLines(Struct, frozen=True, gc=False):
    """The most evenly matched lines, and decimal prices with no vig."""

    spread: float
    total: float
    home_price: float
    away_price: float
    """The two prices are for a bet that is refunded on a tie."""


class SpreadChances(Struct, frozen=True, gc=False):
    """On a quarter line, these are the shares of the stake that win, push and lose."""

    line: float
    p_home: float
    p_push: float
    p_away: float


class TotalChances(Struct, frozen=True, gc=False):
    line: float
    p_over: float
    p_push: float
    p_under: float


class ResultChances(Struct, frozen=True):
    p_home: float
    p_draw: float
    p_away: float


class CorrectScore(Struct, frozen=True, gc=False):
    home_score: int
    away_score: int
    p: float


class GoalMarkets(Struct, frozen=True):
    """Markets of low-scoring sports, all on regulation time."""

    regulation: ResultChances
    p_both_score: float
    correct_scores: list[CorrectScore]


class Explanation(Struct, frozen=True):
    """Where the expected margin comes from. The parts add up to it."""

    ratings: float
    home: float
    starters: float
    rest: float
    travel: float
    altitude: float
    players: float
    """Those who are out."""


class Absence(Struct, frozen=True, kw_only=True):
    """`margin` and `total` are how far this player's being out moves the game's."""

    player_id: str
    name: str
    replacement: str | None
    """None for a replacement-level player."""
    share: float
    margin: float
    margin_sd: float
    total: float


class Absences(Struct, frozen=True):
    home: list[Absence]
    away: list[Absence]
    snapshot_id: int
    """The plus-minus snapshot's."""


class ModelStamp(Struct, frozen=True):
    id: int
    """The snapshot's."""
    name: str
    as_of: dt.date
    """The day of the last game that it has seen."""


class Forecast(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    home_team: str
    away_team: str
    date: dt.date
    neutral: bool
    season_progress: float | None = None
    """From 0 on opening day to 1 at the playoffs, where the schedule tells."""
    home_score: float
    away_score: float
    margin: float
    total: float
    p_home: float
    p_draw: float
    p_away: float
    intervals: Intervals
    fair_lines: FairLines
    spread: SpreadChances | None = None
    over_under: TotalChances | None = None
    home_total: TotalChances | None = None
    away_total: TotalChances | None = None
    goals: GoalMarkets | None = None
    explanation: Explanation | None = None
    players_out: Absences | None = None
    distribution: Outlook
    """With the snapshot's shape, this prices any line."""
    model: ModelStamp


class TeamRating(Struct, frozen=True):
    """In points or goals, against an average team at a neutral site."""

    team: str
    rating: float
    rating_sd: float
    home_advantage: float
    offence: float
    defence: float
    """Higher is better. Offence and defence add up to the rating."""
