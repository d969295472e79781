import datetime as dt
import json

import pytest

from fairline.api.inputs import MAX_BATCH, MAX_BODY_BYTES
from fairline.api.shelf import Shelf
from fairline.ratings.predictor import REMEMBERED_GAMES
from fairline.store.database import writing
from fairline.store.leagues import get_league
from fairline.store.snapshots import NewSnapshot, add_snapshot
from fairline.worker.fits import roll_back
from tests.api.problems import detail_of
from tests.leagues import TEAMS, add_league, add_result, damage, fit
from tests.processes import eventually

FORECAST = "/v1/leagues/test/forecast"
BATCH = "/v1/leagues/test/forecasts"
PAIR = {"home": "Anvils", "away": "Foxes"}


def served_id(client):
    return client.get(FORECAST, params=PAIR).json()["model"]["id"]


def test_every_way_of_asking_gives_one_answer(client):
    fields = PAIR | {"neutral": True, "date": "2024-09-01", "spread": 3.25, "total": 44}
    fields |= {"home_total": 21.5, "away_total": 20, "home_starter": "new", "explain": True}
    answer = client.get(FORECAST, params=fields).json()
    assert (answer["spread"]["line"], answer["over_under"]["line"]) == (3.25, 44)
    assert (answer["home_total"]["line"], answer["away_total"]["line"]) == (21.5, 20)
    assert (answer["neutral"], answer["date"]) == (True, "2024-09-01")
    assert sum(answer["explanation"].values()) == pytest.approx(answer["margin"])
    assert client.get(FORECAST, params=fields).json() == answer
    assert client.get("/v1/leagues/TEST/forecast/", params=fields).json() == answer
    assert client.post(BATCH, json=[PAIR, fields]).json()[1] == answer


@pytest.mark.parametrize("spread", ["3", "+3", "%2B3", "3.0"])
def test_blank_fields_and_plus_signs_are_understood(client, spread):
    answer = client.get(f"{FORECAST}?home=anvils&away=Foxes&neutral=&date=&total=&spread={spread}")
    assert answer.json()["spread"]["line"] == 3


@pytest.mark.parametrize(
    ("query", "named"),
    [
        ("away=Foxes", "home"),
        ("home=Anvils&away=Anvils", "cannot play itself"),
        ("home=Anvils&away=Foxes&home=Comets", "home: given more than once"),
        ("home=Anvils&away=Foxes&sprad=3", "unknown field `sprad`"),
        ("home=Anvils&away=Foxes&spread=NaN", "spread: "),
        ("home=Anvils&away=Foxes&spread=3.1", "spread: "),
        ("home=Anvils&away=Foxes&total=inf", "total: "),
        ("home=Anvils&away=Foxes&neutral=maybe", "neutral: "),
        ("home=Anvils&away=Foxes&date=2024-02-30", "date: "),
        ("home=Anvils&away=Foxes&date=2000-01-01", "date: "),
        ("home=%ff%00&away=Foxes", "home: "),
        pytest.param("home=" + "a" * 5000, "limit", id="too long"),
    ],
)
def test_a_bad_query_names_its_field(client, query, named):
    assert named in detail_of(client.get(f"{FORECAST}?{query}"), 400)


def test_a_near_name_gets_suggestions(client):
    assert client.get(FORECAST, params=PAIR | {"home": "Anvil"}).json()["suggestions"] == ["Anvils"]


@pytest.mark.parametrize(
    ("body", "status", "named"),
    [
        (json.dumps([PAIR, PAIR | {"spread": float("nan")}]), 400, "item 1: spread: "),
        (json.dumps([PAIR, PAIR, PAIR | {"away": "Nobody"}]), 400, "item 2: away: "),
        (json.dumps([{"home": "Anvils"}]), 400, "item 0: missing required field `away`"),
        (json.dumps([PAIR | {"home": "\ud800"}]), 400, "not valid JSON"),
        (json.dumps(PAIR), 400, "expected a list, got an object"),
        ("", 400, "not valid JSON"),
        ("[" * 100_000, 400, "not valid JSON"),
        (json.dumps([PAIR] * (MAX_BATCH + 1)), 400, "10,000"),
        (" " * (MAX_BODY_BYTES + 1), 413, "8 MiB"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_batch_names_its_item_or_limit(client, body, status, named):
    assert named in detail_of(client.post(BATCH, content=body), status)


def test_a_league_is_unknown_then_unfitted_then_served_at_once(database, connect):
    client = connect()
    assert "no league 'test'" in detail_of(client.get(FORECAST, params=PAIR), 404)
    add_league(database)
    assert "fairline fit test" in detail_of(client.get(FORECAST, params=PAIR), 409)
    assert fit(database).id == served_id(client)


def test_new_snapshots_and_rollbacks_are_served_without_a_restart(client, database, snapshot):
    before = client.get(FORECAST, params=PAIR).json()
    add_result(database)
    new = fit(database)
    eventually(lambda: served_id(client) == new.id)
    assert client.get(FORECAST, params=PAIR).json()["margin"] > before["margin"]
    listed = client.get("/v1/leagues/test/snapshots").json()
    assert [(e["id"], e["current"]) for e in listed] == [(new.id, True), (snapshot.id, False)]
    for entry in listed:
        assert client.get(f"/v1/leagues/test/snapshots/{entry['id']}/shape").json()["offset"]
    roll_back(database, "test")
    eventually(lambda: served_id(client) == snapshot.id)


def test_a_swap_prices_the_games_in_demand_and_drops_those_now_past(database, snapshot):
    shelf = Shelf(database, request_refit=print)
    shelf.refresh()
    served = shelf.leagues["test"]
    served.answer(b"home=Comets&away=Drakes")
    served.answer(f"home=Egrets&away=Drakes&date={snapshot.as_of}".encode())
    add_result(database)
    fit(database)
    shelf.refresh()
    assert shelf.leagues["test"] is not served
    warmed = {(r.home, r.away) for r in shelf.leagues["test"].predictor.recent_requests()}
    assert ("Comets", "Drakes") in warmed
    assert ("Egrets", "Drakes") not in warmed


def test_a_swap_frees_the_old_games_and_warms_none_if_few_were_asked_twice(database, snapshot):
    shelf = Shelf(database, request_refit=print)
    shelf.refresh()
    served = shelf.leagues["test"]
    for days in range(2 * REMEMBERED_GAMES + 10):
        served.answer(
            f"home=Comets&away=Drakes&date={snapshot.as_of + dt.timedelta(days)}".encode()
        )
    add_result(database)
    fit(database)
    shelf.refresh()
    assert served.predictor.recent_requests() == []
    assert len(shelf.leagues["test"].predictor.recent_requests()) == 1


def test_a_damaged_snapshot_leaves_the_last_good_one_serving(database, snapshot, connect):
    running = connect()
    cut_short = NewSnapshot(
        **{field: getattr(snapshot, field, b"cut") for field in NewSnapshot.__struct_fields__}
    )
    with writing(database) as connection:
        add_snapshot(connection, get_league(connection, "test"), cut_short)
    assert running.get("/ready").is_success
    assert served_id(running) == served_id(connect()) == snapshot.id
    job = eventually(lambda: running.get("/v1/leagues").json()[0]["latest_job"])
    assert (job["status"], job["forced"]) == ("queued", False)
    damage(database, snapshot.id)
    assert "cannot be read" in detail_of(connect().get(FORECAST, params=PAIR), 503)


def test_ratings_are_best_first(client):
    ratings = client.get("/v1/leagues/test/ratings").json()
    assert sorted(row["team"] for row in ratings) == TEAMS
    assert ratings == sorted(ratings, key=lambda row: -row["rating"])


def test_metrics_count_requests_by_operation(client, snapshot):
    for params in (PAIR, PAIR, {}):
        client.get(FORECAST, params=params)
    detail_of(client.get("/nowhere"), 404)
    text = client.get("/metrics").text
    count = "fairline_request_duration_seconds_count"
    assert f'{count}{{operation="get_forecast",status="200"}} 2.0' in text
    assert f'{count}{{operation="get_forecast",status="400"}} 1.0' in text
    assert f'{count}{{operation="unrouted",status="404"}} 1.0' in text
    assert f'fairline_snapshot_id{{league="test"}} {snapshot.id}' in text
