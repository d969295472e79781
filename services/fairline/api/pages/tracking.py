"""Tracking: a possession replayed, plays like it, matchups, players and the court's value."""

import math
from itertools import groupby
from typing import Annotated, Literal

import numpy as np
from litestar import Response
from msgspec import Meta, to_builtins

from fairline.api.inputs import AnyRequest, Offset, Text
from fairline.api.pages.rendering import LeagueQuery, Visit, page_route
from fairline.domain.kinds import Kind
from fairline.store.database import reading
from fairline.store.jobs import latest_job
from fairline.store.tracking import tracked_leagues
from fairline.store.tracking_view import TrackingView
from fairline.tracking.outlines import Outline
from fairline.tracking.possessions import Ending
from fairline.tracking.replays import PossessionReplay
from fairline.tracking.reports import CAUTION
from fairline.tracking.similar import like_possession
from fairline.tracking.wording import ending_of, game_clock
from fairline.tracking.zones import ZONES, Zone

PER_PAGE = 40
SIMILAR_SHOWN = 9
VALUE_STEP = 0.25
USUAL_VALUES = (0.75, 1.25)


class TrackingQuery(LeagueQuery, frozen=True, kw_only=True):
    view: Literal["replay", "similar", "matchups", "defenders", "attackers", "court"] = "replay"
    game: Text | None = None
    possession: Annotated[int, Meta(ge=1)] | None = None
    team: Text | None = None
    zone: Zone | None = None
    offset: Offset = 0


@page_route("/tracking")
def tracking_page(request: AnyRequest) -> Response[str]:
    visit = Visit(request, TrackingQuery)
    with reading(visit.state.database) as connection:
        leagues = tracked_leagues(connection)
        if not leagues:
            return visit.show("tracking/empty.html")
        league = visit.named.name if visit.named and visit.named.name in leagues else leagues[0]
        job = latest_job(connection, league, Kind.TRACKING)
    view: TrackingView = visit.state.tracking_shelf.view(league)
    outline = view.library.outline(visit.query.game or view.library.games[0].game)
    return visit.show(
        f"tracking/{visit.query.view}.html",
        league=league,
        leagues=leagues,
        job=job,
        fit=view.fit() if view.is_fitted else None,
        games=view.library.games,
        outline=outline,
        ending_of=ending_of,
        game_clock=game_clock,
        per_page=PER_PAGE,
        **_contents(visit, view, outline),
    )


def _contents(
    visit: Visit[TrackingQuery], view: TrackingView, outline: Outline
) -> dict[str, object]:
    query, game = visit.query, outline.summary.game
    if query.view in ("replay", "similar"):
        if not outline.possessions:
            return {"shown": None}
        shown = view.library.possession(game, query.possession or _worth_watching(outline))
        if query.view == "similar":
            with visit.state.tracking_shelf.turn_to_search():
                found = like_possession(view.library, game, shown.number, SIMILAR_SHOWN)
            return {"shown": shown, "found": found}
        replay = view.replay(game, shown.number)
        values = [frame.value for frame in replay.frames if frame.value is not None]
        return {
            "shown": shown,
            "replay": to_builtins(replay),
            "values": values,
            "curves": _curves(replay),
            "ticks": _ticks(values),
        }
    if not view.is_fitted:
        return {}
    if query.view == "matchups":
        return {"rows": view.box_score(game)}
    if query.view == "court":
        maps = [view.court_map(None), *([view.court_map(query.team)] if query.team else [])]
        grids = np.array([each.values for each in maps])
        scale = {"low": grids.min(), "high": grids.max(), "apart": np.ptp(grids, axis=0).max()}
        return {"teams": view.teams(), "maps": maps, **scale}
    rows = (view.defenders if query.view == "defenders" else view.attackers)(query.team)
    return {"teams": view.teams(), "rows": rows, "zones": ZONES, "caution": CAUTION}


def _curves(replay: PossessionReplay) -> list[list[tuple[int, float | None]]]:
    """The frames' places and values, with a break from each missed shot to its rebound."""
    points = enumerate(frame.value for frame in replay.frames)
    return [list(run) for valued, run in groupby(points, lambda p: p[1] is not None) if valued]


def _ticks(values: list[float]) -> list[float]:
    """From the top down."""
    shown = [*values, *USUAL_VALUES]
    step = VALUE_STEP * math.ceil(max(shown) - min(shown))
    return [step * n for n in range(math.ceil(max(shown) / step), int(min(shown) // step) - 1, -1)]


def _worth_watching(outline: Outline) -> int:
    baskets = (p.number for p in outline.possessions if p.ending is Ending.MADE and p.passes > 1)
    return next(baskets, 1)


ROUTES = [tracking_page]
