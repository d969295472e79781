"""Answers to forecast requests, from one snapshot."""

import datetime as dt
import math
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Mapping
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from fairline.domain.errors import InvalidInputError, UnknownTeamError
from fairline.domain.games import Game
from fairline.pricing.outlook import Outlook
from fairline.pricing.shift import shifted
from fairline.pricing.summary import Summary, summarise
from fairline.ratings.forecast import Absences, Forecast, ForecastRequest, ModelStamp, TeamRating
from fairline.ratings.priced_game import PricedGame, price_game
from fairline.ratings.schedule import Matchup
from fairline.ratings.snapshot import Snapshot

NEW_STARTER = "new"
LOW_SCORING = 10
"""Sports with a lower typical score than this also get the goal markets."""
REMEMBERED_GAMES = 2048
"""A game is priced once, and then read at any line. Each takes about 7 kB."""
_GAME_FIELDS = attrgetter(
    "home", "away", "neutral", "date", "home_starter", "away_starter", "explain",
    "home_out", "away_out",
)  # fmt: skip

AbsencesIn = Callable[[ForecastRequest], Absences]


class Unpriced(Struct, frozen=True):
    key: Hashable
    request: ForecastRequest
    matchup: Matchup
    outlook: Outlook


class Predictor:
    def __init__(
        self, snapshot: Snapshot, snapshot_id: int, absences_in: AbsencesIn | None = None
    ) -> None:
        self.snapshot = snapshot
        self._absences_in = absences_in
        self.shape = snapshot.tuning.shape
        self._stamp = ModelStamp(snapshot_id, snapshot.options.model, snapshot.as_of)
        self._priced: OrderedDict[Hashable, tuple[ForecastRequest, PricedGame]] = OrderedDict()
        self.games_forgotten = 0

    def ratings(self) -> list[TeamRating]:
        return sorted(self.snapshot.posterior.ratings(), key=lambda row: (-row.rating, row.team))

    def outlook(self, game: Game) -> Outlook:
        """For a game whose teams have their stored names. Its result is never read."""
        return self.snapshot.posterior.outlook(self._matchup(game))

    def forecast(self, request: ForecastRequest, today: dt.date) -> Forecast:
        key = _GAME_FIELDS(request), today
        if known := self._priced.get(key):
            return known[1].at_lines(request)
        game = self._unpriced(key, request, today)
        return self.remember(game, summarise(game.outlook, self.shape)).at_lines(request)

    def recent_requests(self) -> list[ForecastRequest]:
        """One for each game that is remembered."""
        return [request for request, _ in list(self._priced.values())]

    def unpriced(self, requests: Iterable[ForecastRequest], today: dt.date) -> list[Unpriced]:
        """Their games that are not remembered. A bad request is left for `forecast` to refuse."""
        games = []
        for key, request in {(_GAME_FIELDS(each), today): each for each in requests}.items():
            if key not in self._priced:
                try:
                    games.append(self._unpriced(key, request, today))
                except InvalidInputError:
                    continue
        return games

    def remember(self, game: Unpriced, summary: Summary) -> PricedGame:
        request, matchup = game.request, game.matchup
        gap_parts = self.snapshot.posterior.gap_parts(matchup) if request.explain else None
        priced = self._priced_at(matchup, game.outlook, summary, gap_parts)
        if request.home_out or request.away_out:
            priced = self._without_players(request, matchup, priced.forecast)
        self._priced[game.key] = request, priced
        if len(self._priced) > REMEMBERED_GAMES:
            self.forget(1)
        return priced

    def forget(self, games: int) -> bool:
        """Drop so many of the oldest, and say whether there were that many."""
        try:
            for _ in range(games):
                self._priced.popitem(last=False)
        except KeyError:
            return False
        self.games_forgotten += games
        return True

    def _unpriced(self, key: Hashable, request: ForecastRequest, today: dt.date) -> Unpriced:
        matchup = self._matchup(self._game(request, today))
        return Unpriced(key, request, matchup, self.snapshot.posterior.outlook(matchup))

    def _priced_at(
        self,
        matchup: Matchup,
        outlook: Outlook,
        summary: Summary,
        gap_parts: Mapping[str, float] | None,
    ) -> PricedGame:
        goals = self.snapshot.league.sport.typical_score < LOW_SCORING
        return price_game(matchup, outlook, summary, self.shape, self._stamp, goals, gap_parts)

    def _without_players(
        self, request: ForecastRequest, matchup: Matchup, usual: Forecast
    ) -> PricedGame:
        if self._absences_in is None:
            raise InvalidInputError(
                f"{'home_out' if request.home_out else 'away_out'}: {self.snapshot.league.name} "
                "has no plus-minus fit. Run `fairline players import`, then `fairline players fit`."
            )
        absences = self._absences_in(request)
        out = absences.home + absences.away
        outlook = shifted(
            usual.distribution,
            self.shape,
            margin=sum(each.margin for each in out),
            total=sum(each.total for each in out),
            sd=math.hypot(*(each.margin_sd for each in out)),
        )
        priced = self._priced_at(matchup, outlook, summarise(outlook, self.shape), None)
        moved = priced.forecast.margin - usual.margin
        explanation = usual.explanation and replace(usual.explanation, players=moved)
        forecast = replace(priced.forecast, explanation=explanation, players_out=absences)
        return replace(priced, forecast=forecast)

    def _matchup(self, game: Game) -> Matchup:
        if (game.home_starter or game.away_starter) and not self.snapshot.options.starters:
            game = replace(game, home_starter=None, away_starter=None)
        return self.snapshot.schedule.matchup(game)

    def _game(self, request: ForecastRequest, today: dt.date) -> Game:
        """The scheduled game that the request means, or else a game made up to fit it."""
        snapshot = self.snapshot
        home = snapshot.names.team_directory.resolve(request.home, "home")
        away = snapshot.names.team_directory.resolve(request.away, "away")
        if home == away:
            raise InvalidInputError(f"home and away are both {home}: a team cannot play itself.")
        if request.date and request.date < snapshot.as_of:
            raise InvalidInputError(
                f"date: {request.date} is before the last game that the model has seen, on "
                f"{snapshot.as_of}. Use `backtest`, or `fit --until`, for the past."
            )
        day = request.date or max(today, snapshot.as_of)
        game = snapshot.schedule.next_meeting(home, away, day, unplayed=request.date is None)
        moved = game and request.neutral not in (None, game.neutral)
        if game is None or (request.date and game.date != request.date):
            season = snapshot.league.sport.season_of(day)
            game = Game(date=day, season=season, home_team=home, away_team=away)
        return replace(
            game,
            home_team=home,
            away_team=away,
            neutral=game.neutral if request.neutral is None else request.neutral,
            venue=None if moved else game.venue,
            roof=None if moved else game.roof,
            home_starter=self._starter(request.home_starter, "home_starter"),
            away_starter=self._starter(request.away_starter, "away_starter"),
        )

    def _starter(self, name: str | None, field: str) -> str | None:
        """A starter who has never been seen is a newcomer; a near miss is a mistake."""
        if name is None or name == NEW_STARTER:
            return name
        directory = self.snapshot.names.starter_directory
        found = directory.candidates(name)
        if len(found) == 1:
            return found[0]
        if suggestions := found or directory.suggestions(name):
            raise UnknownTeamError(
                f"{field}: {name!r} is not clear. Did you mean {' or '.join(suggestions)}? "
                f"For someone who has never started, give {NEW_STARTER!r}.",
                tuple(suggestions),
            )
        return name
