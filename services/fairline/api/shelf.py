"""The snapshots in memory, one a league, kept in step with the database."""

import asyncio
import contextlib
import logging
import threading
from collections.abc import Callable, Mapping
from functools import partial

from sqlalchemy import Engine

from fairline.api.player_shelf import PlayerShelf
from fairline.api.served import Served, let_requests_catch_up
from fairline.domain.errors import FairlineError, SnapshotError
from fairline.domain.kinds import Kind
from fairline.players.plus_minus.absences import absences_in
from fairline.players.plus_minus.posterior import PlusMinus
from fairline.ratings.predictor import AbsencesIn
from fairline.ratings.snapshot import decode
from fairline.store.database import reading
from fairline.store.player_snapshots import newest_player_snapshots
from fairline.store.snapshots import (
    fallbacks,
    get_snapshot,
    serving_by_league,
    snapshot_content,
)

REFRESH_SECONDS = 0.25

log = logging.getLogger(__name__)


class Shelf:
    def __init__(self, database: Engine, request_refit: Callable[..., object]) -> None:
        self.leagues: Mapping[str, Served] = {}
        self._database, self._request_refit = database, request_refit
        self.on_first_served: Callable[[], None] = lambda: None
        self.players = PlayerShelf(database)
        self._tried: dict[str, int] = {}
        self._tried_players: dict[str, int] = {}
        self._absences: dict[str, AbsencesIn] = {}
        self._damaged: set[str] = set()
        self._refreshing = threading.Lock()

    async def get(self, league: str) -> Served:
        return self.leagues.get(league.lower()) or await asyncio.to_thread(self._fetch, league)

    async def keep_fresh(self, stop: asyncio.Event) -> None:
        """It is stopped and not cancelled, since a cancelled task's thread would run on."""
        complaint = None
        while not stop.is_set():
            try:
                await asyncio.to_thread(self.refresh)
                if self._damaged or self.players.damaged:
                    await asyncio.to_thread(self._ask_for_repair)
                complaint = None
            except Exception as error:
                if complaint != (complaint := str(error)):
                    unexpected = not isinstance(error, FairlineError)
                    log.error("Cannot look for new snapshots. %s", error, exc_info=unexpected)
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), REFRESH_SECONDS)

    def refresh(self) -> None:
        with self._refreshing:
            with reading(self._database) as connection:
                wanted = serving_by_league(connection)
                players = newest_player_snapshots(connection, Kind.PLUS_MINUS)
            for league, serving in wanted.items():
                if self._tried.get(league) != serving.snapshot_id:
                    self._swap(league)
                    self._tried[league] = serving.snapshot_id
            for league, snapshot_id in players.items():
                if self._tried_players.get(league) != snapshot_id:
                    self._swap_players(league)
                    self._tried_players[league] = snapshot_id

    def _swap_players(self, league: str) -> None:
        """Forecasts that leave players out are cached too, so those must go."""
        try:
            entry, fit = self.players.get(league, Kind.PLUS_MINUS, PlusMinus)
        except SnapshotError as error:
            log.error("%s: no plus-minus snapshot can be served. %s", league, error)
            return
        self._absences[league] = partial(absences_in, fit, entry.id)
        if held := self.leagues.get(league):
            served = Served(held.entry, held.predictor.snapshot, self._absences[league])
            self._serve(league, served)

    def _serve(self, league: str, served: Served) -> None:
        if held := self.leagues.get(league):
            served.warm_like(held)
        elif not self.leagues:
            self.on_first_served()
        self.leagues = {**self.leagues, league: served}
        if held:
            held.retire()

    def _swap(self, league: str) -> None:
        """If the current one is damaged, go back to a good one, or as far as the one in memory."""
        held = self.leagues.get(league)
        with reading(self._database) as connection:
            for entry in fallbacks(connection, league):
                if held and (held.entry.id, held.entry.created_at) == (entry.id, entry.created_at):
                    return
                content = snapshot_content(connection, entry)
                let_requests_catch_up()
                try:
                    served = Served(entry, decode(content), self._absences.get(league))
                except Exception as error:
                    # Whatever is wrong with it must not keep other leagues from being served.
                    log.error("%s: snapshot %d cannot be served. %s", league, entry.id, error)
                    self._damaged.add(league)
                else:
                    self._serve(league, served)
                    log.info("%s: serving snapshot %d.", league, entry.id)
                    return

    def _ask_for_repair(self) -> None:
        """Apart from `refresh`, which must not wait for a write lock."""
        for league in self._damaged.copy():
            self._request_refit(league)
            self._damaged.remove(league)
        for league, kind in self.players.damaged.copy():
            self._request_refit(league, kind=kind)
            self.players.damaged.remove((league, kind))

    def _fetch(self, league: str) -> Served:
        with reading(self._database) as connection:
            entry = get_snapshot(connection, league)
        self.refresh()
        if served := self.leagues.get(league.lower()):
            return served
        raise SnapshotError(f"Snapshot {entry.id} cannot be read. Run `fairline fit {league}`.")
