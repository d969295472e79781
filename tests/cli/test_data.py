import datetime as dt
import json

import pytest
from typer.testing import CliRunner

from fairline.cli.data import commands
from fairline.domain.errors import FairlineError
from fairline.store.database import reading
from fairline.store.history import load_history
from fairline.store.jobs import latest_job
from fairline.store.leagues import get_league, list_leagues

GAMES = "date,home_team,away_team,home_score,away_score\n2024-11-08,DEN,Celtics,101,99\n"
SPORT = 'name = "korfball"\ntypical_score = {}\nmargin_sd = 6\n'


@pytest.fixture
def run(database_url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "games.csv").write_text(GAMES)
    runner = CliRunner(env={"FAIRLINE_DATABASE_URL": database_url, "FAIRLINE_REDIS_URL": None})
    return lambda *arguments: runner.invoke(commands, arguments, catch_exceptions=False).stdout


def test_import_stores_asks_for_a_refit_and_can_be_repeated(run, database):
    report = json.loads(run("import", "NBA", "games.csv", "--json"))
    assert (report["league"], report["games_added"], report["results"]) == ("nba", 1, 1)
    assert report["new_teams"] == ["Boston Celtics", "Denver Nuggets"]
    assert "Nothing was new" in run("import", "nba", "games.csv")
    with reading(database) as connection:
        assert latest_job(connection, "nba").status == "queued"
        assert get_league(connection, "nba").revision == 1


def test_one_bad_file_stops_them_all(run, database, tmp_path):
    (tmp_path / "bad.csv").write_text(GAMES.replace("99", "-99"))
    with pytest.raises(FairlineError, match=r"bad\.csv, line 2: away_score"):
        run("import", "nba", "games.csv", "bad.csv")
    with reading(database) as connection:
        assert list_leagues(connection) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["mine", "games.csv"], "needs --sport"),
        (["mine", "games.csv", "--sport", "chess"], "'chess' is not one of"),
        (["nba", "games.csv", "--sport", "hockey"], "the sport of nba is nba"),
        (["nba", "games.csv", "--timezone", "Mars"], "'Mars' is no zone"),
        (["nba", "lost.csv"], "lost.csv: No such file"),
        (["my league", "games.csv"], "no league name"),
    ],
)
def test_bad_arguments(run, arguments, message):
    with pytest.raises(FairlineError, match=message):
        run("import", *arguments)


def test_a_users_sport_can_be_revised_but_not_swapped(run, database, tmp_path):
    for score in (20, 25):
        (tmp_path / "own.toml").write_text(SPORT.format(score))
        run("import", "mine", "games.csv", "--sport", "own.toml", "--timezone", "Europe/Amsterdam")
    with pytest.raises(FairlineError, match="the sport of mine is korfball"):
        run("import", "mine", "games.csv", "--sport", "nba")
    with reading(database) as connection:
        history = load_history(connection, "mine")
    assert (history.league.sport.typical_score, history.league.timezone) == (25, "Europe/Amsterdam")
    assert history.games[0].home_team == "DEN"


def test_a_format_can_tell_the_sport(run, database, tmp_path):
    (tmp_path / "N1.csv").write_text("Div,Date,HomeTeam,AwayTeam,FTHG,FTAG\nN1,01/09/24,A,B,1,0\n")
    run("import", "dutch", "N1.csv")
    with reading(database) as connection:
        assert get_league(connection, "dutch").league.sport.name == "soccer"


def test_a_users_venue_replaces_the_shipped_one(run, database, tmp_path):
    (tmp_path / "venues.csv").write_text("team,lat,lon,altitude\nBOS,42,-71,77\n")
    run("import", "nba", "games.csv", "venues.csv")
    with reading(database) as connection:
        venues = load_history(connection, "nba").venues
    assert venues["Boston Celtics"].altitude == 77
    assert venues["Denver Nuggets"].altitude > 1500


def test_an_alias_shows_among_the_teams(run):
    run("import", "nba", "games.csv")
    done, next_step = run("alias", "nba", "Nugs", "DEN").splitlines()
    assert done == "'Nugs' now means Denver Nuggets."
    assert "`fairline fit nba`" in next_step
    assert "Nugs" in json.loads(run("teams", "nba", "--json"))[1]["aliases"]
    assert "Denver Nuggets" in run("teams", "nba")


def test_a_removed_game_is_named_and_a_refit_is_asked_for(run, database):
    run("import", "nba", "games.csv")
    with pytest.raises(FairlineError, match="DATE: expected a date"):
        run("remove", "nba", "Friday", "DEN", "BOS")
    done = run("remove", "NBA", "2024-11-08", "DEN", "BOS").splitlines()[0]
    assert done == "Denver Nuggets 101–99 Boston Celtics, of 2024-11-08, is removed."
    with reading(database) as connection:
        assert load_history(connection, "nba").games == []
        assert latest_job(connection, "nba").status == "queued"


def test_a_summer_league_gets_its_own_seasons_and_keeps_them(run, database, tmp_path):
    header = GAMES.splitlines()[0]
    weeks = [dt.date(2023, 3, 10) + dt.timedelta(7 * week) for week in range(34)]
    (tmp_path / "2023.csv").write_text("\n".join([header, *(f"{d},A,B,1,0" for d in weeks)]))
    (tmp_path / "2024.csv").write_text(f"{header}\n2024-03-02,A,B,1,0")
    assert "taken to begin in February" in run("import", "mls", "2023.csv", "--sport", "soccer")
    assert run("import", "mls", "2023.csv", "--sport", "soccer").endswith("Nothing was new.\n")
    run("import", "mls", "2024.csv", "--sport", "soccer")
    with reading(database) as connection:
        games = load_history(connection, "mls").games
    assert [game.season for game in games] == [2023] * 34 + [2024]
