import json

import pytest
from typer.testing import CliRunner

from fairline.cli.main import app
from fairline.domain.errors import InvalidInputError, NotFittedError, NotFoundError
from tests.processes import environment, run
from tests.stored import api_on
from tests.tracking.games import add_fit, add_games, games, save_games


@pytest.fixture
def tracking(database_url, tmp_path):
    def invoke(*arguments):
        words = ["tracking", *map(str, arguments)]
        return (
            CliRunner().invoke(app, words, env=environment(tmp_path), catch_exceptions=False).stdout
        )

    return invoke


def test_files_are_imported_and_fitted(database_url, tmp_path):
    env, (frames, plays) = environment(tmp_path), save_games(tmp_path, games())
    (plays / "simulated-3.csv").unlink()
    receipt = json.loads(run(env, "tracking", "import", frames, plays, "--json").stdout)
    assert receipt["total"]["frames"] == sum(len(each.frames) for each in games())
    assert receipt["games"]["simulated-1"]["possessions"] == 60
    assert [note.partition(":")[0] for note in receipt["notes"]] == ["simulated-3"]
    weights = json.loads(run(env, "tracking", "fit", "--json").stdout)["matchup_weights"]
    assert weights == pytest.approx({"man": 0.62, "ball": 0.11, "hoop": 0.27}, abs=0.05)

    refused = run(env, "tracking", "import", plays, frames)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "A play-by-play file needs the columns" in refused.stderr


@pytest.mark.parametrize("command", ["fit", "games"])
def test_with_no_data_the_command_that_imports_it_is_named(tracking, command):
    with pytest.raises(NotFoundError, match="fairline tracking import"):
        tracking(command)


def test_every_report_prints_a_table_and_the_apis_json(database, tracking, tmp_path):
    assert "Shots" in tracking("import", *save_games(tmp_path, games()))
    with pytest.raises(NotFittedError, match="`fairline tracking fit --league nba`"):
        tracking("defenders")
    assert "need a fit" in tracking("show", "simulated-1", 2)
    add_fit(database)
    assert "need a fit" not in tracking("show", "simulated-1", 2)
    game = "games/simulated-1"
    reports = {
        "games": ("games", "Drakes v Anvils"),
        "possessions simulated-1": (f"{game}/possessions", "Missed three"),
        "show simulated-1 2": (f"{game}/possessions/2", "Guarded by"),
        "search simulated-1 2": (f"{game}/possessions/2/similar", "The nearest of 179"),
        "matchups simulated-1": (f"{game}/matchups", "Centre 104"),
        "defenders --team anvils --limit 3": ("defenders?team=anvils&limit=3", "say little"),
        "defenders --by-region": ("defenders", "mid-range"),
        "attackers": ("attackers", "say little"),
        "court --team Drakes": ("court?team=Drakes", "Court value for Drakes"),
    }
    with api_on(database.url.render_as_string(hide_password=False)) as api:
        for command, (path, words) in reports.items():
            assert words in tracking(*command.split()), command
            served = api.get(f"/v1/leagues/nba/tracking/{path}").json()
            assert json.loads(tracking(*command.split(), "--json")) == served, command


def test_a_drawn_play_is_searched_for_and_a_game_is_removed(database, tracking, tmp_path):
    add_games(database)
    (tmp_path / "play.toml").write_text("ball = [[40, 25], [6, 25]]")
    tracking("remove", "simulated-2", "simulated-3")
    found = json.loads(tracking("search", "--play", tmp_path / "play.toml", "--limit", 2, "--json"))
    assert (found["searched"], len(found["results"])) == (60, 2)
    for arguments, message in {
        ("simulated-1",): "or else --play",
        ("a", 1, "--limit", 0): "--limit",
    }.items():
        with pytest.raises(InvalidInputError, match=message):
            tracking("search", *arguments)
