"""A group stage, if there is one, and then a knockout bracket."""

import datetime as dt
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from fairline.domain.errors import InvalidInputError
from fairline.domain.games import Game
from fairline.evaluation.projections.basis import Basis
from fairline.evaluation.projections.draw import read_draw
from fairline.evaluation.projections.futures import check_work
from fairline.evaluation.projections.qualifying import BYE, fill_bracket
from fairline.evaluation.projections.reports import TeamRun, TournamentProjection
from fairline.evaluation.projections.requests import Tournament
from fairline.evaluation.projections.round_robin import rounds_of
from fairline.evaluation.projections.rules import in_words, rules_of
from fairline.evaluation.projections.standings import Standings, final_scores, place_chances
from fairline.pricing.arrays import Integers
from fairline.pricing.distribution import ScoreDistribution
from fairline.pricing.sums import sudden_death_chance

ROUND_NAMES = {8: "Quarter-final", 4: "Semi-final", 2: "Final", 1: "Champion"}
FURTHEST_START = dt.timedelta(days=730)
KNOCKOUT_RULE = "A level knockout game goes to a decider, in which strength counts for less."


def project_tournament(basis: Basis, tournament: Tournament) -> TournamentProjection:
    event = _Event(basis, tournament)
    draw, futures, standings = event.draw, event.futures, event.standings
    event.play_groups()
    orders = {name: standings.order(teams, futures.random) for name, teams in draw.groups.items()}
    finishers = {
        name: np.array([draw.teams.index(team) for team in draw.groups[name]])[order]
        for name, order in orders.items()
    }
    fields = [fill_bracket(draw, finishers, standings, futures)]
    while len(fields[-1]) > 1:
        fields.append(event.play_round(fields[-1]))

    reached = [np.bincount(field[field != BYE], minlength=len(draw.teams)) for field in fields]
    in_groups = {
        team: (name, chances.tolist())
        for name, order in orders.items()
        for team, chances in zip(draw.groups[name], place_chances(order), strict=True)
    }
    runs = [
        TeamRun(
            team=team,
            group=in_groups[team][0] if team in in_groups else None,
            group_points=standings.mean_record(team).points if team in in_groups else None,
            group_places=in_groups[team][1] if team in in_groups else [],
            rounds=(counts / futures.count).tolist(),
        )
        for team, counts in zip(draw.teams, np.transpose(reached), strict=True)
    ]
    rules = in_words(event.rules, basis.sport) if draw.groups else []
    notes = [f"{len(event.standing)} stored results stand."] if event.standing else []
    notes += [
        f"{home} and {away} drew. Name the winner in shoot_outs; until then it is simulated."
        for home, away in event.undecided
    ]
    return TournamentProjection(
        league=basis.league,
        name=tournament.name,
        rounds=[ROUND_NAMES.get(len(field), f"Last {len(field)}") for field in fields],
        teams=sorted(runs, key=lambda run: run.rounds[::-1], reverse=True),
        method=basis.method(futures, [*rules, KNOCKOUT_RULE], notes),
    )


class _Event:
    """The tournament as it is played, round by round, in every future."""

    def __init__(self, basis: Basis, tournament: Tournament) -> None:
        self._basis, self._tournament = basis, tournament
        self.draw = draw = read_draw(tournament, basis.predictor.snapshot.names.team_directory)
        self._day = start = tournament.start or basis.as_of + dt.timedelta(1)
        if abs(start - basis.as_of) > FURTHEST_START:
            raise InvalidInputError(
                f"start: {start} is over two years from the last result, on {basis.as_of}."
            )
        self._season = max(basis.sport.season_of(start), basis.season)
        self._fixtures = sorted(
            fixture
            for teams in draw.groups.values()
            for fixture in rounds_of(teams, tournament.legs)
        )
        check_work(tournament.simulations, len(self._fixtures) + len(draw.slots), len(draw.teams))
        self.futures = basis.futures(
            draw.teams, self._season, tournament.simulations, tournament.seed
        )
        self.rules = rules_of(basis.sport)
        if tournament.tie_breaks is not None:
            self.rules = self.rules._replace(tie_breaks=tournament.tie_breaks)
        self.standings = Standings(draw.teams, self.rules, self.futures.count)

        self._results: defaultdict[frozenset[str], list[Game]] = defaultdict(list)
        for game in basis.results:
            if game.date >= start:
                self._results[frozenset((game.home_team, game.away_team))].append(game)
        self.standing: set[Game] = set()
        self.undecided: dict[tuple[str, str], None] = {}

    def play_groups(self) -> None:
        two_legs, first_day = self._tournament.legs == 2, self._day
        for number, (home, away) in self._fixtures:
            self._day = first_day + dt.timedelta(number * self._tournament.days_between_rounds)
            stored = self._results[frozenset((home, away))]
            if found := [g for g in stored if g.home_team == home or not two_legs]:
                stored.remove(found[0])
                self.standing.add(found[0])
                self.standings.add(found[0], final_scores(found[0], self._basis.sport))
            else:
                hosts = [home] if two_legs else self.draw.hosts
                game = self._game(home, away, hosts, playoff=False)
                self.standings.add(game, self._basis.play(game, self.futures))
        if self._fixtures:
            self._day += dt.timedelta(self._tournament.days_between_rounds)

    def play_round(self, field: Integers) -> Integers:
        """The winners. Each pairing is forecast once, for all the futures in which it happens."""
        teams, upper, lower = self.draw.teams, field[::2], field[1::2]
        hosts = [] if len(field) == 2 and self._tournament.neutral_final else self.draw.hosts
        winners = np.maximum(upper, lower)
        slots, futures = np.nonzero((upper != BYE) & (lower != BYE))
        pairings = (winners * len(teams) + np.minimum(upper, lower))[slots, futures]
        order = np.argsort(pairings, kind="stable")
        met, firsts = np.unique(pairings[order], return_index=True)
        for pairing, chosen in zip(met.tolist(), np.split(order, firsts)[1:], strict=True):
            one, other = divmod(pairing, len(teams))
            game = self._game(teams[one], teams[other], hosts, playoff=True)
            home, away = (one, other) if game.home_team == teams[one] else (other, one)
            home_wins = self._home_wins(game, futures[chosen])
            winners[slots[chosen], futures[chosen]] = np.where(home_wins, home, away)
        self._day += dt.timedelta(self._tournament.days_between_rounds)
        return winners

    def _home_wins(self, game: Game, among: Integers) -> NDArray[np.bool_]:
        home, away, predictor = game.home_team, game.away_team, self._basis.predictor
        outlook = predictor.outlook(game)
        decider = sudden_death_chance(outlook.gap / outlook.gap_sd)
        stored = next(iter(self._results[frozenset((home, away))]), None)
        if stored is None or stored.score is None:
            p_home, p_level, _ = ScoreDistribution(outlook, predictor.shape).margin.split(0)
            return self.futures.luck(game, among) > 1 - p_home - p_level * decider
        self.standing.add(stored)
        scored, conceded = stored.score if stored.home_team == home else stored.score[::-1]
        if scored != conceded:
            return np.array(scored > conceded)
        if {(home, away), (away, home)} & set(self.draw.shoot_outs):
            return np.array((home, away) in self.draw.shoot_outs)
        self.undecided[stored.home_team, stored.away_team] = None
        return self.futures.random.random(len(among)) < decider

    def _game(self, one: str, other: str, hosts: list[str], playoff: bool) -> Game:
        host = next((team for team in hosts if team in (one, other)), None)
        home, away = (other, one) if host == other else (one, other)
        return Game(
            date=max(self._day, self._basis.as_of),
            season=self._season,
            home_team=home,
            away_team=away,
            neutral=host is None,
            playoff=playoff,
        )
