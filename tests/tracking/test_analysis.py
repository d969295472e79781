from itertools import pairwise

import numpy as np
import pytest
from msgspec.structs import replace

from fairline.domain.errors import InvalidInputError
from fairline.tracking import blobs
from fairline.tracking.analysis import analyse
from fairline.tracking.control import directions
from fairline.tracking.court import distance, turned
from fairline.tracking.plays import Play, PlayKind, outcomes, runs_of
from fairline.tracking.possessions import Ending
from fairline.tracking.receipts import total
from fairline.tracking.shot_clock import LEAST_GUESS, shot_clock_of
from tests.tracking.games import at_25_hz, games, opening, truth
from tests.tracking.reference import reference_analyses, reference_spells


def ending(spell):
    return (
        spell.period,
        spell.team,
        spell.ending,
        spell.shot_value,
        spell.points,
        spell.number,
        spell.kept,
        spell.to_come,
    )


def test_simulated_possessions_are_recovered_from_their_frames():
    found = [one for game in games() for one in analyse(game).game.spells()]
    assert list(map(ending, found)) == list(map(ending, truth()))
    same = passes = true_passes = 0
    for ours, true in zip(found, truth(), strict=True):
        _, at, true_at = np.intersect1d(ours.game_clock, true.game_clock, return_indices=True)
        np.testing.assert_allclose(ours.attackers[at], true.attackers[true_at], atol=0.01)
        same += (ours.carrier[at] == true.carrier[true_at]).sum()
        passes, true_passes = passes + len(ours.passes), true_passes + len(true.passes)
    assert same / sum(map(len, truth())) > 0.9
    assert passes == pytest.approx(true_passes, rel=0.15)


def test_25_hz_gives_the_possessions_that_2_hz_does():
    coarse, fine = (analyse(each).game for each in (games()[0], at_25_hz(games()[0])))
    assert len(fine.recording.frames) > 12 * len(coarse.recording.frames)
    assert list(map(ending, fine.spells())) == list(map(ending, coarse.spells()))
    assert fine.frames.step == pytest.approx(0.5, abs=0.03)


def test_each_period_has_its_own_direction():
    frames = games()[0].frames
    late = frames.period == 2
    changed = replace(frames, ball=frames.ball.copy(), places=frames.places.copy())
    changed.ball[late, :2], changed.places[late] = (
        turned(frames.ball[late, :2]),
        turned(frames.places[late]),
    )
    assert directions(frames)[:, 0].all()
    assert (directions(changed)[:, 0] == ~late).all()


def test_shots_are_found_without_the_play_by_play():
    listed, alone = analyse(games()[0]), analyse(replace(games()[0], plays=[]))
    assert listed.shots.matched == listed.shots.listed
    assert alone.shots.found == listed.shots.found <= 1.05 * listed.shots.listed
    assert {each.ending for each in alone.game.possessions} == {Ending.UNKNOWN}
    ours, true = (
        {span.last for each in found.game.possessions for span in each.spans[:-1]}
        for found in (alone, listed)
    )
    assert ours >= true > set(), "possessions run on through these misses"
    shots = {each.game_clock[-1] for each in listed.game.spells() if each.shot_value}
    assert shots <= {each.game_clock[-1] for each in alone.game.spells()}


def test_a_possession_runs_on_through_an_offensive_rebound():
    game = analyse(games()[0]).game
    assert [each.side for each in game.possessions] == [0, 1] * 30
    miss = next(each for each in truth() if each.kept and each.to_come)
    possession = game.possessions[miss.number - 1]
    assert possession.spans[0].ending is Ending.MISSED
    assert possession.points == possession.spans[-1].points == miss.to_come
    assert possession.offensive_rebounds == len(possession.spans) - 1 > 0


def test_a_possession_that_ends_in_a_gap_keeps_its_points_and_a_gap_within_one_is_bridged():
    game = games()[0]
    first, second = [each for each in truth()[:25] if len(each) > 20 and not each.kept][:2]
    clock = np.where(game.frames.period == 1, game.frames.game_clock, -99)
    over_the_end = (clock < first.game_clock[-6]) & (clock > first.game_clock[-1] - 4)
    in_the_middle = (clock < second.game_clock[5]) & (clock > second.game_clock[17])
    holed = analyse(replace(game, frames=game.frames[~over_the_end & ~in_the_middle])).game
    assert holed.frames.gaps().tolist() == [6.5, 6]
    *_, unseen = holed.spells_of(first.number)
    assert (unseen.ending, unseen.to_come) == (Ending.UNKNOWN, first.points)
    assert holed.possessions[first.number - 1].ending is first.ending
    *_, bridged = holed.spells_of(second.number)
    assert ending(bridged) == ending(second)
    assert bridged.game_clock[bridged.resumed][-1] == second.game_clock[17]


@pytest.mark.parametrize("rebounded", [False, True])
def test_a_possession_that_the_buzzer_ends_scores_nothing(rebounded):
    last = next(b for a, b in pairwise(truth()[3:]) if len(b) > 12 and a.kept == rebounded)
    game, end = games()[0], last.game_clock[-3]
    frames = game.frames[(game.frames.period == 1) & (game.frames.game_clock >= end)]
    plays = [
        replace(each, game_clock=each.game_clock - end)
        for each in game.plays
        if each.period == 1 and each.game_clock > end
    ]
    frames = replace(frames, game_clock=frames.game_clock - end)
    found = analyse(replace(game, frames=frames, plays=plays)).game.possessions
    assert (len(found), found[-1].ending, found[-1].points) == (last.number, Ending.EXPIRED, 0)


def test_a_substitute_takes_the_column_of_the_player_who_left():
    frames = games()[0].frames[:2]
    ids = np.array([[1, 2, 3, 4, 5, 11, 12, 13, 14, 15], [2, 3, 4, 5, 6, 10, 11, 12, 13, 14]])
    steady = replace(frames, player_ids=ids, places=np.stack([ids, ids], axis=-1)).steadied()
    assert steady.player_ids[1].tolist() == [6, 2, 3, 4, 5, 11, 12, 13, 14, 10]
    assert (steady.places[..., 0] == steady.player_ids).all()


def test_a_stuck_or_early_reset_shot_clock_is_counted_down_instead():
    game, true = opening(), next(each for each in truth() if len(each) > 12)
    clock = game.frames.shot_clock.copy()
    clock[np.isin(game.frames.game_clock, true.game_clock[[6, 8, 9, 10]])] = [np.nan, 24, 24, 24]
    found = analyse(replace(game, frames=replace(game.frames, shot_clock=clock))).game
    mended = next(found.spells_of(true.number)).in_hand()
    assert mended.shot_clock.tolist() == true.shot_clock.tolist()


def test_a_clock_that_stays_stuck_is_never_counted_down_to_the_last_seconds():
    frames = games()[0].frames[:80]
    ball = np.tile([30.0, 25, 3], (80, 1))
    stuck = replace(frames, ball=ball, places=0 * frames.places, shot_clock=np.full(80, 24.0))
    stuck = replace(stuck, player_ids=0 * frames.player_ids)
    assert shot_clock_of(stuck, attacks_left=True)[[0, 10, -1]].tolist() == [24, 19, LEAST_GUESS]


def test_free_throws_join_the_basket_or_the_foul_that_earned_them():
    def free_throw(clock, made, team=1):
        return Play(1, clock, PlayKind.FREE_THROW, team, 7, 1, made)

    plays = [
        *(free_throw(600, True), Play(1, 600, PlayKind.FIELD_GOAL, 1, 7, 3, True)),
        *(free_throw(580, True), free_throw(580, False), free_throw(580, True)),
        *(Play(1, 560, PlayKind.FIELD_GOAL, 1, 7, 2, False), free_throw(560, True, team=2)),
    ]
    assert [(each.team, each.ending, each.points) for each in outcomes(plays)] == [
        *((1, Ending.MADE, 4), (1, Ending.FOULED, 2), (1, Ending.MISSED, 0), (2, Ending.FOULED, 1))
    ]


def test_free_throws_stay_ahead_of_the_other_teams_basket_of_the_same_second():
    plays = [
        Play(1, 632, PlayKind.FREE_THROW, 1, 7, 1, True),
        Play(1, 632, PlayKind.FIELD_GOAL, 2, 8, 2, True),
    ]
    assert [each.team for each in outcomes(plays)] == [1, 2]


def test_real_possessions_follow_one_another(reference_data):
    for analysed in reference_analyses(reference_data):
        firsts = [span.first for each in analysed.game.possessions for span in each.spans]
        assert firsts == sorted(firsts), analysed.game.recording.game


def test_a_team_keeps_the_ball_after_a_miss_but_not_after_a_basket_or_a_period():
    def shot(period, clock, made):
        return Play(period, clock, PlayKind.FIELD_GOAL, 1, 7, 2, made)

    and_one = [shot(1, 590, True), Play(1, 590, PlayKind.FREE_THROW, 1, 7, 1, False)]
    plays = [
        shot(1, 600, False),
        *and_one,
        shot(1, 588, True),
        shot(1, 1, False),
        shot(2, 700, True),
    ]
    runs = runs_of(outcomes(plays))
    assert [[each.points for each in run] for run in runs] == [[0, 2, 2], [0], [2]]


def test_another_games_play_by_play_is_refused():
    game = games()[0]
    late = [replace(play, game_clock=720 - play.game_clock) for play in game.plays]
    with pytest.raises(InvalidInputError, match=r"the frames show only \d+ of the play-by-play's"):
        analyse(replace(game, plays=late))
    with pytest.raises(InvalidInputError, match="the play-by-play has team 99"):
        analyse(replace(game, plays=[replace(game.plays[0], team=99)]))


@pytest.mark.parametrize("frames", [1, 2, 5])
def test_a_few_frames_hold_no_possession(frames):
    game = analyse(replace(opening(), frames=opening().frames[:frames], plays=[])).game
    assert blobs.decode(blobs.encode(game)).spells() == []


def test_a_blob_gives_back_every_figure_and_is_small():
    recording = at_25_hz(opening())
    recording.frames.shot_clock[:50] = np.nan
    game = analyse(recording).game
    blob = blobs.encode(game)
    back = blobs.decode(blob)
    for name in recording.frames.__struct_fields__:
        np.testing.assert_array_equal(*(getattr(g.recording.frames, name) for g in (back, game)))
    assert (back.possessions, back.recording.plays) == (game.possessions, recording.plays)
    np.testing.assert_array_equal(back.carriers, game.carriers)
    np.testing.assert_array_equal(back.holders, game.holders)
    assert len(blob) < 25 * len(recording.frames)


def test_real_shots_are_found_in_the_games_that_set_no_threshold(reference_data):
    left_out = [each for n, each in enumerate(reference_analyses(reference_data)) if n % 3]
    shots = total([each.shots for each in left_out])
    assert shots.matched / shots.listed >= 0.82
    assert shots.matched / shots.found >= 0.85
    assert shots.same_player / shots.matched >= 0.9


def test_real_spells_keep_their_promises(reference_data):
    spells = reference_spells(reference_data)
    for each in spells:
        assert (np.diff(each.game_clock) < 0).all()
        assert np.isfinite(each.shot_clock).all()
        assert each.carrier[0] >= 0
    fouled = [each for each in spells if each.ending is Ending.FOULED]
    assert np.mean([each.resumed[-1] for each in fouled]) < 0.05, "they end on the free throw"
    shots = [each for each in spells if each.shot_value]
    assert np.mean([each.ball[-1, 0] < 47 for each in shots]) > 0.98
    flying = np.vstack([each.ball[len(each.in_hand()) :] for each in shots])
    assert not ((distance(flying[:, :2]) <= 5) & (flying[:, 2] >= 8)).any(), "one shows the rim"


def test_real_possessions_score_what_the_play_by_plays_do(reference_data):
    games = [each.game for each in reference_analyses(reference_data)]
    runs = [run for game in games for run in runs_of(outcomes(game.recording.plays))]
    found = [p.points for game in games for p in game.possessions if p.ending is not Ending.UNKNOWN]
    assert 0.95 * len(runs) < len(found) <= len(runs)
    listed = np.mean([sum(each.points for each in run) for run in runs])
    assert np.mean(found) == pytest.approx(listed, abs=0.01)
