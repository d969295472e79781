"""Today: the best bets that are still to start, then the coming games and their prices."""

import datetime as dt
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from litestar import Response
from sqlalchemy import Connection

from fairline.api.inputs import AnyRequest, Offset
from fairline.api.pages.prices import SideRow, Standing, current_quotes, side_rows, standing_offers
from fairline.api.pages.rendering import LeagueQuery, Visit, page_route
from fairline.api.record import ledger_of
from fairline.api.served import Served
from fairline.betting.bets import Entry
from fairline.domain.closing import closing_time
from fairline.domain.errors import InvalidInputError
from fairline.domain.games import Game
from fairline.domain.grading import Outcome
from fairline.domain.markets import Market, Quote
from fairline.domain.sports import League
from fairline.pricing.distribution import ScoreDistribution
from fairline.ratings.forecast import Forecast, ForecastRequest
from fairline.store.database import reading
from fairline.store.games import GameFilter, games_by_id, list_games
from fairline.store.quotes import stored_quotes
from fairline.store.record import BetFilter, entries_by_id

GAMES_PER_PAGE = 20
MOST_BEST_BETS = 60
LOOK_AHEAD = dt.timedelta(days=7)
"""From a league's next game."""


class TodayQuery(LeagueQuery, frozen=True, kw_only=True):
    offset: Offset = 0


class Fixture(NamedTuple):
    league: League
    game: Game

    @property
    def closes(self) -> dt.datetime:
        return closing_time(self.league, self.game)


class Board(NamedTuple):
    fixture: Fixture
    forecast: Forecast | None
    markets: dict[Market, list[SideRow]]


class BestBet(NamedTuple):
    fixture: Fixture
    bet: Entry
    standing: Standing | None
    """What the same book now offers on the same line."""

    @property
    def is_on_offer(self) -> bool:
        return self.standing is not None and self.standing.offer.price >= self.bet.price


@page_route("/")
def today_page(request: AnyRequest) -> Response[str]:
    visit = Visit(request, TodayQuery)
    leagues = [visit.named] if visit.named else list(visit.leagues.values())
    with reading(visit.state.database) as connection:
        waiting = _waiting_best_bets(connection, visit)
        fixtures = sorted(
            (each for league in leagues for each in _coming(connection, league, visit.now)),
            key=lambda fixture: fixture.closes,
        )
        shown, best = fixtures[visit.query.offset :][:GAMES_PER_PAGE], waiting[:MOST_BEST_BETS]
        quotes = _quotes(connection, [*shown, *(fixture for fixture, _ in best)])
    best_bets = [BestBet(f, bet, _standing(bet, quotes[f.game.id])) for f, bet in best]
    return visit.show(
        "today.html",
        best_bets=sorted(best_bets, key=lambda each: not each.is_on_offer),
        best_bet_count=len(waiting),
        boards=[_board(f, visit.models.get(f.league.name), quotes[f.game.id]) for f in shown],
        game_count=len(fixtures),
        per_page=GAMES_PER_PAGE,
    )


def request_for(game: Game, *, explain: bool = False) -> ForecastRequest:
    return ForecastRequest(
        game.home_team,
        game.away_team,
        neutral=game.neutral,
        date=game.date,
        home_starter=game.home_starter,
        away_starter=game.away_starter,
        explain=explain,
    )


def forecast_of(game: Game, served: Served) -> Forecast | None:
    """None if the model cannot give one, as for a team that it has yet to hear of."""
    try:
        return served.predictor.forecast(request_for(game), served.today())
    except InvalidInputError:
        return None


def _coming(connection: Connection, league: League, now: dt.datetime) -> list[Fixture]:
    today = league.day_of(now)
    first = list_games(connection, league.name, GameFilter(first_day=today, played=False), limit=1)
    if not first:
        return []
    week = GameFilter(first_day=today, last_day=first[0].date + LOOK_AHEAD, played=False)
    fixtures = (Fixture(league, game) for game in list_games(connection, league.name, week))
    return [fixture for fixture in fixtures if _is_to_come(fixture, now)]


def _is_to_come(fixture: Fixture, now: dt.datetime) -> bool:
    return fixture.closes >= now and not (fixture.game.called_off or fixture.game.played)


def _waiting_best_bets(
    connection: Connection, visit: Visit[TodayQuery]
) -> list[tuple[Fixture, Entry]]:
    """The largest edge first."""
    only = BetFilter(
        league=visit.query.league,
        best_bet=True,
        outcome=Outcome.OPEN,
        first_day=visit.now.date() - dt.timedelta(days=1),
    )
    bets = entries_by_id(connection, ledger_of(visit.state).choose(connection, only).ids.tolist())
    games = games_by_id(connection, {bet.game_id for bet in bets})
    pairs = [(Fixture(visit.leagues[bet.league], games[bet.game_id]), bet) for bet in bets]
    return sorted((p for p in pairs if _is_to_come(p[0], visit.now)), key=lambda p: -p[1].edge)


def _quotes(connection: Connection, fixtures: Iterable[Fixture]) -> dict[int, list[Quote]]:
    found: dict[int, list[Quote]] = {fixture.game.id: [] for fixture in fixtures}
    for game_id, _, _, quote in stored_quotes(connection, list(found), only_marked=True):
        found[game_id].append(quote)
    return {game_id: current_quotes(quotes) for game_id, quotes in found.items()}


def _standing(bet: Entry, quotes: Sequence[Quote]) -> Standing | None:
    offers = standing_offers(q for q in quotes if q.book == bet.book and q.market is bet.market)
    same = [
        each
        for each in offers
        if each.offer.side is bet.side and each.offer.contract.line_for(bet.side) == bet.line
    ]
    return same[-1] if same else None


def _board(fixture: Fixture, served: Served | None, quotes: Sequence[Quote]) -> Board:
    if served and (forecast := forecast_of(fixture.game, served)):
        scores = ScoreDistribution(forecast.distribution, served.predictor.shape)
        return Board(fixture, forecast, side_rows(quotes, scores))
    return Board(fixture, None, side_rows(quotes, None))


ROUTES = [today_page]
