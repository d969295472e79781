"""A fit's tables, with the players and teams named."""

import datetime as dt
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct
from msgspec.structs import asdict

from fairline.domain.errors import NotFoundError
from fairline.tracking.games import Names, TrackedGame
from fairline.tracking.tables import Attacker, CourtMap, Defender, Matchup, MatchupWeights

if TYPE_CHECKING:
    from fairline.tracking.fitted import Fitted

CAUTION = (
    "A few hundred possessions say little about one player. "
    "Read the 90% intervals, not the order: most overlap."
)


class TrackingFit(Struct, frozen=True, kw_only=True):
    snapshot_id: int
    created_at: dt.datetime
    games: int
    possessions: int
    frames: int
    matchup_weights: MatchupWeights


class NamedDefender(Defender, frozen=True):
    name: str
    team_name: str


class NamedAttacker(Attacker, frozen=True):
    name: str
    team_name: str


class NamedMatchup(Matchup, frozen=True):
    defender_name: str
    attacker_name: str
    team_name: str


class NamedCourtMap(CourtMap, frozen=True):
    team_name: str | None
    x: list[float]
    y: list[float]


OfTeam = TypeVar("OfTeam", Defender, Attacker, CourtMap)


def summary_of(fitted: "Fitted", snapshot_id: int, created_at: dt.datetime) -> TrackingFit:
    return TrackingFit(
        snapshot_id=snapshot_id,
        created_at=created_at,
        games=fitted.games,
        possessions=fitted.possessions,
        frames=fitted.frames,
        matchup_weights=fitted.matchup_weights,
    )


def defenders(fitted: "Fitted", names: Names, team: str | None) -> list[NamedDefender]:
    return [
        NamedDefender(
            **asdict(each), name=names.player(each.player), team_name=names.team(each.team)
        )
        for each in _of_team(fitted.defenders, names, team)
    ]


def attackers(fitted: "Fitted", names: Names, team: str | None) -> list[NamedAttacker]:
    return [
        NamedAttacker(
            **asdict(each), name=names.player(each.player), team_name=names.team(each.team)
        )
        for each in _of_team(fitted.attackers, names, team)
    ]


def box_score(fitted: "Fitted", names: Names, game: TrackedGame) -> list[NamedMatchup]:
    """The longest first."""
    return [
        NamedMatchup(
            **asdict(each),
            defender_name=names.player(each.defender),
            attacker_name=names.player(each.attacker),
            team_name=names.team(each.team),
        )
        for each in sorted(fitted.box_score(game.spells()), key=lambda each: -each.seconds)
    ]


def court_map(fitted: "Fitted", names: Names, team: str | None) -> NamedCourtMap:
    """The team's, or else the league's."""
    court = fitted.court
    chosen = _of_team(court.teams, names, team)[0] if team else court.league
    name = None if chosen.team is None else names.team(chosen.team)
    return NamedCourtMap(**asdict(chosen), team_name=name, x=court.x, y=court.y)


def team_names(fitted: "Fitted", names: Names) -> list[str]:
    return sorted(names.team(each.team) for each in fitted.court.teams if each.team is not None)


def _of_team(rows: list[OfTeam], names: Names, team: str | None) -> list[OfTeam]:
    """By its name, in any case, or by its id."""
    if not team:
        return rows
    known = {each.team: names.team(each.team) for each in rows if each.team is not None}
    for key, name in known.items():
        if team.casefold() in (name.casefold(), str(key)):
            return [each for each in rows if each.team == key]
    raise NotFoundError(
        f"The fit has no team {team!r}. It has {', '.join(sorted(known.values()))}."
    )
