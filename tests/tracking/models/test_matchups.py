from collections import Counter
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest
from msgspec.structs import astuple
from scipy.special import softmax

from fairline.tracking import court
from fairline.tracking.matchups.defence import rate_defenders
from fairline.tracking.matchups.guarding import NEUTRAL, Guarding, fit_guarding
from fairline.tracking.possessions import Ending
from fairline.tracking.roles import find_roles
from fairline.tracking.simulation import WEIGHTS, simulate
from fairline.tracking.tables import MatchupWeights
from fairline.tracking.timeline import Timeline
from tests.tracking.models.edits import cut


@pytest.mark.parametrize("weights", [WEIGHTS, MatchupWeights(0.8, 0.15, 0.05)])
def test_weights_and_assignments_are_recovered_from_a_neutral_start(weights):
    made_up = simulate(games=2, weights=weights)
    timeline = Timeline.of(made_up.spells)
    model = fit_guarding(timeline)
    assert astuple(NEUTRAL.weights) == pytest.approx([1 / 3] * 3)
    assert astuple(model.weights) == pytest.approx(astuple(weights), abs=0.02)

    truth = np.concatenate(made_up.guarding)
    found = (model.chances(timeline).argmax(axis=2) == truth).mean()
    feet = court.distance(timeline.defenders[:, :, None], timeline.attackers[:, None])
    assert found > 0.94
    assert found > (feet.argmin(axis=2) == truth).mean() + 0.05


def test_the_chances_are_those_of_a_sum_over_every_path(league):
    short = cut(next(each for each in league.spells if len(each) > 5 and each.carrier[4] >= 0), 5)
    short = replace(short, resumed=np.array([True, False, False, True, False]))
    model = Guarding(WEIGHTS, variance=60.0, switching=0.1)
    stations = WEIGHTS.man * short.attackers + WEIGHTS.ball * short.ball[:, None, :2]
    misses = court.distance(stations + WEIGHTS.hoop * court.HOOP, short.defenders[:, 2, None]) ** 2

    def log_chance(path):
        moves = [0.9 if before == after else 0.025 for before, after in pairwise(path)]
        return np.log(moves)[~short.resumed[1:]].sum() - misses[range(5), path].sum() / 120

    paths = list(product(range(5), repeat=5))
    expected = np.tensordot(softmax(list(map(log_chance, paths))), np.eye(5)[paths], 1)
    assert model.chances(Timeline.of([short]))[:, 2] == pytest.approx(expected)


def test_the_box_score_shares_out_exactly_what_each_player_scored(league, league_fit):
    game = league.spells[:100]
    scored, shared = Counter(), Counter()
    for each in game:
        scored[each.last_carrier_id] += each.points
    lines = league_fit.box_score(game)
    for line in lines:
        shared[line.attacker] += line.points
        assert line.defender // 100 == line.team != line.attacker // 100
    assert all(shared[man] == pytest.approx(scored[man], abs=1e-2) for man in shared | scored)
    shots = sum(each.shot_value > 0 for each in game)
    assert sum(line.shots for line in lines) == pytest.approx(shots, abs=1e-2)
    assert league_fit.box_score([]) == []


def test_points_are_shared_by_time_and_a_substitute_gets_only_his_own(league, league_fit):
    play = next(each for each in league.spells if len(each) >= 12 and each.points)
    spots = np.array([(30, 25), (22, 6), (22, 44), (4, 3), (4, 47)], dtype=float)
    ball = np.append(spots[0], 3)
    stations = WEIGHTS.man * spots + WEIGHTS.ball * spots[0] + WEIGHTS.hoop * court.HOOP
    defender_ids = np.tile([1, 2, 3, 4, 5], (12, 1))
    defender_ids[:4, 0] = 6
    play = replace(
        cut(play, 12),
        attackers=np.tile(spots, (12, 1, 1)),
        defenders=np.array([stations] * 10 + [stations[[1, 0, 2, 3, 4]]] * 2),
        defender_ids=defender_ids,
        ball=np.tile(ball, (12, 1)),
        carrier=np.zeros(12, dtype=int),
        points=2,
    )
    on_scorer = {
        line.defender: (round(line.seconds, 3), round(line.points, 3))
        for line in league_fit.box_score([play])
        if line.attacker == play.last_carrier_id
    }
    assert on_scorer == {6: (2.0, 0.0), 1: (3.0, 1.5), 2: (1.0, 0.5)}


def beside_truth(league, fitted, effect):
    """Log odds: the truth, and each estimate with its bounds."""
    truth = np.array([getattr(league.skills[each.player], effect) for each in fitted.defenders])
    found = np.log([astuple(getattr(each, effect)) for each in fitted.defenders])
    return truth - truth.mean(), *found.T


@pytest.mark.parametrize("effect", ["frequency", "accuracy"])
def test_defenders_effects_follow_the_truth(league, league_fit, effect):
    truth, found, _, _ = beside_truth(league, league_fit, effect)
    assert np.corrcoef(found, truth)[0, 1] > 0.3


def test_intervals_hold_the_true_effect_on_accuracy(league, league_fit):
    truth, _, low, high = beside_truth(league, league_fit, "accuracy")
    assert ((low < truth) & (truth < high)).mean() >= 0.75


def test_an_effect_in_one_zone_is_found_there(league):
    def blocked(each):
        at_rim = court.distance(each.attackers[-1, each.carrier[-1]]) < 9
        return each.ending == "made" and at_rim and each.opponent == 1

    plays = [replace(p, ending=Ending.MISSED, points=0) if blocked(p) else p for p in league.spells]
    timeline = Timeline.of(plays)
    rated = rate_defenders(timeline, fit_guarding(timeline).chances(timeline), find_roles(timeline))
    centre = next(each for each in rated if each.player == 104)
    rim, _, three = centre.zones
    assert rim.accuracy.high < 1
    assert rim.accuracy.value < three.accuracy.value / 1.2
    assert sum(zone.shots for zone in centre.zones) == pytest.approx(centre.shots)
