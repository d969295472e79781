"""Routes that simulate what is still to be played."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from http import HTTPStatus
from threading import BoundedSemaphore
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import msgspec
from litestar import get, post
from litestar.datastructures import State

from fairline.api.inputs import AnyRequest, LeagueName, parse_json, read_body, read_query
from fairline.api.served import Served
from fairline.domain.errors import UnavailableError
from fairline.evaluation.projections.pick_em import pick_em
from fairline.evaluation.projections.reports import (
    PickEmSheet,
    SeasonProjection,
    TournamentProjection,
)
from fairline.evaluation.projections.requests import Days, SeasonRequest, Slate, Tournament
from fairline.evaluation.projections.season import project_season
from fairline.evaluation.projections.tournament import project_tournament
from fairline.store.database import reading
from fairline.store.projection_basis import load_basis
from fairline.validation import checked

KEPT_PER_SNAPSHOT = 16
MOST_WAITING = 8
NOT_FITTED = [HTTPStatus.CONFLICT]

Answer = TypeVar("Answer")


class Simulator:
    """One thread and a short queue, so that simulations cannot crowd out forecasts.

    Answers go when their snapshot does. Those who ask the same thing share one run.
    """

    def __init__(self, most_waiting: int = MOST_WAITING) -> None:
        self._thread = ThreadPoolExecutor(1, "projections")
        self._room = BoundedSemaphore(most_waiting)
        self._runs: WeakKeyDictionary[Served, dict[bytes, Future[Any]]] = WeakKeyDictionary()

    async def answer(self, served: Served, key: bytes, work: Callable[[], Answer]) -> Answer:
        runs = self._runs.setdefault(served, {})
        run: Future[Answer] = runs.pop(key) if key in runs else self._start(work)
        runs[key] = run
        if len(runs) > KEPT_PER_SNAPSHOT:
            del runs[next(iter(runs))]
        try:
            # A client that hangs up must not cancel a run that others share.
            return await asyncio.shield(asyncio.wrap_future(run))
        except Exception:
            runs.pop(key, None)
            raise

    def _start(self, work: Callable[[], Answer]) -> Future[Answer]:
        if not self._room.acquire(blocking=False):
            raise UnavailableError("Too many projections are waiting. Try again in a few seconds.")
        run = self._thread.submit(work)
        run.add_done_callback(lambda _: self._room.release())
        return run


_simulator = Simulator()


async def _projected(
    state: State, served: Served, project: Callable[..., Answer], *asked: object
) -> Answer:
    def work() -> Answer:
        with reading(state.database) as connection:
            basis = load_basis(connection, served.predictor, served.entry)
        return project(basis, *asked)

    return await _simulator.answer(served, msgspec.json.encode([project.__name__, asked]), work)


async def season_projection(state: State, league: str, asked: SeasonRequest) -> SeasonProjection:
    return await _projected(state, await state.shelf.get(league), project_season, asked)


async def tournament_projection(
    state: State, league: str, asked: Tournament
) -> TournamentProjection:
    return await _projected(state, await state.shelf.get(league), project_tournament, asked)


async def pick_em_sheet(state: State, league: str, asked: Slate | Days) -> PickEmSheet:
    served = await state.shelf.get(league)
    return await _projected(state, served, pick_em, asked, served.today())


@get("/v1/leagues/{league:str}/projections/season", query=SeasonRequest, errors=NOT_FITTED)
async def get_season(state: State, request: AnyRequest, league: LeagueName) -> SeasonProjection:
    """Simulate the rest of a regular season: expected records, and the chance of each place."""
    asked = read_query(request.scope["query_string"], SeasonRequest)
    return await season_projection(state, league, asked)


@post(
    "/v1/leagues/{league:str}/projections/tournament",
    status_code=200,
    body=Tournament,
    errors=NOT_FITTED,
)
async def post_tournament(
    state: State, request: AnyRequest, league: LeagueName
) -> TournamentProjection:
    """Simulate a knockout bracket, with or without a group stage before it."""
    asked = checked(parse_json(await read_body(request)), Tournament)
    return await tournament_projection(state, league, asked)


@get("/v1/leagues/{league:str}/projections/pick-em", query=Days, errors=NOT_FITTED)
async def get_pick_em(state: State, request: AnyRequest, league: LeagueName) -> PickEmSheet:
    """Rank the winners of some days' scheduled games by confidence."""
    return await pick_em_sheet(state, league, read_query(request.scope["query_string"], Days))


@post(
    "/v1/leagues/{league:str}/projections/pick-em", status_code=200, body=Slate, errors=NOT_FITTED
)
async def post_pick_em(state: State, request: AnyRequest, league: LeagueName) -> PickEmSheet:
    """Rank a slate of games by confidence, against the spread where one is given."""
    return await pick_em_sheet(state, league, checked(parse_json(await read_body(request)), Slate))


ROUTES = [get_season, post_tournament, get_pick_em, post_pick_em]
