"""The filter against the slow, obvious solution: one normal distribution over every game."""

import numpy as np
import pytest
from msgspec.structs import replace
from scipy import stats

from fairline.domain.sports import Feature
from fairline.ratings.transformed.hyperparameters import layers_of, unit_of, usual_priors
from fairline.ratings.transformed.study import Study
from tests.simulated import league_of

FEATURES = frozenset({Feature.TEAM_HOME, Feature.FORM, Feature.MOVING_LEAGUE})


@pytest.fixture(scope="module")
def history():
    history = league_of(teams=6, rounds=7).history
    return replace(history, games=[replace(g, neutral=g.id % 7 == 0) for g in history.games])


def dense_model(history, axis, layers):
    """Write every state as a sum of independent shocks, and so every game's reading."""
    teams = sorted({game.home_team for game in history.games})
    shocks = iter(np.eye(800))

    def fresh(count):
        return np.array([next(shocks) for _ in range(count)])

    sizes = {"league": 1, "strength": len(teams), "form": len(teams), "team_home": len(teams)}
    states = {name: layers[name].spread * fresh(size) for name, size in sizes.items()}
    rows, last = [], history.games[0]
    for game in history.games:
        days = (game.date - last.date).days
        for name, size in sizes.items():
            layer, state = layers[name], states[name]
            if game.season > last.season:
                anchor = state.mean(axis=0) if name == "strength" else 0
                kept = anchor + layer.carry * (state - anchor)
                states[name] = kept + layer.season_drift * fresh(size)
            elif days and layer.pull:
                share = np.exp(-layer.pull * days)
                states[name] = share * state + layer.spread * np.sqrt(1 - share**2) * fresh(size)
            elif days:
                states[name] = state + layer.drift * np.sqrt(days) * fresh(size)
        home, away, last = teams.index(game.home_team), teams.index(game.away_team), game
        team = states["strength"] + states["form"]
        if axis == "pace":
            rows.append(states["league"][0] + team[home] + team[away])
        else:
            advantage = states["league"][0] + states["team_home"][home]
            rows.append(team[home] - team[away] + (not game.neutral) * advantage)
    means = [layers["league"].start * (axis == "pace" or not g.neutral) for g in history.games]
    return np.array(means), np.array(rows), states["strength"]


@pytest.mark.parametrize(("axis", "sign"), [("gap", -1), ("pace", 1)])
def test_the_filter_agrees_with_a_dense_solution(history, axis, sign):
    sport = history.league.sport
    values = {name: prior.centre for name, prior in usual_priors(axis, sport, FEATURES).items()}
    means, rows, strengths = dense_model(history, axis, layers_of(axis, sport, FEATURES, values))
    home, away = np.sqrt(np.array([game.score for game in history.games]) + sport.offset).T
    covariance = rows @ rows.T + (unit_of(sport) * values["noise"]) ** 2 * np.eye(len(rows))
    gain = strengths @ rows.T @ np.linalg.inv(covariance)

    series = Study(history, FEATURES).series(FEATURES, {})[axis]
    belief = series.start(values).advance().belief
    states = [belief.layout.index["strength", team] for team in sorted(belief.layout.roster.teams)]

    dense_likelihood = stats.multivariate_normal(means, covariance).logpdf(home + sign * away)
    assert series.errors(values).log_likelihood() == pytest.approx(dense_likelihood, abs=1e-8)
    assert belief.mean[states] == pytest.approx(gain @ (home + sign * away - means), abs=1e-10)
    assert belief.covariance[np.ix_(states, states)] == pytest.approx(
        strengths @ strengths.T - gain @ rows @ strengths.T, abs=1e-10
    )


def test_a_pass_in_pieces_ends_where_a_whole_one_does(history):
    sport = history.league.sport
    values = {name: prior.centre for name, prior in usual_priors("gap", sport, FEATURES).items()}
    series = Study(history, FEATURES).series(FEATURES, {})["gap"]
    whole, pieces = series.start(values).advance(), series.start(values)
    for end in (1, 2, 11, 21, 22, 50, None):
        pieces.advance(end)
    assert pieces.expected == pytest.approx(whole.expected, abs=1e-12)
    assert pieces.belief.covariance == pytest.approx(whole.belief.covariance, abs=1e-12)


def test_reading_ahead_expects_what_the_filter_will(history):
    sport = history.league.sport
    values = {name: prior.centre for name, prior in usual_priors("gap", sport, FEATURES).items()}
    series = Study(history, FEATURES).series(FEATURES, {})["gap"]
    run, game = series.start(values).advance(9), history.games[9]
    sides = ((game.home_team, 1), (game.away_team, -1))
    terms = [((layer, team), sign) for layer in ("strength", "form") for team, sign in sides]
    terms += [(("league", ""), 1), (("team_home", game.home_team), 1)]

    mean, variance = run.belief.read(terms, game.date.toordinal())
    run.advance()
    assert (mean, variance) == pytest.approx((run.expected[9], run.variances[9]))
