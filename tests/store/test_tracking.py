import datetime as dt

import numpy as np
import pytest
from msgspec.structs import replace
from sqlalchemy import func, select, update

from fairline.catalog.leagues import new_league
from fairline.cli.tracking.importing import import_recordings
from fairline.domain.errors import InvalidInputError, NotFoundError, SnapshotError, UnavailableError
from fairline.domain.kinds import PLAYER_KINDS, Kind
from fairline.feeds.tracking.recordings import Reading
from fairline.refits import request_refit
from fairline.store import tracking
from fairline.store.backups import back_up, restore
from fairline.store.database import open_database, reading, writing
from fairline.store.jobs import Status, get_job, overdue_leagues
from fairline.store.player_snapshots import player_revision
from fairline.store.schema.tracking import tracked_games
from fairline.store.tracking_view import TrackingView
from fairline.tracking.cleaning import Flaws
from fairline.worker.jobs import run_next_job
from tests.tracking.games import add_fit, add_games, at_25_hz, fit_with_steps, games, opening


def stored(database, game="simulated-1"):
    with reading(database) as connection:
        return tracking.load_game(connection, "nba", game)


def revision(database):
    with reading(database) as connection:
        return player_revision(connection, "nba", Kind.TRACKING)


def test_a_game_is_one_row_and_a_second_import_changes_nothing(any_database):
    assert add_games(any_database).changed == 3
    assert add_games(any_database).changed == 0
    assert revision(any_database) == 1
    with reading(any_database) as connection:
        assert connection.scalar(select(func.count()).select_from(tracked_games)) == 3
        assert overdue_leagues(connection, dt.datetime.now(dt.UTC)) == []
    np.testing.assert_array_equal(stored(any_database).frames.ball, games()[0].frames.ball)


def test_a_backup_restores_the_games_and_their_fit(any_database, tmp_path):
    def answers(database):
        view = TrackingView.read(database, "nba")
        return (
            view.fit(),
            view.library.possessions,
            view.replay("simulated-2", 3),
            view.defenders(None),
        )

    source = open_database(f"sqlite:///{tmp_path}/source.db")
    add_games(source)
    add_fit(source)
    expected = answers(source)
    back_up(source, tmp_path / "first")
    restore(any_database, tmp_path / "first")
    assert answers(any_database) == expected
    back_up(any_database, tmp_path / "second")
    restore(source, tmp_path / "second", replace=True)
    assert answers(source) == expected
    source.dispose()


@pytest.mark.parametrize("at_once", [True, False])
def test_a_game_may_come_in_parts(database, at_once):
    game = games()[0]
    late = game.frames[game.frames.period == 2]
    swapped = np.roll(np.arange(10), 5)
    late = replace(late, player_ids=late.player_ids[:, swapped], places=late.places[:, swapped])
    parts = [
        replace(game, frames=late, teams=game.teams[::-1]),
        replace(game, frames=game.frames[game.frames.period == 1], plays=[]),
    ]
    for some in [parts] if at_once else [parts[:1], parts[1:]]:
        add_games(database, some)
    joined = stored(database)
    add_games(database, [replace(game, game="whole")])
    assert joined.possessions == stored(database, "whole").possessions
    np.testing.assert_array_equal(joined.frames.places, game.frames.places)


def test_a_later_period_taken_for_the_first_does_not_replace_it(database):
    game = replace(games()[0], plays=[])
    first, second = (game.frames[game.frames.period == period] for period in (1, 2))
    add_games(database, [replace(game, frames=first)])
    with pytest.raises(InvalidInputError, match="add a period column"):
        add_games(database, [replace(game, frames=replace(second, period=second.period - 1))])
    np.testing.assert_array_equal(stored(database).frames.ball, first.ball)


def test_a_clip_adds_its_frames_and_loses_none_of_the_game(database):
    add_games(database, games()[:1])
    before, clip = stored(database), replace(at_25_hz(opening(20)), plays=[])
    add_games(database, [clip])
    after = stored(database)
    assert len(after.recording.frames) == len(before.frames) - len(opening(20).frames) + len(
        clip.frames
    )
    assert [span.description for span in after.possessions] == [
        span.description for span in before.possessions
    ]


def test_one_bad_game_or_a_full_league_stores_nothing(database, monkeypatch):
    add_games(database, games()[:1])
    with pytest.raises(InvalidInputError, match="has team 99"):
        add_games(
            database,
            [games()[1], replace(games()[2], plays=[replace(opening().plays[0], team=99)])],
        )
    with pytest.raises(InvalidInputError, match="already a game simulated-1, between other teams"):
        add_games(database, [replace(opening(), teams=(8, 9), plays=[])])
    monkeypatch.setattr(tracking, "MAX_POSSESSIONS", 100)
    for more in (games()[1:2], games()[1:]):
        with pytest.raises(InvalidInputError, match="up to 100 tracked possessions"):
            add_games(database, more)
    assert len(TrackingView.read(database, "nba").library.games) == revision(database) == 1


def test_two_imports_of_one_game_do_not_overwrite_each_other(any_database):
    def overtaken():
        yield Reading(opening(), Flaws())
        add_games(any_database, games()[:1])

    with pytest.raises(UnavailableError, match="Another import has just changed simulated-1"):
        import_recordings(any_database, new_league("nba"), overtaken())
    assert len(stored(any_database).frames) == len(games()[0].frames)


def test_a_damaged_game_is_named_and_can_be_removed(any_database):
    add_games(any_database)
    with writing(any_database) as connection:
        connection.execute(update(tracked_games).filter_by(game="simulated-1").values(content=b"x"))
    with pytest.raises(SnapshotError, match="fairline tracking remove simulated-1"):
        stored(any_database)
    with (
        pytest.raises(NotFoundError, match="nothing was removed"),
        writing(any_database) as connection,
    ):
        tracking.remove_games(connection, "nba", ["simulated-2", "other"])
    with writing(any_database) as connection:
        tracking.remove_games(connection, "nba", ["simulated-1"])
    assert len(TrackingView.read(any_database, "nba").library.games) == 2
    assert add_games(any_database).changed == 1


def run_job(database):
    job = request_refit(database, None, "nba", kind=Kind.TRACKING)
    run_next_job(database, "worker", kinds=PLAYER_KINDS)
    with reading(database) as connection:
        return get_job(connection, job.id)


def test_the_worker_fits_once_there_are_enough_possessions(database):
    add_games(database, [opening()])
    job = run_job(database)
    assert job.status is Status.FAILED
    assert "Import more games" in job.message
    add_games(database)
    assert run_job(database).status is Status.DONE
    assert TrackingView.read(database, "nba").fit().possessions == 180


def test_a_fit_says_how_far_it_has_got():
    _, steps = fit_with_steps()
    shares = [int(step.rpartition("(")[2].removesuffix("%)")) for step in steps]
    assert shares == sorted(set(shares))
    assert (shares[0], shares[-1]) == (0, 100)
