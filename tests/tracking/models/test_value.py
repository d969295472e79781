from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from scipy.special import expit

from fairline.tracking import court
from fairline.tracking.possessions import NOBODY, Ending
from fairline.tracking.simulated_play import REBOUND_CHANCE
from fairline.tracking.simulation import simulate
from fairline.tracking.timeline import LiveTimeline, Timeline
from fairline.tracking.value import chain
from fairline.tracking.value.court_value import value_court
from fairline.tracking.value.decisions import Shot
from fairline.tracking.value.events import Event, Events
from tests.tracking.models import held_out
from tests.tracking.models.edits import cut


@pytest.fixture
def play(league):
    return next(each for each in league.spells if len(each) > 15 and len(each.passes) > 2)


def test_held_out_games_are_calibrated_and_too_sure_a_model_is_caught(league):
    """So few games cannot show the gains, which the real ones are held to."""
    games = {f"simulated-{number}" for number in range(13, 21)}
    scored = held_out.score(*held_out.split(league.spells, games))
    assert [name for name, passed in held_out.calibration(scored).items() if not passed] == []

    too_sure = scored._replace(value=scored.value + 2 * scored.lead)
    failed = {name for name, passed in held_out.verdicts(too_sure).items() if not passed}
    assert failed >= {"has a slope near 1", "has no drift at any level", "beats a constant"}


def test_a_value_reads_neither_later_frames_nor_the_ending(league_fit, play):
    whole = league_fit.values(play)
    for frames in range(1, len(play)):
        so_far = replace(
            cut(play, frames), ending=Ending.TURNOVER, shot_value=0, points=0, kept=True, to_come=0
        )
        assert league_fit.values(so_far) == pytest.approx(whole[:frames], abs=1e-12)


def test_a_value_is_the_same_alone_and_among_others(league, league_fit):
    plays = league.spells[:40]
    alone = np.concatenate([league_fit.values(each) for each in plays])
    assert league_fit.process.values(LiveTimeline.of(plays)) == pytest.approx(alone, abs=1e-12)


def test_strangers_are_average_players(league_fit, play):
    low, high = (replace(play, attacker_ids=play.attacker_ids + shift) for shift in (-99, 10**6))
    low = replace(low, attacker_ids=-low.attacker_ids)
    assert league_fit.values(low) == pytest.approx(league_fit.values(high))
    assert league_fit.values(low) != pytest.approx(league_fit.values(play))


def test_the_rim_room_and_time_are_each_worth_something(league_fit, play):
    def value(place, room, clock):
        first = cut(play, 1)
        attackers = np.array([[place, (26, 10), (26, 40), (4, 2), (4, 48)]], dtype=float)
        defenders = 0.8 * attackers + 0.2 * court.HOOP
        defenders[0, 0] = np.add(place, (0, room))
        changes = {
            "attackers": attackers,
            "defenders": defenders,
            "ball": np.array([[*place, 3.5]]),
            "shot_clock": np.array([clock]),
        }
        return league_fit.values(replace(first, **changes))[0]

    assert value((7, 25), 8, 12.0) > value((7, 25), 1, 12.0)
    assert value((7, 25), 3, 12.0) > value((33, 25), 3, 12.0) + 0.05
    assert value((33, 25), 3, 12.0) > value((33, 25), 3, 0.5) + 0.2


def test_each_of_the_chains_values_is_the_mean_of_those_that_follow(league_fit):
    process = league_fit.process
    tables, line_up = process.chain, np.arange(5)
    skills, pull = process.decisions.skills.means[line_up], process.pull[line_up]
    values = tables.solve(skills[None], pull[None])[:, 0]
    for tick, man, state in np.random.default_rng(0).integers((3, 0, 0), values.shape, (30, 3)):
        log_odds = tables.log_odds[tick, state] + skills[man, chain.ZONE[state]]
        landing = tables.landing[tables.phases[tick], state] * pull[:, chain.ZONE]
        landing[man] = 0
        by_tick = (values * landing).sum(axis=(1, 2)) / landing.sum()
        following = [
            tables.payoffs.of_shot(
                Shot(expit(log_odds[4]), tables.is_three[state], tables.rebounded[state])
            ),
            0,
            tables.payoffs.foul,
            np.interp(tick - tables.pass_ticks, range(len(values)), by_tick),
            tables.keeping[tables.phases[tick], state] @ values[tick - 1, man],
        ]
        odds = [*np.exp(log_odds[:4]), 1]
        assert values[tick, man, state] == pytest.approx(np.average(following, weights=odds))


def test_the_hazards_add_up_to_the_events(league, league_fit):
    timeline = LiveTimeline.of(league.spells[:1000])
    events = Events.of(timeline, timeline.sight.holder)
    held = np.flatnonzero(timeline.carrier != NOBODY)
    options = league_fit.process.decisions.options(league_fit.process.observe(timeline).take(held))
    odds = np.column_stack([*options.endings[..., 0, 0], options.passes.sum(axis=2)])
    expected = (odds / (1 + odds.sum(axis=1, keepdims=True))).sum(axis=0)
    kinds = Event.SHOT, Event.TURNOVER, Event.FOUL, Event.PASS
    counts = np.array([len(events.frames(kind)) for kind in kinds])
    assert (np.abs(expected - counts) < 3 * np.sqrt(counts)).all()


def test_events_stop_at_a_whistle_and_a_flight_leads_to_the_ending(play):
    carrier = np.array([0, 0, NOBODY, 3, 3, 1, NOBODY, 1, NOBODY])
    holder = np.array([0, 0, 0, 3, 3, 1, 1, 1, 1])
    play = replace(cut(play, 9), resumed=np.isin(range(9), (0, 5)), ending=Ending.FOULED)
    sight = play.sight._replace(holder=holder, loose=(carrier == NOBODY).astype(int))
    timeline = LiveTimeline.of([replace(play, sight=sight)] * 2)
    events = Events.of(timeline, timeline.sight.holder)
    names = "KEEP PASS PASS KEEP UNSEEN KEEP KEEP FOUL FOUL"
    assert " ".join(Event(kind).name for kind in events.kind) == f"{names} {names}"
    assert events.next_carrier[1:3].tolist() == [3, 3]
    assert events.flights(Event.FOUL).tolist() == [8, 17]


def test_an_offensive_rebound_is_worth_the_values_that_follow_it(league, league_fit):
    process = league_fit.process
    following = [cut(after, 1) for miss, after in pairwise(league.spells) if miss.kept]
    values = process.values(LiveTimeline.of(following))
    assert process.decisions.payoffs.rebound == pytest.approx(values.mean())
    assert process.chain.rebounded == pytest.approx(REBOUND_CHANCE, abs=0.07)


@pytest.mark.parametrize("measure", ["value_added", "shot_satisfaction"])
def test_better_shooters_rate_higher_than_others_in_their_position(league, league_fit, measure):
    players = sorted(league_fit.attackers, key=lambda each: each.player % 5)
    truth = np.reshape([league.skills[each.player].making for each in players], (5, -1))
    found = np.reshape([getattr(each, measure).value for each in players], (5, -1))
    found -= found.mean(axis=1, keepdims=True)
    assert np.corrcoef(truth.ravel(), found.ravel())[0, 1] > 0.3


def test_court_value_finds_where_the_league_and_one_team_send_the_ball():
    def only_toward_low_y(each):
        """Team 1's passes to the other side are hidden behind whistles."""
        resumed = each.resumed.copy()
        for thrown, caught, passer, receiver in each.passes:
            away = each.attackers[thrown, receiver, 1] > each.attackers[thrown, passer, 1]
            resumed[caught] = each.team == 1 and away
        return replace(each, resumed=resumed)

    plays = simulate(games=24, possessions_per_game=60).spells
    found = value_court(Timeline.of([only_toward_low_y(each) for each in plays]))
    x, y = np.meshgrid(found.x, found.y)
    reach = court.distance(np.dstack([x, y]))
    league = np.array(found.league.values)
    assert league[reach < 8].mean() > league[reach > 26].mean() + 1

    def lean(team):
        values = np.array(team.values)
        return values[y < 20].mean() - values[y > 30].mean()

    first, *others = found.teams
    assert lean(first) > 1 + max(map(lean, others))
    assert (np.array(first.sds) > found.league.sds).all()
    assert sum(team.passes for team in found.teams) == found.league.passes
