"""Routes for load balancers and Prometheus."""

from typing import Literal

from litestar import get, head
from litestar.datastructures import State
from msgspec import Struct


class Health(Struct, frozen=True):
    status: Literal["ok"]


@get("/health")
async def get_health() -> Health:
    """The process is alive."""
    return Health("ok")


@head("/health", include_in_schema=False)
async def head_health() -> None:
    """Many uptime monitors ask this way."""


@get("/ready", sync_to_thread=True)
def get_ready(state: State) -> Health:
    """The database answers, and the current snapshots are loaded. Redis is not needed."""
    state.shelf.refresh()
    return Health("ok")


@get("/metrics", media_type="text/plain; version=0.0.4", include_in_schema=False)
async def get_metrics(state: State) -> str:
    text: str = await state.registry.scrape()
    return text


ROUTES = [get_health, head_health, get_ready, get_metrics]
