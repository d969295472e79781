import pytest
from msgspec.structs import astuple

from fairline.tracking.matchups.guarding import fit_guarding
from fairline.tracking.timeline import Timeline
from tests.tracking.models import held_out
from tests.tracking.reference import reference_spells


def test_matchup_weights_are_the_published_ones(reference_data):
    model = fit_guarding(Timeline.of(reference_spells(reference_data)))
    assert astuple(model.weights) == pytest.approx(held_out.PUBLISHED_WEIGHTS, abs=0.05)


def test_possession_value_holds_on_games_left_out(reference_data):
    scored = held_out.cross_validate(reference_spells(reference_data), folds=5)
    assert [name for name, passed in held_out.verdicts(scored).items() if not passed] == []
