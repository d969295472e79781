"""Taking out a game that was stored by mistake."""

import datetime as dt

from msgspec import Struct
from sqlalchemy import Connection, delete, exists, or_, select, update

from fairline.domain.errors import InvalidInputError, NotFoundError
from fairline.domain.games import Game
from fairline.store.intake import load_drafts
from fairline.store.leagues import advance_revision, get_league
from fairline.store.schema.games import events, games, quotes, results
from fairline.store.schema.ledger import bets, readings
from fairline.store.teams import load_roster


class Removal(Struct, frozen=True):
    game: Game
    """As it was stored."""
    cancelled: bool
    """The ledger refers to it, so it stays, as a cancelled game."""


def remove_games(
    connection: Connection, league_name: str, day: dt.date, home: str, away: str
) -> list[Removal]:
    """Call inside `writing`. Both games of a double-header go."""
    stored = get_league(connection, league_name, lock=True)
    roster = load_roster(connection, stored)
    home, away = roster.resolve(home, "HOME"), roster.resolve(away, "AWAY")
    pair = games.c.league_id == stored.id, games.c.home_team == home, games.c.away_team == away
    meetings = [draft.game for draft in load_drafts(connection, *pair)]
    removals = [_remove(connection, game) for game in meetings if game.date == day]
    if not removals:
        nearest = min((game.date for game in meetings), key=lambda d: abs(d - day), default=None)
        hint = f" The nearest is on {nearest}." if nearest else ""
        raise NotFoundError(f"No game of {home} at home to {away} is stored on {day}.{hint}")
    advance_revision(connection, stored.id)
    return removals


def _remove(connection: Connection, game: Game) -> Removal:
    entries = (exists().where(table.c.game_id == game.id) for table in (bets, readings))
    if not connection.scalar(select(or_(*entries))):
        for table in (results, events, quotes):
            connection.execute(delete(table).where(table.c.game_id == game.id))
        connection.execute(delete(games).where(games.c.id == game.id))
        return Removal(game, cancelled=False)
    if game.played:
        raise InvalidInputError(
            f"The game of {game.date} has a score and entries in the ledger, which is never "
            "edited. To correct its score, import the right one."
        )
    connection.execute(update(games).where(games.c.id == game.id).values(called_off="cancelled"))
    return Removal(game, cancelled=True)
