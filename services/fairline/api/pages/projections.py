"""Projections: the rest of the season, a knockout bracket, and a pick'em sheet."""

import asyncio
from contextlib import suppress
from typing import Annotated, Literal

from litestar import Response
from msgspec import Meta

from fairline.api.inputs import AnyRequest, Text
from fairline.api.pages.rendering import LeagueQuery, Visit, page_route
from fairline.api.projections import pick_em_sheet, season_projection, tournament_projection
from fairline.api.served import Served
from fairline.domain.errors import InvalidInputError
from fairline.evaluation.projections.requests import Days, SeasonRequest, Tournament
from fairline.validation import checked

PATIENCE_SECONDS = 0.06
"""A longer simulation carries on, and the page comes back for it."""
USUAL_BRACKET = 8
MOST_PLACES_DRAWN = 40


class ProjectionsQuery(LeagueQuery, frozen=True, kw_only=True):
    view: Literal["season", "bracket", "pick-em"] = "season"
    competition: Text | None = None
    round_robin: bool | None = None
    bracket: Annotated[str, Meta(pattern=r"^[^\x00]*$")] | None = None
    """A team a line. Neighbours meet."""


@page_route("/projections", sync_to_thread=None)
async def projections_page(request: AnyRequest) -> Response[str]:
    visit = await asyncio.to_thread(Visit, request, ProjectionsQuery)
    if (served := visit.served) is None:
        return visit.show("projections.html")
    lines = (visit.query.bracket or "").splitlines()
    bracket = [name for line in lines if (name := line.strip())] or _seeded(served)
    answer = problem = None
    try:
        with suppress(TimeoutError):
            answer = await asyncio.wait_for(_answer(visit, served, bracket), PATIENCE_SECONDS)
    except InvalidInputError as error:
        problem = str(error)
    return await asyncio.to_thread(
        visit.show,
        "projections.html",
        bracket=bracket,
        answer=answer,
        problem=problem,
        most_places=MOST_PLACES_DRAWN,
    )


async def _answer(visit: Visit[ProjectionsQuery], served: Served, bracket: list[str]) -> object:
    query, league = visit.query, served.predictor.snapshot.league.name
    if query.view == "pick-em":
        return await pick_em_sheet(visit.state, league, Days())
    if query.view == "bracket":
        asked = checked({"bracket": bracket}, Tournament)
        return await tournament_projection(visit.state, league, asked)
    season = SeasonRequest(competition=query.competition, round_robin=bool(query.round_robin))
    return await season_projection(visit.state, league, season)


def _seeded(served: Served) -> list[str]:
    """The best teams, placed so that the better they are, the later they meet."""
    seeds = [0]
    while 2 * len(seeds) <= min(USUAL_BRACKET, len(served.ratings)):
        seeds = [seed for high in seeds for seed in (high, 2 * len(seeds) - 1 - high)]
    return [served.ratings[seed].team for seed in seeds]


ROUTES = [projections_page]
