import asyncio
import datetime as dt
import threading

import pytest
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import event

from fairline.api.metrics import StoreMetrics
from fairline.api.shelf import Shelf
from fairline.bot.api_forecaster import ApiForecaster
from fairline.bot.live import Bot
from fairline.bot.rules import Rules
from fairline.domain.rows import GameRow
from fairline.refits import request_refit
from fairline.store.database import connect_to, writing
from fairline.store.feed_states import change_state, lock_state
from fairline.worker.jobs import run_next_job
from tests.bot.world import spread, total
from tests.leagues import add_league, add_result, fit, store
from tests.processes import eventually


def scrape(client):
    """By name, without the prefix, and then the labels' values in the order of their names."""
    return {
        (sample.name.removeprefix("fairline_"), *(v for _, v in sorted(sample.labels.items()))): (
            sample.value
        )
        for family in text_string_to_metric_families(client.get("/metrics").text)
        for sample in family.samples
    }


def up(metrics):
    return next(iter(metrics.collect())).samples[0].value


def test_results_are_unseen_until_a_snapshot_has_them(database, client):
    add_league(database, "unfitted")
    add_result(database)
    found = scrape(client)
    assert (found["unseen_results", "test"], found["unseen_results", "unfitted"]) == (1, 112)
    fit(database)
    eventually(lambda: scrape(client)["unseen_results", "test"] == 0)


def test_jobs_and_the_feeds_in_use(database, client):
    request_refit(database, None, "test")
    assert scrape(client)["jobs", "test", "queued"] == 1
    eventually(
        lambda: run_next_job(database, "worker") or scrape(client)["jobs", "test", "done"], 30
    )
    now = dt.datetime.now(dt.UTC)
    with writing(database) as connection:
        for feed, checked_at in (("espn", now), ("dropped", now - dt.timedelta(2))):
            state = lock_state(connection, "test", feed)
            change_state(connection, state, checked_at=checked_at, failures=3, last_error="Boom")
    eventually(lambda: scrape(client).get(("feed_failures", "espn", "test")) == 3)
    found = scrape(client)
    assert (found["jobs", "test", "done"], found["last_job_failed", "test"]) == (1, 0)
    assert not {"dropped", "Boom"} & {label for key in found for label in key}
    assert ("feed_last_success_timestamp_seconds", "espn", "test") not in found


def test_the_record_is_the_one_that_the_api_gives(database, client):
    now = dt.datetime(2024, 3, 1, 12, tzinfo=dt.UTC)
    bot = Bot(
        database=database,
        forecaster=ApiForecaster(client),
        rules=Rules(),
        clock=lambda: now,
        request_refit=print,
    )
    one = {"date": now.date(), "home_team": "Anvils", "away_team": "Foxes"}
    other = {"date": now.date(), "home_team": "Comets", "away_team": "Drakes"}
    store(database, [GameRow(**game, quotes=(spread("a"), total("a"))) for game in (one, other)])
    bot.cycle()
    store(database, [GameRow(**one, home_score=20, away_score=10)])
    bot.cycle()
    found, picks = scrape(client), client.get("/v1/record").json()["picks"]["overall"]
    assert (picks["open"], picks["staked"]) == (2, 2)
    for outcome in ("won", "lost", "open"):
        assert found["bets", "pick", "test", outcome] == picks[outcome]
    names = {"staked_units": "staked", "profit_units": "profit", "closing_line_value_ratio": "clv"}
    for name, field in names.items():
        assert found[name, "pick", "test"] == pytest.approx(picks[field])
    assert found["bot_last_cycle_timestamp_seconds", "test"] == now.timestamp()


def test_a_database_that_is_down_is_one_metric(tmp_path):
    broken = tmp_path / "broken.db"
    broken.write_bytes(b"not a database" * 100)
    database = connect_to(f"sqlite:///{broken}")
    metrics = StoreMetrics(Shelf(database, print), database)
    asyncio.run(metrics.refresh())
    assert [family.name for family in metrics.collect()] == ["fairline_database_up"]
    assert up(metrics) == 0
    database.dispose()


def test_a_database_that_hangs_holds_one_thread_and_no_scrape(database):
    answer, reads = threading.Event(), []
    event.listen(database, "checkout", lambda *_: (reads.append(1), answer.wait(60)))
    metrics = StoreMetrics(Shelf(database, print), database, patience_seconds=0.05)

    async def scrapes():
        for _ in range(3):
            await metrics.refresh()
            assert up(metrics) == 0
        assert len(reads) <= 1
        answer.set()
        while not up(metrics):
            await asyncio.sleep(0.01)

    asyncio.run(asyncio.wait_for(scrapes(), 60))


@pytest.mark.parametrize("method", ["GET", "HEAD"])
def test_a_monitor_may_ask_for_health_either_way(client, method):
    assert client.request(method, "/health").status_code == 200
