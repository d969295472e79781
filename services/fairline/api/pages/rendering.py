"""What every page shares: its templates, its leagues, and its way of showing an error."""

import datetime as dt
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from litestar import MediaType, Response, get
from msgspec.structs import asdict

from fairline.api.inputs import AnyRequest, Query, Text, read_query
from fairline.api.pages.wording import FILTERS
from fairline.api.problems import problem_response
from fairline.api.served import Served
from fairline.domain.sports import League
from fairline.store.database import reading
from fairline.store.leagues import get_league, list_leagues

TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent.with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def url(path: str, **fields: object) -> str:
    given = {k: str(v).lower() if isinstance(v, bool) else v for k, v in fields.items()}
    query = urlencode({name: value for name, value in given.items() if value is not None})
    return f"{path}?{query}" if query else path


TEMPLATES.filters.update({each.__name__: each for each in FILTERS})
TEMPLATES.globals.update(url=url, zip=zip)


def page(template: str, **values: object) -> Response[str]:
    html = TEMPLATES.get_template(template).render(values)
    return Response(html, media_type=MediaType.HTML)


def _problem_page(request: AnyRequest, error: Exception) -> Response[str]:
    answer = problem_response(request, error)
    shown = page("problem.html", problem=answer.content)
    shown.status_code = answer.status_code
    shown.headers.update(answer.headers)
    return shown


page_route = partial(
    get, include_in_schema=False, sync_to_thread=True, exception_handlers={Exception: _problem_page}
)


class LeagueQuery(Query, frozen=True, kw_only=True):
    league: Text | None = None


Q = TypeVar("Q", bound=Query)


class Visit(Generic[Q]):
    """One request for a page, whose query may name a league."""

    def __init__(self, request: AnyRequest, kind: type[Q]) -> None:
        self.state = request.app.state
        self.query = read_query(request.scope["query_string"], kind)
        self.now = dt.datetime.now(dt.UTC)
        self._path = request.url.path
        self._fields = asdict(self.query)
        self.models: dict[str, Served] = dict(self.state.shelf.leagues)
        with reading(self.state.database) as connection:
            self.leagues = {s.league.name: s.league for s in list_leagues(connection)}
            named = self._fields.get("league")
            self.named = get_league(connection, named).league if named else None

    @property
    def league(self) -> League | None:
        """For pages about one league: the one named, or else the one fitted to the latest games."""
        as_of = {name: served.entry.as_of for name, served in self.models.items()}
        latest = max(self.leagues, key=lambda name: as_of.get(name, dt.date.min), default=None)
        return self.named or (self.leagues[latest] if latest else None)

    @property
    def served(self) -> Served | None:
        return self.models.get(league.name) if (league := self.league) else None

    def link(self, path: str | None = None, **changes: object) -> str:
        """This page's address, with some of its query changed."""
        return url(path or self._path, **self._fields | changes)

    def show(self, template: str, **values: object) -> Response[str]:
        return page(
            template,
            visit=self,
            path=self._path,
            chosen=self.named and self.named.name,
            simulated=self.state.settings.simulated,
            now=self.now,
            **values,
        )
