"""The two linear models: which states a game reads, and with what weights.

    gap  = league + team_home[home] + (home's team and starter) − (away's) + effects
    pace = league + (home's team and starter) + (away's) + effects

A team is its strength, plus its slower pedigree and its faster form. At a neutral site the gap
has no home terms.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import compress

from msgspec import Struct

from fairline.domain.games import Game
from fairline.domain.sports import Feature, Sport
from fairline.ratings.filtering.course import Plan
from fairline.ratings.filtering.layout import STRANGERS, Roster, Scope, Terms
from fairline.ratings.schedule import Matchup, Strain
from fairline.ratings.transformed.hyperparameters import Axis, Features, anchored_layer, unit_of
from fairline.ratings.transformed.starters import Lineup, StarterChances

OCCASIONS = ("playoff", "friendly", "roof", "empty_stands")
STRAIN_FEATURES = {
    "tired": Feature.REST,
    "busy": Feature.REST,
    "rested": Feature.REST,
    "travel": Feature.TRAVEL,
    "climb": Feature.ALTITUDE,
}


class Structure(Struct, frozen=True, dict=True):
    axis: Axis
    sport: Sport
    features: Features

    @cached_property
    def unit(self) -> float:
        return unit_of(self.sport)

    @cached_property
    def team_layers(self) -> list[str]:
        optional = {"pedigree": Feature.PEDIGREE, "form": Feature.FORM}
        return ["strength", *(name for name, needs in optional.items() if needs in self.features)]

    @cached_property
    def strains(self) -> list[tuple[int, str]]:
        names = enumerate(Strain._fields)
        return [(field, name) for field, name in names if STRAIN_FEATURES[name] in self.features]

    @cached_property
    def plan(self) -> Plan:
        on_pace, has = self.axis == "pace", self.features.__contains__
        optional: dict[str, tuple[Scope, bool]] = {
            "team_home": ("team", has(Feature.TEAM_HOME) and not on_pace),
            "starter": ("starter", has(Feature.STARTERS)),
            "empty_stands": ("league", has(Feature.MOVING_LEAGUE) and not on_pace),
            "playoff": ("league", has(Feature.PLAYOFFS)),
            "friendly": ("league", bool(self.sport.friendlies)),
            "roof": ("league", has(Feature.ROOF) and on_pace),
        }
        scopes: dict[str, Scope] = {"league": "league"}
        scopes |= {name: "league" for _, name in self.strains}
        scopes |= dict.fromkeys(self.team_layers, "team")
        scopes |= {name: scope for name, (scope, wanted) in optional.items() if wanted}
        return Plan(scopes, anchored_layer(self.features), self.sport.team_memory)

    def terms(self, matchup: Matchup, starters: Sequence[StarterChances], roster: Roster) -> Terms:
        game, home_strain, away_strain = matchup.game, matchup.home, matchup.away
        away_sign = 1.0 if self.axis == "pace" else -1.0
        home = game.home_team if game.home_team in roster.teams else STRANGERS[0]
        away = game.away_team if game.away_team in roster.teams else STRANGERS[1]

        terms: Terms = []
        for layer in self.team_layers:
            terms += ((layer, home), 1.0), ((layer, away), away_sign)
        if starters:
            terms += starter_terms(starters[0], roster, STRANGERS[0], 1.0)
            terms += starter_terms(starters[1], roster, STRANGERS[1], away_sign)
        for field, name in self.strains:
            if weight := home_strain[field] + away_sign * away_strain[field]:
                terms.append(((name, ""), weight))
        if self.axis == "pace" or not game.neutral:
            terms.append((("league", ""), 1.0))
            if "team_home" in self.plan.scopes:
                terms.append((("team_home", home), 1.0))
            self._add_occasions(terms, matchup)
        return terms

    def _add_occasions(self, terms: Terms, matchup: Matchup) -> None:
        game, closed = matchup.game, False
        for first, last in self.sport.empty_stands:
            closed |= first <= game.date <= last
        holding = game.playoff, self.is_friendly(game), matchup.roofed, closed
        if True in holding:
            occasions = compress(OCCASIONS, holding)
            terms += [((name, ""), 1.0) for name in occasions if name in self.plan.scopes]

    def is_friendly(self, game: Game) -> bool:
        return game.competition is not None and game.competition.casefold() in self._friendlies

    @cached_property
    def _friendlies(self) -> frozenset[str]:
        return frozenset(name.casefold() for name in self.sport.friendlies)

    def starters(
        self, game: Game, lineups: Mapping[str, Lineup], habits: Mapping[str, float]
    ) -> list[StarterChances]:
        """For each side, the one who is named, or else each who might start."""
        if Feature.STARTERS not in self.features or not lineups:
            return []
        sides = (game.home_team, game.home_starter), (game.away_team, game.away_starter)
        return [
            lineups[team].chances(game.season, game.playoff, habits)
            if team in lineups and not named
            else [(named, 1.0)]
            for team, named in sides
        ]


def starter_terms(chances: StarterChances, roster: Roster, stranger: str, sign: float) -> Terms:
    return [
        (("starter", name if name and name in roster.starters else stranger), sign * chance)
        for name, chance in chances
    ]
