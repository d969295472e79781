"""Routes that read a model."""

import asyncio
from http import HTTPStatus

from litestar import MediaType, Response, get, post
from litestar.datastructures import State

from fairline.api.inputs import (
    AnyRequest,
    Id,
    LeagueName,
    Page,
    parse_json,
    read_body,
    read_query,
)
from fairline.domain.errors import InvalidInputError
from fairline.pricing.outlook import Shape
from fairline.ratings.batches import priced_parts
from fairline.ratings.forecast import Forecast, ForecastRequest, TeamRating
from fairline.ratings.snapshot import decode
from fairline.store.database import reading
from fairline.store.snapshots import SnapshotEntry, get_snapshot, list_snapshots, snapshot_content
from fairline.validation import checked

FORECASTS_PER_TURN = 100
NOT_FITTED = [HTTPStatus.CONFLICT]


@get("/v1/leagues/{league:str}/forecast", query=ForecastRequest, errors=NOT_FITTED)
async def get_forecast(state: State, request: AnyRequest, league: LeagueName) -> Response[Forecast]:
    """Forecast a game between any two teams, scheduled or not."""
    served = await state.shelf.get(league)
    return Response(served.answer(request.scope["query_string"]), media_type=MediaType.JSON)


@post(
    "/v1/leagues/{league:str}/forecasts",
    status_code=200,
    body=list[ForecastRequest],
    errors=NOT_FITTED,
)
async def post_forecasts(state: State, request: AnyRequest, league: LeagueName) -> list[Forecast]:
    """Forecast many games, all from one snapshot. An error names its item, counting from 0."""
    served = await state.shelf.get(league)
    asked = checked(parse_json(await read_body(request)), list[ForecastRequest])
    today, forecasts = served.today(), list[Forecast]()
    for part in priced_parts(served.predictor, asked, today, FORECASTS_PER_TURN):
        try:
            forecasts.extend(served.predictor.forecast(one, today) for one in part)
        except InvalidInputError as error:
            error.args = (f"item {len(forecasts)}: {error}",)
            raise
        # Other requests get their turn.
        await asyncio.sleep(0)
    return forecasts


@get("/v1/leagues/{league:str}/ratings", errors=NOT_FITTED)
async def get_ratings(state: State, league: LeagueName) -> list[TeamRating]:
    """The teams, best first."""
    ratings: list[TeamRating] = (await state.shelf.get(league)).ratings
    return ratings


@get("/v1/leagues/{league:str}/snapshots", query=Page, sync_to_thread=True)
def get_snapshots(state: State, request: AnyRequest, league: LeagueName) -> list[SnapshotEntry]:
    """The league's snapshots, newest first."""
    page = read_query(request.scope["query_string"], Page)
    with reading(state.database) as connection:
        return list_snapshots(connection, league, page.limit, page.offset)


@get("/v1/leagues/{league:str}/snapshots/{snapshot_id:int}/shape", sync_to_thread=True)
def get_shape(state: State, league: LeagueName, snapshot_id: Id) -> Shape:
    """With a forecast's distribution, this prices any line."""
    served = state.shelf.leagues.get(league)
    if served and served.entry.id == snapshot_id:
        shape: Shape = served.predictor.shape
        return shape
    with reading(state.database) as connection:
        content = snapshot_content(connection, get_snapshot(connection, league, snapshot_id))
    return decode(content).tuning.shape


ROUTES = [get_forecast, post_forecasts, get_ratings, get_snapshots, get_shape]
