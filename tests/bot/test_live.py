import datetime as dt
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import astuple, replace
from sqlalchemy import exc, text

from fairline.betting.record import record_of_entries
from fairline.betting.status import Check
from fairline.bot.lines_file import LinesFile
from fairline.bot.live import Bot
from fairline.bot.replay import Replay
from fairline.bot.rules import Rules
from fairline.domain.errors import InvalidInputError
from fairline.domain.rows import Batch, GameRow
from fairline.store.bot_status import read_statuses
from fairline.store.database import reading, writing
from fairline.store.history import load_history
from fairline.store.intake import store_batch
from fairline.store.leagues import save_league
from fairline.store.quotes import quotes_of_games
from fairline.store.readings import read_evidence
from fairline.store.record import BetFilter, count_entries, list_entries, read_record
from fairline.store.removing import remove_games
from tests.bot.world import (
    FOOTBALL,
    GAME,
    GENEROUS,
    KICKOFF,
    NOW,
    RULES,
    SHARP,
    Forecasts,
    forecast,
    spread,
)

DAY = dt.timedelta(days=1)
MINUTE = dt.timedelta(minutes=1)
HEADER = "date,home_team,away_team,book,home_spread,home_score,away_score\n"


def store(database, *rows, league="test", at=NOW):
    with writing(database) as connection:
        save_league(connection, replace(FOOTBALL, name=league))
        store_batch(connection, league, Batch(known_at=at, games=list(rows)))


def row(**changes):
    return GameRow(**{"date": GAME.date, "home_team": "A", "away_team": "B"} | changes)


def bot(database, now=NOW, **options):
    defaults = {"forecaster": Forecasts(), "rules": RULES, "request_refit": lambda _: None}
    return Bot(database=database, clock=lambda: now, **defaults | options)


def entries(database, **only):
    with reading(database) as connection:
        return list(list_entries(connection, BetFilter(**only)))


def settlements(database):
    with reading(database) as connection:
        query = text("SELECT outcome FROM settlements WHERE bet_id = 1 ORDER BY revision")
        return connection.scalars(query).all()


def test_bets_are_logged_once_settled_once_and_regraded_without_an_edit(any_database):
    store(any_database, row(quotes=(SHARP, GENEROUS)))
    [first], [again] = bot(any_database).cycle(), bot(any_database).cycle()
    assert (first.picks, first.best_bets, again.picks, again.best_bets) == (1, 1, 0, 0)
    assert again.skip_counts[Check.ALREADY_BET] == 1
    assert [(e.outcome, e.profit) for e in entries(any_database)] == [("open", None)] * 2

    for home_score in (24, 21):
        store(any_database, row(home_score=home_score, away_score=20))
        assert [bot(any_database, NOW + DAY).cycle()[0].settled for _ in range(2)] == [2, 0]
    assert settlements(any_database) == ["won", "lost"]
    [pick] = entries(any_database, best_bet=False)
    assert (pick.home_score, pick.profit) == (21, -1)
    with reading(any_database) as connection:
        assert read_record(connection) == record_of_entries(entries(any_database), "live")
        assert count_entries(connection, BetFilter(outcome="lost", book="soft")) == 1
        assert count_entries(connection, BetFilter(first_day=GAME.date + DAY)) == 0


def test_two_bots_at_once_double_nothing_and_keep_the_days_cap(any_database):
    games = [{"home_team": f"Home {n}", "away_team": f"Away {n}"} for n in range(20)]
    for league in ("one", "two"):
        store(
            any_database, *(row(**game, quotes=(SHARP, GENEROUS)) for game in games), league=league
        )
    orders = [["one", "two"], ["two", "one"]] * 2
    together = threading.Barrier(len(orders), timeout=60)

    class InStep(Forecasts):
        def predict(self, *asked):
            together.wait()
            return super().predict(*asked)

    def all_at_once():
        with ThreadPoolExecutor(len(orders)) as pool:
            runs = pool.map(
                lambda o: bot(any_database, forecaster=InStep(), leagues=o).cycle(), orders
            )
            statuses = [status for run in runs for status in run]
        assert not any(status.problems for status in statuses)
        return statuses

    assert sum(status.picks for status in all_at_once()) == 40
    assert sum(entry.stake for entry in entries(any_database, best_bet=True)) == pytest.approx(20)
    for league in ("one", "two"):
        store(any_database, *(row(**g, home_score=7, away_score=3) for g in games), league=league)
    assert sum(status.settled for status in all_at_once()) == len(entries(any_database))


def test_the_database_itself_refuses_a_second_bet(database):
    store(database, row(quotes=(SHARP, GENEROUS)))
    bot(database).cycle()
    with pytest.raises(exc.IntegrityError), writing(database) as connection:
        connection.execute(text("UPDATE bets SET best_bet = true"))


@pytest.mark.parametrize(
    ("kickoff", "start"), [(KICKOFF, KICKOFF), (None, KICKOFF.replace(hour=0))]
)
def test_a_running_bot_bets_at_once_but_picks_in_the_last_cycle(database, kickoff, start):
    store(database, row(kickoff=kickoff, quotes=(SHARP, GENEROUS)), at=start - DAY)
    [early] = bot(database, start - DAY, pick_within=10 * MINUTE).cycle()
    store(database, row(quotes=(replace(SHARP, line=-1.5),)))
    [last] = bot(database, start - 5 * MINUTE, pick_within=10 * MINUTE).cycle()
    assert (early.best_bets, early.picks, last.picks) == (1, 0, 1)
    assert entries(database, best_bet=False)[0].line == -1.5


def test_games_that_have_started_or_are_called_off_get_nothing(database):
    store(
        database,
        row(kickoff=NOW - MINUTE, quotes=(SHARP, GENEROUS)),
        row(date=GAME.date - DAY, home_team="C", away_team="D", quotes=(SHARP,)),
        row(home_team="E", away_team="F", called_off="postponed", quotes=(SHARP,)),
    )
    [status] = bot(database).cycle()
    assert (entries(database), status.skip_counts) == ([], {Check.IN_PLAY: 6})


@pytest.mark.parametrize("ago", [3 * DAY, 240 * MINUTE])
def test_a_model_that_lacks_a_teams_last_game_makes_no_best_bet(database, ago):
    def best_bets(as_of):
        [status] = bot(database, forecaster=Forecasts(as_of=as_of)).cycle()
        return status.best_bets, status.skip_counts.get(Check.STALE_MODEL)

    began = NOW - ago
    last = row(date=began.date(), kickoff=began, home_team="C")
    store(database, row(quotes=(SHARP, GENEROUS)), last)
    # Another game of that day has brought the model up to it.
    assert best_bets(last.date) == (0, 1)
    store(database, replace(last, home_score=7, away_score=3))
    assert best_bets(last.date - DAY) == (0, 1)
    assert best_bets(last.date) == (1, None)


def test_an_imported_line_ages_and_is_neither_bet_nor_taken_for_the_close(database):
    store(database, row(kickoff=KICKOFF, quotes=(GENEROUS,)), at=NOW - 3 * DAY)
    store(database, row(quotes=(spread("a", home=1.96, away=1.96, at=NOW),)))
    [status] = bot(database).cycle()
    assert (status.best_bets, status.skip_counts[Check.STALE_PRICE]) == (0, 2)
    store(database, row(home_score=24, away_score=20), at=NOW + DAY)
    with reading(database) as connection:
        assert [q.book for q in load_history(connection, "test").closing[1]] == ["a"]


def test_a_files_lines_stand_from_when_it_was_saved_until_they_leave_it(database, tmp_path):
    path = tmp_path / "lines.csv"
    sharp, generous = "2024-10-06,A,B,pinnacle,-4.5,,\n", "2024-10-06,A,B,soft,-2.5,,\n"

    def cycle_on(rows, saved_at):
        path.write_text(HEADER + rows)
        os.utime(path, (saved_at.timestamp(),) * 2)
        _, status = bot(database, feeds=[LinesFile(path, "test")]).cycle()
        return status.best_bets, status.skip_counts.get(Check.STALE_PRICE)

    store(database, row())
    assert cycle_on(sharp + generous, NOW - DAY) == (0, 4)
    assert cycle_on(sharp, NOW) == (0, 2)
    assert cycle_on(sharp + generous, NOW) == (1, None)


def test_a_close_that_comes_after_the_score_revalues_the_bet_once(any_database):
    store(any_database, row(quotes=(SHARP,)))
    bot(any_database).cycle()
    store(any_database, row(home_score=24, away_score=20), at=NOW + DAY)
    assert [bot(any_database, NOW + DAY).cycle()[0].settled for _ in range(2)] == [1, 0]
    store(any_database, row(quotes=(replace(SHARP, line=-4.5),)), at=NOW + 2 * DAY)
    assert [bot(any_database, NOW + 2 * DAY).cycle()[0].settled for _ in range(2)] == [1, 0]
    [pick] = entries(any_database)
    assert (pick.outcome, pick.closing_line, pick.clv_points) == ("won", -4.5, 2)


def test_a_cycle_reads_only_the_prices_that_still_stand(database):
    polls = [spread("a", -1 - n / 2, at=NOW - n * MINUTE) for n in range(9)]
    store(database, row(quotes=tuple(polls)))
    [board] = bot(database)._boards(FOOTBALL, NOW)
    assert board.quotes == polls[:1]


def test_a_postponed_game_waits_is_voided_and_is_regraded_if_it_was_played_after_all(database):
    store(database, row(quotes=(SHARP,)))
    bot(database).cycle()
    store(database, row(called_off="postponed"))
    assert [bot(database, NOW + n * DAY).cycle()[0].settled for n in (1, 3, 4)] == [0, 1, 0]
    store(database, row(home_score=30, away_score=0))
    bot(database, NOW + 5 * DAY).cycle()
    assert settlements(database) == ["void", "won"]


def test_removing_a_game_voids_its_bets_unless_it_was_played(database):
    def remove():
        with writing(database) as connection:
            return remove_games(connection, "test", row().date, "A", "B")

    store(database, row(quotes=(SHARP,)))
    bot(database).cycle()
    assert [removal.cancelled for removal in remove()] == [True]
    bot(database, NOW + DAY).cycle()
    assert settlements(database) == ["void"]
    store(database, row(home_score=30, away_score=0))
    with pytest.raises(InvalidInputError, match="has a score and entries in the ledger"):
        remove()


def test_a_lines_file_is_read_again_and_a_broken_one_loses_nothing(database, tmp_path):
    store(database, row(), row(home_team="C", away_team="D"))
    path, refits = tmp_path / "lines.csv", []
    running = bot(database, feeds=[LinesFile(path, "test")], request_refit=refits.append)

    def cycle_on(rows):
        path.write_text(HEADER + rows)
        return running.cycle()

    assert "No such file" in running.cycle()[0].problems[0]
    assert cycle_on("2024-10-06,A,B,x,-2.5,,\n")[1].picks == 1
    feed, league = cycle_on("2024-10-06,C,D,x,-1,,\n2024-10-06,A,B,x,three,,\n")
    assert "line 3" in feed.problems[0]
    assert (league.games, league.picks) == (1, 0)
    feed, league = cycle_on("2024-10-06,A,B,x,-2.5,9,0\n2024-10-06,Cc,D,x,-1,,\n")
    assert "'Cc'" in feed.problems[0]
    assert (league.settled, refits[-1]) == (1, "test")
    with reading(database) as connection:
        assert read_statuses(connection) == [league, feed]


def test_a_feed_that_breaks_stops_no_other_and_its_error_text_is_not_stored(database):
    class Broken:
        name, league = "broken", "test"

        def poll(self, league, now, store):
            raise KeyError("a secret")

    class Working(Broken):
        name = "working"

        def poll(self, league, now, store):
            store(Batch(known_at=now, games=[row(quotes=(SHARP,))]))

    store(database, row())
    broken, working, league = bot(database, feeds=[Broken(), Working()]).cycle()
    assert broken.problems == ["An unexpected KeyError. The bot's log has the cause."]
    assert (working.problems, league.picks) == ([], 1)


def test_the_live_bot_logs_and_learns_what_the_replay_does(any_database):
    forecasts = Forecasts(lambda game: forecast(margin=4 + game.id % 3))
    rules = Rules(day_cap=0.05)
    for week in range(4):
        kickoff = KICKOFF + 7 * week * DAY
        opens = kickoff - 3 * DAY
        games = [
            row(date=kickoff.date(), kickoff=kickoff, home_team=f"H{n}", away_team=f"A{n}")
            for n in range(12)
        ]
        store(any_database, *(replace(g, quotes=(spread("a", at=opens),)) for g in games))
        bot(any_database, opens, forecaster=forecasts, rules=rules).cycle()
        results = [
            replace(
                game,
                home_score=20 + n,
                away_score=21,
                quotes=(spread("a", -4 - n % 3, at=kickoff),),
            )
            for n, game in enumerate(games)
        ]
        store(any_database, *results)
        bot(any_database, kickoff + DAY, forecaster=forecasts, rules=rules).cycle()

    with reading(any_database) as connection:
        history, evidence = load_history(connection, "test"), read_evidence(connection, "test")
        quotes = quotes_of_games(connection, [game.id for game in history.games])
    replay = Replay(history, quotes, rules).run(forecasts, range(2024, 2025), "open")

    def in_order(logged):
        return sorted((replace(e, id=0) for e in logged), key=lambda e: (e.game_id, e.best_bet))

    assert any(entry.best_bet and entry.model_weight > 0.4 for entry in replay.entries)
    for live, replayed in zip(
        in_order(entries(any_database)), in_order(replay.entries), strict=True
    ):
        assert astuple(live) == tuple(
            pytest.approx(v) if isinstance(v, float) else v for v in astuple(replayed)
        )
    assert [each.count for each in evidence.values()] == [48]
