"""The player models' snapshots, and when each is due. A league serves its newest of each kind."""

import datetime as dt
from collections.abc import Callable
from typing import TypeVar

from msgspec import Struct, convert
from sqlalchemy import Connection, delete, func, insert, select, update

from fairline.domain.errors import NotFittedError, NotFoundError, SnapshotError
from fairline.domain.kinds import Kind
from fairline.store.leagues import get_league
from fairline.store.portable import insert_ignoring_conflicts
from fairline.store.schema.leagues import leagues
from fairline.store.schema.players import player_revisions, player_snapshots

KEPT_PER_KIND = 3

T = TypeVar("T")


class PlayerSnapshotEntry(Struct, frozen=True, kw_only=True):
    id: int
    kind: Kind
    created_at: dt.datetime
    options: str
    """As JSON."""
    revision: int
    """No refit is due until the revision of the kind's data passes this one."""


def advance_player_revision(connection: Connection, league: str, kind: Kind) -> None:
    """Call it in the transaction that changes the kind's data. A refit is then due."""
    key = {"league_id": get_league(connection, league).id, "kind": kind.value}
    connection.execute(
        insert_ignoring_conflicts(connection, player_revisions), key | {"revision": 0}
    )
    advance = update(player_revisions).values(revision=player_revisions.c.revision + 1)
    connection.execute(advance.filter_by(**key))


def player_revisions_of(connection: Connection, league: str) -> dict[Kind, int]:
    """For each kind of which the league holds data."""
    query = select(player_revisions).filter_by(league_id=get_league(connection, league).id)
    return {Kind(row.kind): row.revision for row in connection.execute(query.order_by("kind"))}


def player_revision(connection: Connection, league: str, kind: Kind) -> int:
    if revision := player_revisions_of(connection, league).get(kind):
        return revision
    raise NotFoundError(
        f"{league} has no {kind} data. Add some with `fairline {_command(kind)} import`."
    )


def newest_player_snapshots(connection: Connection, kind: Kind) -> dict[str, int]:
    """Their ids, by league."""
    query = select(leagues.c.name, func.max(player_snapshots.c.id))
    query = query.join_from(player_snapshots, leagues).where(player_snapshots.c.kind == kind.value)
    return {row.name: row[1] for row in connection.execute(query.group_by(leagues.c.name))}


def list_player_snapshots(
    connection: Connection, league: str, kind: Kind
) -> list[PlayerSnapshotEntry]:
    """The newest first."""
    query = select(*player_snapshots.c[PlayerSnapshotEntry.__struct_fields__])
    query = query.filter_by(league_id=get_league(connection, league).id, kind=kind.value)
    rows = connection.execute(query.order_by(player_snapshots.c.id.desc()))
    return [convert(row, PlayerSnapshotEntry, from_attributes=True) for row in rows]


def load_player_snapshot(
    connection: Connection, league: str, kind: Kind, decode: Callable[[bytes], T]
) -> tuple[PlayerSnapshotEntry, T]:
    """The newest that is not damaged."""
    problem = None
    for entry in list_player_snapshots(connection, league, kind):
        content = select(player_snapshots.c.content).filter_by(id=entry.id)
        try:
            return entry, decode(bytes(connection.execute(content).scalar_one()))
        except SnapshotError as error:
            problem = problem or error
    player_revision(connection, league, kind)
    named = f"--league {league}" if kind is Kind.TRACKING else league
    raise problem or NotFittedError(
        f"{league} has no {kind} fit yet. Run `fairline {_command(kind)} fit {named}`."
    )


def add_player_snapshot(
    connection: Connection,
    league: str,
    kind: Kind,
    *,
    revision: int,
    options: str,
    content: bytes,
    now: dt.datetime,
) -> PlayerSnapshotEntry:
    """`revision` is as it was read for the fit, not as it is now."""
    key = {"league_id": get_league(connection, league, lock=True).id, "kind": kind.value}
    values = {"created_at": now, "options": options, "revision": revision, "content": content}
    connection.execute(insert(player_snapshots), key | values)
    entries = list_player_snapshots(connection, league, kind)
    old = [entry.id for entry in entries[KEPT_PER_KIND:]]
    connection.execute(delete(player_snapshots).where(player_snapshots.c.id.in_(old)))
    return entries[0]


def _command(kind: Kind) -> str:
    return "tracking" if kind is Kind.TRACKING else "players"
