"""Every feed, through each way in which its service can fail."""

import datetime as dt
import logging
import traceback
from dataclasses import replace
from urllib.parse import quote_plus

import pytest

from fairline.bot.live_feed import SPENT
from fairline.domain.errors import UnavailableError
from fairline.feeds.live import odds_api
from fairline.feeds.live.client import Client, Limits
from fairline.store.backups import back_up
from tests.feeds.live.loopback import Reply
from tests.feeds.live.outside import CFBD_KEY, ODDS_KEY, at_first, renaming

FEEDS = ("espn-schedule", "nflverse", "cfbd", "kalshi", "polymarket", "odds-api")
METERED = ("odds-api", "cfbd")
FAULTS = {
    "429": lambda *_: Reply({"error_code": "EXCEEDED_FREQ_LIMIT"}, 429),
    "500": lambda *_: Reply("<h1>Down</h1>", 500),
    "cut": lambda _, reply: replace(reply, cut=True),
}


class Trial:
    """One feed, with a played game and one to come."""

    def __init__(self, rig, feed):
        self.rig, self.feed, self.host = rig, feed, feed.removesuffix("-schedule")
        self.league = "ncaaf" if feed == "cfbd" else "nfl"
        rig.add(hours=-24 * 7, score=(21, 20))
        rig.add()
        if feed in ("kalshi", "polymarket", "odds-api"):
            rig.cycle("espn-schedule")

    def cycle(self, fault=None):
        self.rig.outside.faults = {self.host: fault} if fault else {}
        return self.rig.cycle(self.feed, league=self.league)

    @property
    def quotes(self):
        return self.rig.quotes(self.host, self.league)

    @property
    def calls(self):
        return len(self.rig.calls(self.host))


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("feed", FEEDS)
def test_a_passing_fault_is_tried_again_after_a_wait(rig, feed, fault):
    trial = Trial(rig, feed)
    assert trial.cycle(at_first(2, FAULTS[fault])) == []
    assert trial.quotes
    assert max(rig.sleeps) >= 2


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("feed", FEEDS)
def test_a_lasting_fault_shows_until_it_is_over_and_is_not_hammered(rig, feed, fault):
    trial = Trial(rig, feed)
    (problem,) = trial.cycle(FAULTS[fault])
    assert ("no whole answer" if fault == "cut" else f"answered {fault}") in problem
    assert (trial.quotes, trial.calls) == ([], 3)
    assert trial.cycle() == [problem]
    assert trial.calls == 3
    rig.wait(hours=12)
    assert trial.cycle() == []
    assert trial.quotes


@pytest.mark.parametrize(
    ("feed", "old", "new", "named"),
    [
        ("espn-schedule", '"completed"', '"finished"', "`completed`"),
        ("espn-schedule", '"events"', '"games"', "`events`"),
        ("nflverse", "spread_line", "spread", "spread_line"),
        ("cfbd", '"homePoints"', '"homeScore"', "`homePoints`"),
        ("cfbd", '"spread": -', '"spread": ', "has the spread 3.5"),
        ("kalshi", "yes_ask_dollars", "yes_ask", "`yes_ask_dollars`"),
        ("kalshi", "quadratic", "flat", "'flat' fee"),
        ("kalshi", "$0.50", "nothing", "do not split a tie"),
        ("polymarket", "sportsMarketType", "kind", "no market of a type"),
        ("polymarket", "acceptingOrders", "open", "whether it takes orders"),
        ("polymarket", "feeSchedule", "fees", "does not state its fee"),
        ("polymarket", '"line": -3.5', '"line": 3.5', "is not Buffalo at +3.5"),
        ("polymarket", "50-50", "at a fair price", "do not split"),
        ("polymarket", '"nfl"', '"football"', "no sport 'nfl'"),
        ("odds-api", '"point"', '"handicap"', "has no point"),
        ("odds-api", '"price": 1.95', '"price": -105', "price"),
    ],
)
def test_a_changed_field_is_named_and_nothing_is_made_of_it(rig, feed, old, new, named):
    trial = Trial(rig, feed)
    (problem,) = trial.cycle(renaming(old, new))
    assert named in problem
    assert trial.quotes == []


@pytest.mark.parametrize("feed", FEEDS)
def test_an_empty_answer_loses_nothing(rig, feed):
    trial = Trial(rig, feed)
    trial.cycle()
    before = trial.quotes, rig.games(trial.league), trial.calls
    rig.outside.matches.clear()
    rig.wait(hours=12)
    assert trial.cycle() == (["games.csv has no games."] if feed == "nflverse" else [])
    assert (trial.quotes, rig.games(trial.league)) == before[:2]
    assert trial.calls > before[2]


@pytest.mark.parametrize("feed", FEEDS)
def test_an_answer_past_the_size_limit_is_refused(rig, feed):
    trial = Trial(rig, feed)
    rig.limits["body_bytes"] = 20
    assert "sent more than 20 bytes" in trial.cycle()[0]
    assert trial.calls == 1


def test_a_silent_service_times_out(rig):
    trial = Trial(rig, "kalshi")
    rig.limits["silence_seconds"] = 0.05
    assert "ReadTimeout" in trial.cycle(lambda _, reply: rig.server.closing.wait() and reply)[0]


def test_a_short_retry_after_is_waited_out_and_a_long_one_is_kept(rig):
    trial = Trial(rig, "kalshi")
    assert trial.cycle(at_first(1, lambda *_: Reply("", 429, {"Retry-After": 17}))) == []
    assert 17 in rig.sleeps
    rig.wait(hours=2)
    trial.cycle(lambda *_: Reply("", 429, {"Retry-After": 7200}))
    assert rig.state("kalshi").held_until == rig.now + dt.timedelta(hours=2)


@pytest.mark.parametrize("feed", METERED)
def test_a_spent_quota_is_told_from_a_bad_key_and_waits_for_its_renewal(rig, feed):
    trial = Trial(rig, feed)
    rig.outside.quota[feed] = 0
    assert "the quota is spent" in trial.cycle()[0]
    rig.wait(hours=6)
    assert trial.cycle() == [SPENT]
    assert trial.calls == 1

    rig.outside.quota[feed] = 500
    rig.wait(hours=7)
    trial.cycle()
    assert rig.outside.quota[feed] == 500
    assert trial.cycle() == []
    assert trial.quotes


@pytest.mark.parametrize("feed", METERED)
def test_a_bad_key_names_its_setting(rig, feed):
    trial, setting = Trial(rig, feed), f"FAIRLINE_{feed.upper().replace('-', '_')}_KEY"
    rig.environment[setting] = "the-wrong-key"
    (problem,) = trial.cycle()
    assert f"Check {setting}" in problem
    assert "the-wrong-key" not in problem
    assert trial.calls == 1


def echo(status):
    def fault(call, _):
        return Reply({"message": call.query.get("apiKey") or call.headers["Authorization"]}, status)

    return fault


@pytest.mark.parametrize("feed", METERED)
def test_no_key_reaches_a_log_a_status_or_the_database(rig, feed, caplog, tmp_path):
    caplog.set_level(logging.DEBUG)
    trial, problems, stored = Trial(rig, feed), [], ""
    key = ODDS_KEY if feed == "odds-api" else CFBD_KEY
    in_an_event = renaming("Buffalo", key) if feed == "odds-api" else None
    for fault in (*FAULTS.values(), echo(401), echo(422), echo(500), echo(302), in_an_event):
        problems += trial.cycle(fault)
        back_up(rig.database, tmp_path / "backup", replace=True)
        stored += (tmp_path / "backup").read_text("latin-1")
        rig.wait(hours=5)
    assert "HTTP Request" in caplog.text
    assert sum("[key]" in problem for problem in problems) >= 3
    assert "[key]" in stored
    for text in (caplog.text, str(problems), stored):
        assert key not in text
        assert quote_plus(key) not in text


def test_no_key_is_in_a_traceback(rig):
    rig.outside.faults["odds-api"] = FAULTS["cut"]
    client = Client(odds_api.SERVICE, f"{rig.server.url}/odds-api", ODDS_KEY, Limits(attempts=1))
    with pytest.raises(UnavailableError) as caught:
        client.content("/sports")
    client.close()
    assert caught.value.__context__ is None
    assert ODDS_KEY not in "".join(traceback.format_exception(caught.value))
