import datetime as dt
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import astuple, replace

from fairline.domain.errors import InvalidInputError, UnknownTeamError
from fairline.domain.games import Game
from fairline.domain.sports import Feature
from fairline.ratings.batches import priced_parts
from fairline.ratings.forecast import ForecastRequest
from fairline.ratings.predictor import REMEMBERED_GAMES, Predictor
from tests.simulated import TODAY, league_of, predictor_of, with_every_input

TEAMS = [f"Team {n:02}" for n in range(10)]
PAIRS = st.permutations(TEAMS).map(lambda teams: teams[:2])
NEXT_GAME, FINAL = dt.date(2003, 9, 7), dt.date(2003, 9, 14)


@pytest.fixture(scope="module")
def predictor():
    history = with_every_input(league_of())
    upcoming = [
        Game(id=901, date=NEXT_GAME, season=2003, home_team="Team 01", away_team="Team 02"),
        Game(
            id=902,
            date=FINAL,
            season=2003,
            home_team="Team 03",
            away_team="Team 04",
            neutral=True,
            playoff=True,
        ),
        Game(id=903, date=FINAL, season=2003, home_team="Expansion", away_team="Team 05"),
    ]
    aliases = {"Team 01": ["Ones", "Twins"], "Team 02": ["Twins"]}
    history = replace(history, games=history.games + upcoming, aliases=aliases)
    return predictor_of(history, added=tuple(Feature))


@given(PAIRS, st.integers(-60, 60))
def test_swapping_teams_at_a_neutral_site_mirrors_the_forecast(predictor, pair, quarters):
    one = predictor.forecast(ForecastRequest(*pair, True, FINAL, spread=quarters / 4), TODAY)
    other = predictor.forecast(ForecastRequest(*pair[::-1], True, FINAL, -quarters / 4), TODAY)
    assert (one.home_score, one.p_home, one.p_draw, one.spread.p_home, one.total) == pytest.approx(
        (other.away_score, other.p_away, other.p_draw, other.spread.p_away, other.total), abs=1e-7
    )


@given(PAIRS, st.booleans())
def test_an_explanation_adds_up_to_the_margin(predictor, pair, neutral):
    forecast = predictor.forecast(ForecastRequest(*pair, neutral, NEXT_GAME, explain=True), TODAY)
    assert sum(astuple(forecast.explanation)) == pytest.approx(forecast.margin)
    assert (forecast.explanation.home == 0) == neutral


def test_only_the_latest_games_are_remembered(predictor):
    fresh = Predictor(predictor.snapshot, 1)
    days = (FINAL + dt.timedelta(n) for n in range(REMEMBERED_GAMES + 5))
    asked = [ForecastRequest("Team 01", "Team 02", date=day) for day in days]
    for request in asked:
        fresh.forecast(request, TODAY)
    assert fresh.recent_requests() == asked[5:]


def test_a_negative_spread_is_the_home_side_giving_points(predictor):
    def cover(spread):
        return predictor.forecast(ForecastRequest("Team 01", "Team 02", spread=spread), TODAY)

    assert cover(-7.5).spread.p_home < cover(0).spread.p_home < cover(7.5).spread.p_home
    assert cover(0).spread.p_home == cover(0).p_home
    assert cover(cover(0).fair_lines.spread).spread.p_home == pytest.approx(0.5, abs=0.04)


def test_the_date_defaults_to_the_next_scheduled_game_or_else_today(predictor):
    today = dt.date(2003, 9, 1)
    assert predictor.forecast(ForecastRequest("Ones", "team 02"), today).date == NEXT_GAME
    assert predictor.forecast(ForecastRequest("Team 02", "Team 01"), today).date == today


def test_a_scheduled_final_is_neutral_and_cannot_tie_either_way_round(predictor):
    final = predictor.forecast(ForecastRequest("Team 04", "Team 03"), TODAY)
    assert (final.date, final.neutral, final.p_draw, final.home_team) == (FINAL, True, 0, "Team 04")
    assert not predictor.forecast(ForecastRequest("Team 03", "Team 04", False), TODAY).neutral


def test_a_team_that_has_never_played_is_forecast_as_a_newcomer(predictor):
    def against_five(team):
        return predictor.forecast(ForecastRequest(team, "Team 05", date=FINAL), TODAY)

    others = [against_five(team) for team in TEAMS if team != "Team 05"]
    newcomer = against_five("Expansion")
    assert newcomer.margin < sum(other.margin for other in others) / len(others)
    assert newcomer.distribution.gap_sd > max(other.distribution.gap_sd for other in others)


def test_later_seasons_are_less_certain_and_nearer_the_mean():
    predictor = predictor_of(league_of().history)
    best, *_, worst = (row.team for row in predictor.ratings())
    soon, later, far = (
        predictor.forecast(ForecastRequest(best, worst, True, day), TODAY)
        for day in (NEXT_GAME, dt.date(2004, 9, 1), dt.date(9999, 1, 1))
    )
    assert soon.margin > later.margin > far.margin > 0
    assert soon.distribution.gap_sd < later.distribution.gap_sd


def test_ratings_are_centred_and_foretell_a_neutral_margin():
    predictor = predictor_of(league_of().history, removed=(Feature.BEND,))
    best, *_, worst = rows = predictor.ratings()
    forecast = predictor.forecast(ForecastRequest(best.team, worst.team, True), TODAY)
    assert sum(row.rating for row in rows) == pytest.approx(0, abs=1e-9)
    assert best.offence + best.defence == pytest.approx(best.rating)
    assert forecast.margin == pytest.approx(best.rating - worst.rating, rel=0.05)


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (ForecastRequest("Team 01", "Ones"), "cannot play itself"),
        (ForecastRequest("Team 01", "Team 02", date=dt.date(2002, 1, 1)), "date: 2002-01-01"),
        (ForecastRequest("Team 03", "Twins"), "away: 'Twins' could be .* Team 01 or Team 02"),
        (ForecastRequest("Onse", "Team 03"), "home: 'Onse' is not .* Did you mean Team 01"),
    ],
)
def test_a_request_that_cannot_be_answered_says_why(predictor, request_, message):
    with pytest.raises(InvalidInputError, match=message):
        predictor.forecast(request_, TODAY)


def test_a_misspelt_starter_is_not_taken_for_a_newcomer(predictor):
    with pytest.raises(UnknownTeamError, match=r"home_starter: .* Team 01 starter 1"):
        predictor.forecast(
            ForecastRequest("Team 01", "Team 02", home_starter="Team 01 startr 1"), TODAY
        )


def test_the_next_game_is_not_one_that_was_played_today():
    history = league_of().history
    played, tomorrow = history.games[-1], history.games[-1].date + dt.timedelta(1)
    again = replace(played, id=900, date=tomorrow, home_score=None, away_score=None)
    predictor = predictor_of(replace(history, games=[*history.games, again]), model="kambour")
    request = ForecastRequest(played.home_team, played.away_team)
    assert predictor.forecast(request, played.date).date == tomorrow
    assert predictor.forecast(replace(request, date=played.date), played.date).date == played.date


@pytest.mark.parametrize("size", [1, 7, 200])
def test_games_priced_in_parts_are_forecast_as_they_are_alone(predictor, size):
    asked = [ForecastRequest(*pair, spread=-3, explain=True) for pair in permutations(TEAMS, 2)]
    asked += asked[:5]
    fresh, alone = Predictor(predictor.snapshot, 1), Predictor(predictor.snapshot, 1)
    answered = []
    for part in priced_parts(fresh, asked, TODAY, size):
        assert fresh.unpriced(part, TODAY) == []
        answered += [fresh.forecast(request, TODAY) for request in part]
    assert answered == [alone.forecast(request, TODAY) for request in asked]


def test_a_bad_request_does_not_keep_the_rest_of_its_part_from_being_priced(predictor):
    fresh, good = Predictor(predictor.snapshot, 1), ForecastRequest(*TEAMS[:2])
    asked = [ForecastRequest("Nobody", TEAMS[0]), ForecastRequest(*TEAMS[:2], home_out="A"), good]
    assert list(priced_parts(fresh, asked, TODAY, 10)) == [asked]
    assert fresh.recent_requests() == [good]
