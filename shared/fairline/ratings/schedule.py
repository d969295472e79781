"""What the calendar and the map say about a game before it is played."""

import bisect
import datetime as dt
import math
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from fairline.domain.games import Game, Venue
from fairline.domain.history import History, as_scheduled

EARTH_RADIUS_KM = 6371.0
BUSY_DAYS = 4
BYE_DAYS = range(11, 30)


class Strain(NamedTuple):
    """What one side brings to a game from the days before it."""

    tired: float
    """One over the square of the days since its last game, so that only short rest matters."""
    busy: float
    """Its games in the last few days, beyond one."""
    rested: float
    """1 after a week off."""
    travel: float
    """The log of one plus the distance from its own ground, in thousands of kilometres."""
    climb: float
    """Kilometres above its own ground."""


FRESH = Strain(0.0, 0.0, 0.0, 0.0, 0.0)


class Matchup(Struct, frozen=True):
    game: Game
    home: Strain = FRESH
    away: Strain = FRESH
    roofed: bool = False
    progress: float | None = None


class Schedule(Struct, frozen=True, dict=True):
    """Games in date order, without anything that is learned at kick-off or later."""

    games: list[Game]
    venues: dict[str, Venue]
    spans: dict[int, tuple[dt.date, dt.date]]
    """Each season's first day, and its last before any playoffs."""
    over: tuple[int, ...] = ()
    """In a snapshot, the ids of those games of its last day that have been played."""

    @classmethod
    def of(cls, history: History) -> "Schedule":
        games = [as_scheduled(game) for game in history.games if not game.called_off]
        firsts = {game.season: game.date for game in reversed(games)}
        lasts = firsts | {game.season: game.date for game in games if not game.playoff}
        return cls(games, history.venues, {s: (first, lasts[s]) for s, first in firsts.items()})

    def since(self, day: dt.date) -> "Schedule":
        """Enough of it to describe any game from `day` on."""
        earliest = day - dt.timedelta(BYE_DAYS.stop)
        last_at_home = {g.home_team: g for g in self.games if g.date < earliest and not g.neutral}
        older = sorted(last_at_home.values(), key=lambda game: game.date)
        return replace(self, games=older + [game for game in self.games if game.date >= earliest])

    @cached_property
    def _days(self) -> dict[str, list[int]]:
        days: dict[str, list[int]] = {}
        for game in self.games:
            for team in (game.home_team, game.away_team):
                days.setdefault(team, []).append(game.date.toordinal())
        return days

    @cached_property
    def _home_games(self) -> dict[str, tuple[list[dt.date], list[Game]]]:
        hosted: dict[str, tuple[list[dt.date], list[Game]]] = {}
        for game in self.games:
            if not game.neutral:
                dates, games = hosted.setdefault(game.home_team, ([], []))
                dates.append(game.date)
                games.append(game)
        return hosted

    @cached_property
    def _meetings(self) -> dict[tuple[str, str], list[Game]]:
        meetings: dict[tuple[str, str], list[Game]] = {}
        for game in self.games:
            meetings.setdefault((game.home_team, game.away_team), []).append(game)
            if game.neutral:
                meetings.setdefault((game.away_team, game.home_team), []).append(game)
        return meetings

    def next_meeting(self, home: str, away: str, day: dt.date, unplayed: bool) -> Game | None:
        """The first game on or after `day` with these sides, either way round if it is neutral."""
        for game in self._meetings.get((home, away), ()):
            if game.date >= day and not (unplayed and game.id in self.over):
                return game
        return None

    def progress(self, game: Game) -> float | None:
        """How far into its season a game is, by the length of the season before. 1 is the end."""
        if game.season not in self.spans or game.season - 1 not in self.spans:
            return None
        first, last = self.spans[game.season - 1]
        elapsed = (game.date - self.spans[game.season][0]).days / max((last - first).days, 1)
        return 1.0 if game.playoff else min(max(elapsed, 0.0), 1.0)

    def matchup(self, game: Game) -> Matchup:
        home_ground, roof = self._ground(game.home_team, game.date)
        away_ground, _ = self._ground(game.away_team, game.date)
        site = self.venues.get(game.venue or "", None if game.neutral else home_ground)
        if game.roof is not None:
            roof = game.roof
        elif site and site.roof is not None:
            roof = site.roof
        elif game.neutral:
            roof = False
        return Matchup(
            game,
            self._strain(game.home_team, game.date, home_ground if game.neutral else site, site),
            self._strain(game.away_team, game.date, away_ground, site),
            roof,
            self.progress(game),
        )

    def _ground(self, team: str, day: dt.date) -> tuple[Venue | None, bool]:
        """Where the team last played at home, and whether that was under a roof."""
        dates, games = self._home_games.get(team, ((), ()))
        hosted = bisect.bisect_right(dates, day)
        if not hosted:
            return self.venues.get(team), False
        last = games[hosted - 1]
        return self.venues.get(last.venue or "") or self.venues.get(team), bool(last.roof)

    def _strain(self, team: str, day: dt.date, ground: Venue | None, site: Venue | None) -> Strain:
        today, days = day.toordinal(), self._days.get(team, ())
        played = bisect.bisect_left(days, today)
        rest = today - days[played - 1] if played else BYE_DAYS.stop
        lately = played - bisect.bisect_left(days, today - BUSY_DAYS)
        travel = climb = 0.0
        if ground and site and ground is not site:
            travel = math.log1p(distance_km(ground, site) / 1000)
            climb = max(site.altitude - ground.altitude, 0) / 1000
        tired = 1 / rest**2 if rest < BYE_DAYS.start else 0.0
        return Strain(tired, max(lately - 1, 0), float(rest in BYE_DAYS), travel, climb)


def distance_km(one: Venue, other: Venue) -> float:
    """Along a great circle, by the haversine formula."""
    north, other_north = math.radians(one.latitude), math.radians(other.latitude)
    east = math.radians(other.longitude - one.longitude)
    haversine = math.sin((other_north - north) / 2) ** 2
    haversine += math.cos(north) * math.cos(other_north) * math.sin(east / 2) ** 2
    return 2 * EARTH_RADIUS_KM * math.asin(min(math.sqrt(haversine), 1.0))
