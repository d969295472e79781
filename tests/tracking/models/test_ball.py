import numpy as np
import pytest

from fairline.tracking import court
from fairline.tracking.possessions import STEP
from fairline.tracking.value.ball import Ball

FEET_PER_SECOND_SQUARED = 32.174


@pytest.mark.parametrize(("long", "wide"), [(0, 0), (1.5, 0), (-2, 0.75)])
def test_an_arc_is_read_from_two_frames_of_an_exact_parabola(long, wide):
    seconds, release = 1.3, np.array([*court.HOOP + np.array([23, wide]), 8.0])
    landing = np.array([*court.HOOP + np.array([-long, wide]), court.RIM_HEIGHT])

    def at(time):
        lift = FEET_PER_SECOND_SQUARED * time * (seconds - time) / 2
        return (release + (landing - release) * time / seconds + (0, 0, lift))[None]

    now, step = at(0.8), at(0.8) - at(0.8 - STEP)
    ball = Ball(now[:, :2], now[:, 2], step[:, :2], step[:, 2], loose=None, release=None, gaps=None)
    assert (ball.long.item(), ball.wide.item()) == pytest.approx((long, wide), abs=0.02)
