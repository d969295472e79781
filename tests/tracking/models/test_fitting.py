from dataclasses import replace

import msgspec
import numpy as np
import pytest

from fairline.domain.errors import FitError
from fairline.domain.packing import pack, unpack
from fairline.tracking.fitted import Fitted
from fairline.tracking.fitting import fit
from fairline.tracking.possessions import NOBODY, Ending
from fairline.tracking.simulation import simulate


@pytest.fixture(scope="module")
def few():
    return simulate(games=2, possessions_per_game=60, teams=2).spells


def estimates(fitted):
    for each in fitted.attackers:
        yield from filter(None, (each.value_added, each.shot_satisfaction))
    for each in fitted.defenders:
        yield each.points_per_100
        for part in (each, *each.zones):
            yield from (part.frequency, part.accuracy)


def test_a_fit_repeats_exactly_and_reports_its_progress(few):
    shares = []
    assert pack(fit(few, lambda share, _stage: shares.append(share))) == pack(fit(few))
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)


def test_a_stored_fit_gives_the_same_answers(league, league_fit):
    stored, play = unpack(pack(league_fit), Fitted), league.spells[0]
    assert (stored.games, stored.possessions) == (20, 2000)
    assert stored.attackers == league_fit.attackers
    assert stored.values(play).tolist() == league_fit.values(play).tolist()
    assert stored.guarding(play).tolist() == league_fit.guarding(play).tolist()


def test_with_more_games_intervals_narrow_and_effects_are_shrunk_less(few, league_fit):
    def width(fitted):
        return np.median(
            [each.value_added.high - each.value_added.low for each in fitted.attackers]
        )

    def spread(fitted):
        return np.std([np.log(each.frequency.value) for each in fitted.defenders])

    assert width(league_fit) < width(small := fit(few))
    assert spread(small) < spread(league_fit)


ODD = {
    "no ball in the air": lambda each: each.take(each.carrier != NOBODY),
    "every ending a miss": lambda each: replace(
        each, ending=Ending.MISSED, shot_value=2, points=0, to_come=0
    ),
    "every miss kept": lambda each: replace(each, kept=each.ending is Ending.MISSED),
    "a stuck shot clock": lambda each: replace(each, shot_clock=np.full(len(each), 24.0)),
    "defenders in a heap": lambda each: replace(each, defenders=np.full_like(each.defenders, 20)),
    "put-backs": lambda each: (
        each if each.number % 2 else replace(each.take(np.s_[-1:]), resumed=np.array([True]))
    ),
    "frames a hair apart": lambda each: replace(each, game_clock=each.game_clock / 100 + 30),
}


@pytest.mark.parametrize("change", ODD.values(), ids=ODD)
def test_odd_data_gives_finite_figures(few, change):
    plays = [change(each) for each in few]
    fitted = fit(plays)
    assert all(-200 < each.low < each.value < each.high < 200 for each in estimates(fitted))
    assert b"null" not in msgspec.json.encode([each.values for each in fitted.court.teams])
    values = np.concatenate([fitted.values(each) for each in plays[:10]])
    assert ((values >= 0) & (values < 4)).all()


THIN = {
    "100 possessions whose ending is known, and there are 0": {"to_come": None},
    "needs 50 shots, and these possessions have 0": {"ending": Ending.TURNOVER},
}


@pytest.mark.parametrize(("message", "changes"), THIN.items())
def test_thin_data_is_refused_with_what_it_lacks(few, message, changes):
    with pytest.raises(FitError, match=message):
        fit([replace(each, **changes) for each in few])


def test_play_that_never_crosses_half_court_is_refused(few):
    with pytest.raises(FitError, match="frames of half-court play"):
        fit([replace(each, defenders=each.defenders + 50) for each in few])


def test_simulated_possessions_keep_the_rules_of_real_ones(league):
    for each in league.spells:
        assert NOBODY not in each.carrier[[0, -1]]
        assert each.shot_clock[-1] > 0
        assert each.game_clock[-1] > 0
        assert (each.shot_value > 0) == (each.ending in (Ending.MADE, Ending.MISSED))
        assert len(each.passes) == (each.carrier == NOBODY).sum()
    assert sum(each.points for each in league.spells) / 2000 == pytest.approx(1, abs=0.1)
