import datetime as dt
import json
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from fairline import frames
from fairline.cli.main import app
from fairline.domain.errors import SnapshotError, UnknownTeamError
from tests.processes import environment

GAMES = Path(__file__).parents[2] / "docs/examples/simulated-games.csv"
CHIEFS = {"date": "2024-09-08", "home_team": "KC", "away_team": "BUF"}


@pytest.fixture(scope="module")
def games():
    return frames.read(pd.read_csv(GAMES), sport="nfl")


@pytest.fixture(scope="module")
def model(games):
    return frames.fit(games, model="elo")


@pytest.fixture
def command(tmp_path):
    def run(*arguments):
        env = environment(tmp_path) | {"FAIRLINE_DATABASE_URL": "", "FAIRLINE_REDIS_URL": ""}
        words = [*map(str, arguments), "--json"]
        return json.loads(CliRunner().invoke(app, words, env=env, catch_exceptions=False).stdout)

    run("import", "unnamed", GAMES, "--sport", "nfl")
    return run


def as_json(value):
    return json.loads(msgspec.json.encode(value))


def test_a_fit_gives_the_command_lines_numbers(games, command):
    model = frames.fit(games, until=dt.date(2024, 7, 1), removed=["form"])
    command("fit", "unnamed", "--until", "2024-07-01", "--without", "form")
    assert model.ratings().to_dict("records") == command("ratings", "unnamed")
    ours = as_json(model.forecast("anvils", "Foxes", date="2025-06-01", spread=-3, total=44.5))
    lines = ("--date", "2025-06-01", "--spread", -3, "--total", 44.5)
    theirs = command("forecast", "unnamed", "anvils", "Foxes", *lines)
    assert ours == theirs | {"model": theirs["model"] | {"id": 0}}


def test_a_backtest_gives_the_command_lines_numbers(games, command, tmp_path):
    rows, summary = frames.backtest(games, 2023, np.int64(2024), lines=False)
    options = ("--from", 2023, "--to", 2024, "--no-lines", "--csv", tmp_path / "rows.csv")
    assert as_json(summary) == command("backtest", "unnamed", *options)
    theirs = pd.read_csv(tmp_path / "rows.csv", dtype=str)
    assert rows.map(str).to_dict("records") == theirs.to_dict("records")


@pytest.mark.parametrize(
    "held",
    [
        lambda frame: GAMES,
        lambda frame: str(GAMES),
        lambda frame: frame.convert_dtypes(),
        lambda frame: frame.astype(str),
        lambda frame: frame.astype({"home_team": "category", "home_score": "float32"}),
        lambda frame: frame.assign(date=pd.to_datetime(frame.date)).set_index("date"),
        lambda frame: frame.assign(date=pd.to_datetime(frame.date).dt.date),
        lambda frame: frame.set_index(["season", "date"]),
        lambda frame: frame.set_index("date", drop=False),
        lambda frame: frame.rename(columns=lambda name: name.replace("_", " ").title()),
        lambda frame: frame.reindex(range(len(frame) + 2)),
    ],
)
def test_however_the_games_are_held_they_are_the_same(games, held):
    assert frames.read(held(pd.read_csv(GAMES)), sport="nfl").history == games.history


def test_sources_are_merged_by_the_leagues_names():
    results = pd.DataFrame([CHIEFS | {"home_score": 24, "away_score": 20, "weather": "wet"}])
    lines = pd.DataFrame([CHIEFS | {"home_team": "Kansas City", "home_spread": -2.5}])
    games = frames.read(results, lines, league="NFL")
    [game] = games.history.games
    assert (game.home_team, game.score) == ("Kansas City Chiefs", (24, 20))
    assert [quote.line for quote in games.history.closing[game.id]] == [-2.5]
    assert games.notes == ["DataFrame 1: these columns are not used: weather"]


def test_a_timestamp_with_a_zone_falls_on_the_leagues_day():
    kickoff = pd.Timestamp("2024-09-09 00:20", tz="UTC")
    [game] = frames.read(pd.DataFrame([CHIEFS | {"date": kickoff}]), league="nfl").history.games
    assert (game.date, game.kickoff) == (dt.date(2024, 9, 8), kickoff)


def test_nothing_is_written_and_the_frame_is_not_changed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FAIRLINE_HOME", str(tmp_path))
    frame = pd.DataFrame([CHIEFS | {"venue": np.nan}], dtype=object)
    frames.read(frame, league="nfl")
    assert np.isnan(frame.venue[0])
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"home_score": 2.5, "away_score": 1}, "row b: home_score: '2.5' is not a whole number"),
        ({"home_score": np.inf, "away_score": 1}, "row b: home_score: 'inf' is not a number"),
        ({"date": pd.NaT}, "row b: date: is missing"),
        ({"away_team": "New York"}, "row b: away_team: .*New York Giants"),
        ({"away_team": "Chiefs"}, "row b: home_team and away_team are both"),
    ],
)
def test_a_bad_row_is_named_by_its_label(change, message):
    with pytest.raises(frames.FairlineError, match=f"DataFrame 1, {message}"):
        frames.read(pd.DataFrame([CHIEFS, CHIEFS | change], index=["a", "b"]), league="nfl")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda games: frames.read(GAMES), "Give a league"),
        (lambda games: frames.read([CHIEFS], league="nfl"), "source 1: expected a DataFrame"),
        (lambda games: frames.read("absent.csv", league="nfl"), "absent.csv: No such file"),
        (lambda games: frames.read(pd.DataFrame(), league="nfl"), "DataFrame 1 is empty"),
        (lambda games: frames.read(pd.DataFrame(columns=[*CHIEFS]), league="nfl"), "no games"),
        (lambda games: frames.read(pd.DataFrame(columns=[*CHIEFS][1:]), league="nfl"), "no date"),
        (lambda games: frames.fit(pd.DataFrame()), "games: expected what `read` gives"),
        (lambda games: frames.fit(games, model="magic"), "model: 'magic' is not one of"),
        (lambda games: frames.fit(games, line=False), "line: not one of model, lines"),
        (lambda games: frames.fit(games, lines="no"), "lines: expected true or false"),
        (lambda games: frames.fit(games, added="rest"), "added: expected a list"),
        (lambda games: frames.fit(games, added=["luck"]), "'luck' is not one of"),
        (lambda games: frames.fit(games, until="soon"), "until: expected a date"),
        (
            lambda games: frames.backtest(games, "2023", 2024),
            "first_season: expected a whole number",
        ),
        (lambda games: frames.backtest(games, 1990, 1991), "from 2021 to 2024"),
    ],
)
def test_a_bad_argument_is_named(games, call, message):
    with pytest.raises(frames.FairlineError, match=message):
        call(games)


def test_forecasts_keep_the_index_and_match_single_ones(model):
    matchups = pd.DataFrame(
        {"home": "Anvils", "away": ["Foxes", "Comets"], "spread": [-3, np.nan]}, index=[7, 9]
    ).assign(date=pd.Timestamp("2025-06-01"), neutral=np.array([False, True]))
    table = model.forecasts(matchups)
    lined = model.forecast("Anvils", "Foxes", date=dt.date(2025, 6, 1), spread=np.float64(-3))
    neutral = model.forecast("Anvils", "Comets", date="2025-06-01", neutral=np.True_)
    assert table.margin.to_dict() == {7: lined.margin, 9: neutral.margin}
    assert table["spread.p_home"].dropna().to_dict() == {7: lined.spread.p_home}
    assert model.forecasts(matchups[:0]).empty


def test_a_bad_matchup_is_named(model):
    with pytest.raises(UnknownTeamError, match="row 1: away") as raised:
        model.forecasts(pd.DataFrame({"home": "Anvils", "away": ["Foxes", "Foxs"]}))
    assert raised.value.suggestions == ("Foxes",)
    with pytest.raises(frames.FairlineError, match="spread: expected a number"):
        model.forecast("Anvils", "Foxes", spread=0.1)
    with pytest.raises(frames.FairlineError, match="date: "):
        model.forecast("Anvils", "Foxes", date=pd.NaT)


def test_a_saved_model_forecasts_the_same(model, tmp_path):
    path = tmp_path / "model.snapshot"
    model.save(path)
    question = {"home": "Anvils", "away": "Foxes", "date": "2025-06-01", "total": 44}
    assert frames.load(path).forecast(**question) == model.forecast(**question)
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(SnapshotError, match=r"model\.snapshot: The snapshot cannot be read"):
        frames.load(path)


def test_matchups_may_name_teams_by_number_and_in_the_index():
    played = pd.DataFrame({"home_team": [1, 2, 3] * 10, "away_team": [2, 3, 1] * 10}).assign(
        date=pd.date_range("2024-09-01", periods=30), home_score=range(10, 40), away_score=20
    )
    model = frames.fit(frames.read(played, sport="nfl"), model="elo")
    table = model.forecasts(pd.DataFrame({"home": [1], "away": [2]}).set_index("home"))
    assert table.margin.to_dict() == {1: model.forecast(1, 2).margin}
    with pytest.raises(frames.FairlineError, match="expected a DataFrame, got list"):
        model.forecasts([{"home": 1, "away": 2}])
