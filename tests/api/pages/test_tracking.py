import re

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from fairline.domain.kinds import PLAYER_KINDS, Kind
from fairline.refits import request_refit
from fairline.tracking.games import Names
from fairline.worker.jobs import run_next_job
from tests.api.pages.names import MARKUP
from tests.browser import PHONE, watched_page
from tests.processes import client_on, environment, eventually, free_port, started
from tests.tracking.games import add_fit, add_games, games, opening

VIEWS = [
    f"/tracking?view={view}"
    for view in ("replay", "similar", "matchups", "defenders", "attackers", "court&team=1")
]


def test_the_page_says_what_it_is_waiting_for(database, connect):
    client = connect()
    assert "fairline tracking import" in client.get("/tracking").text
    add_games(database, [replace(opening(), frames=opening().frames[:2], plays=[])])
    assert "no whole possession" in client.get("/tracking").text
    add_games(database, [opening()])
    for view in VIEWS:
        assert "fairline tracking fit --league nba" in client.get(view).text, view
    assert "<possession-replay" in client.get("/tracking").text
    request_refit(database, None, "nba", kind=Kind.TRACKING)
    assert "A fit is queued" in client.get("/tracking").text
    run_next_job(database, "worker", kinds=PLAYER_KINDS)
    assert "Import more games" in client.get("/tracking").text
    assert client.get("/tracking?possession=999").status_code == 404


@pytest.fixture
def page(database, browser, tmp_path):
    """Every team, player and play has a name that is markup."""
    odd = [
        replace(
            each,
            names=Names(
                *(
                    {key: f"{MARKUP} {key}" for key in names}
                    for names in (each.names.teams, each.names.players)
                )
            ),
            plays=[replace(play, description=MARKUP) for play in each.plays],
        )
        for each in games()
    ]
    add_games(database, odd)
    add_fit(database)
    port = free_port()
    with (
        started(environment(tmp_path), tmp_path / "api.log", "api", "--port", port),
        client_on(port) as api,
        watched_page(browser, f"http://127.0.0.1:{port}", viewport=PHONE) as opened,
    ):
        eventually(lambda: api.get("/ready").is_success)
        yield opened


def test_a_possession_is_replayed_and_searched_for_and_names_stay_text(page):
    for view in VIEWS:
        assert page.goto(view).ok
        expect(page.locator("main")).to_contain_text(MARKUP)
        assert page.locator("main b, main img").count() == 0, view
        assert page.evaluate("document.documentElement.scrollWidth - innerWidth") == 0, view

    page.goto("/tracking?view=defenders")
    page.get_by_role("link", name="Rim").click()
    [busiest] = page.request.get("/v1/leagues/nba/tracking/defenders?limit=1").json()
    at_rim = busiest["zones"][0]["accuracy"]
    expect(page.locator("tbody tr").first).to_contain_text(f"{at_rim['low']:.2f}")

    served = page.request.get("/v1/leagues/nba/tracking/games/simulated-2/possessions/3").json()
    page.clock.install()
    page.goto("/tracking?game=simulated-2&possession=3")
    page.get_by_role("slider").press("ArrowRight")
    frame = served["frames"][1]
    expect(page.locator("[data-shows=value]")).to_have_text(f"{frame['value']:.2f}")
    for line, place, man in zip(
        page.locator("line.matchup").all(), frame["defenders"], frame["guarding"], strict=True
    ):
        ends = [float(line.get_attribute(name)) for name in ("x1", "y1", "x2", "y2")]
        assert ends == [*place, *frame["attackers"][man]]
    page.get_by_role("button", name="Play").click()
    page.clock.run_for(30_000)
    expect(page.get_by_role("slider")).to_have_value(str(len(served["frames"]) - 1))
    expect(page.get_by_role("button", name="Play")).to_be_visible()

    page.get_by_role("link", name="Find similar plays").click()
    expect(page.locator(".plays a")).to_have_count(10)
    page.locator(".plays a").nth(1).click()
    expect(page).to_have_url(re.compile(r"game=simulated-\d&possession=\d+$"))
    expect(page.locator(".court .carrying")).to_have_count(1)
