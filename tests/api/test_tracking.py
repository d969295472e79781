from contextlib import ExitStack

import pytest

from fairline.api.tracking_shelf import MOST_SEARCHES
from fairline.store.database import writing
from fairline.store.tracking import load_game, remove_games
from fairline.tracking.replays import FRAMES_AFTER
from tests.leagues import add_league
from tests.tracking.games import add_fit, add_games, fit_with_steps, games

ROOT = "/v1/leagues/nba/tracking"
POSSESSION = f"{ROOT}/games/simulated-1/possessions/2"
NEED_A_FIT = [
    ROOT,
    *(
        f"{ROOT}/{rest}"
        for rest in ("defenders", "attackers", "court", "games/simulated-1/matchups")
    ),
]


@pytest.fixture
def client(database, connect):
    add_games(database)
    add_fit(database)
    return connect()


def test_possessions_are_served_before_any_fit_and_gain_values_after(database, connect):
    client = connect()
    add_league(database, "nba")
    assert "fairline tracking import" in client.get(f"{ROOT}/games").json()["detail"]
    add_games(database)
    assert {client.get(path).status_code for path in NEED_A_FIT} == {409}
    assert {frame["value"] for frame in client.get(POSSESSION).json()["frames"]} == {None}
    assert len(client.get(f"{POSSESSION}/similar").json()["results"]) == 10

    fitted = add_fit(database)
    assert {client.get(path).status_code for path in NEED_A_FIT} == {200}
    assert client.get(ROOT).json()["matchup_weights"]["man"] == fitted.matchup_weights.man
    with database.connect() as connection:
        game = load_game(connection, "nba", "simulated-1")
    number, spans = next(
        (n + 1, p.spans) for n, p in enumerate(game.possessions) if len(p.spans) == 2
    )
    served = client.get(f"{ROOT}/games/simulated-1/possessions/{number}").json()
    assert served["possession"]["offensive_rebounds"] == 1
    frames, (first, second) = served["frames"], game.spells_of(number)
    rebound = spans[1].first - spans[0].first
    between, after = [None] * (rebound - len(first)), [None] * FRAMES_AFTER
    values = [*fitted.values(first), *between, *fitted.values(second), *after]
    assert between
    assert [frame["value"] for frame in frames] == values
    men = fitted.guarding(second).tolist()
    assert [frame["guarding"] for frame in frames[rebound:][: len(men)]] == men
    assert frames[0]["attackers"] == first.attackers[0].round(2).tolist()


def test_lists_are_paged_named_and_follow_the_database(client, database):
    answer = client.get(f"{ROOT}/games?limit=1&offset=1")
    assert ([each["game"] for each in answer.json()], answer.headers["x-total-count"]) == (
        ["simulated-2"],
        "3",
    )
    defenders = client.get(f"{ROOT}/defenders?team=anvils").json()
    assert {each["team_name"] for each in defenders} == {"Anvils"}
    assert all(
        d["accuracy"]["low"] < d["accuracy"]["value"] < d["accuracy"]["high"] for d in defenders
    )
    assert len(client.get(f"{ROOT}/attackers").json()) == len(fit_with_steps()[0].attackers)
    assert client.get(f"{ROOT}/court?team=1").json()["team_name"] == "Anvils"
    with writing(database) as connection:
        remove_games(connection, "nba", ["simulated-1"])
    assert client.get(POSSESSION).status_code == 404
    add_games(database, games()[:1])
    assert client.get(POSSESSION).status_code == 200


def test_a_mirrored_drawing_finds_its_possession(client):
    similar = client.get(f"{POSSESSION}/similar?limit=3").json()
    assert (similar["searched"], sum(similar["endings"].values())) == (179, 3)
    ball, *players = ([[x, 50 - y] for x, y in path] for path in similar["example"])
    found = client.post(
        f"{ROOT}/search", json={"ball": ball, "players": players, "limit": 4}
    ).json()
    first, *rest = found["results"]
    assert (first["possession"]["game"], first["possession"]["number"]) == ("simulated-1", 2)
    assert first["mirrored"]
    assert first["feet"] < 0.01
    assert [each["possession"] for each in rest] == [
        each["possession"] for each in similar["results"]
    ]


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        (f"{ROOT}/games/other/possessions", None, 404, "no tracked game 'other'"),
        (f"{ROOT}/games/a%00b/matchups", None, 404, "no tracked game"),
        (f"{ROOT}/games/simulated-1/possessions/61", None, 404, "has 60 possessions"),
        (f"{ROOT}/games/simulated-1/possessions/0", None, 400, "number: Expected `int` >= 1"),
        (f"{ROOT}/court?team=Yaks", None, 404, "It has Anvils"),
        (f"{POSSESSION}/similar?limit=51", None, 400, "<= 50"),
        (f"{ROOT}/search", {"ball": []}, 400, "length >= 1"),
        (f"{ROOT}/search", {"ball": [[1, 1]] * 2001}, 400, "length <= 2000"),
        (f"{ROOT}/search", {"ball": [[1, 1e300]]}, 400, "<= 124"),
        (f"{ROOT}/search", {"ball": [[1, 1]], "players": [[[1, 1]]] * 4}, 400, "length <= 3"),
    ],
    ids=range(10),
)
def test_bad_requests_are_told_why(client, path, body, status, words):
    answer = client.request("POST" if body else "GET", path, json=body)
    assert answer.status_code == status
    assert words in answer.json()["detail"]


def test_searches_past_the_queue_are_refused(client):
    room = client.litestar.state.tracking_shelf._room
    with ExitStack() as waiting:
        for _ in range(MOST_SEARCHES):
            waiting.enter_context(room)
        assert client.get(f"{POSSESSION}/similar").status_code == 503
    assert client.get(f"{POSSESSION}/similar").status_code == 200


def test_tracking_is_private(client, connect):
    private = connect(public=False)
    del private.headers["Authorization"]
    assert {private.get(path).status_code for path in (POSSESSION, *NEED_A_FIT)} == {401}
    assert private.post(f"{ROOT}/search", json={"ball": [[1, 1]]}).status_code == 401
