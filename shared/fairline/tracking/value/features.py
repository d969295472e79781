"""What each chance in the process depends on. Every function gives a `design`."""

import numpy as np

from fairline.pricing.arrays import Floats
from fairline.tracking import court
from fairline.tracking.inference.logistic import design, ramps
from fairline.tracking.value.situations import Situation

CLOCK_KNOTS = (0, 2, 5, 10, 17, 21, 24)
STRIDE = 5.0
"""Feet in a frame, at a run."""


def of_carrier(now: Situation) -> Floats:
    """For a shot, a turnover and a foul."""
    man = now.carrier
    reach, drive, speed = man.reach, man.drive / STRIDE, man.speed / STRIDE
    three, caught = court.is_three(man.places), now.held == 0
    near, far = *ramps(reach, (16, 4)), *ramps(reach, (28, 40))
    return design(
        *ramps(reach, (0, 4, 8, 13, 18, 22, 25, 28, 33, 45)),
        *ramps(now.clock, CLOCK_KNOTS),
        *np.moveaxis(man.cover[..., [0, 1, 3]], -1, 0),
        man.crowd,
        *ramps(np.minimum(man.places, (np.inf, court.WIDTH) - man.places).min(axis=-1), (4, 0)),
        *ramps(man.stretch * court.LENGTH, (15, 35)),
        three,
        man.room * three,
        man.room * near,
        drive,
        drive * near,
        speed,
        speed * near,
        caught,
        caught * near,
        caught * man.room,
        (now.held == 1) * (1 - near),
        (now.held == 1) * man.room,
        far * (now.clock < 2),
    )


def of_passes(now: Situation) -> Floats:
    """For a pass to each team-mate."""
    man, mate = now.carrier, now.mates
    return design(
        *ramps(man.reach, (0, 6, 14, 22, 30, 45)),
        *ramps(now.clock, (0, 4, 10, 24)),
        man.room,
        man.room_ahead,
        man.drive / STRIDE,
        man.speed / STRIDE,
        now.held == 0,
        now.held == 1,
        *ramps(mate.reach, (0, 8, 18, 26, 45)),
        *ramps(court.distance(mate.places, man.places), (0, 8, 16, 28, 50)),
        mate.room,
        mate.lane,
        mate.crowd,
        mate.beaten,
        man.crowd,
        mate.drive / STRIDE,
        mate.speed / STRIDE,
    )


def of_shot(now: Situation) -> Floats:
    """For its going in. There are few shots, so there are few features."""
    man = now.carrier
    reach = man.reach
    (near,) = ramps(reach, (16, 4))
    return design(
        *ramps(reach, (2, 4, 7, 12, 24, 30, 45)),
        man.room,
        man.room_ahead * near,
        man.beaten,
        man.crowd * near,
        man.speed / STRIDE * (1 - near),
        now.held == 0,
        *ramps(now.clock, (0, 4, 24)),
    )


def of_release(now: Situation) -> Floats:
    """For its being a three. The ball leaves his hand after the frame, so the line is blurred."""
    man = now.carrier
    sideways = np.abs(man.places[..., 1] - court.HOOP[1]) - court.CORNER_DISTANCE
    beyond = np.maximum(man.reach - court.ARC_RADIUS, sideways)
    return design(beyond.clip(-8, 8), beyond.clip(-1, 1), man.drive)


def of_rebound(now: Situation) -> Floats:
    """For his team's keeping the ball after a miss."""
    under_the_hoop = np.exp(-((now.mates.reach / 10) ** 2)).sum(axis=2, keepdims=True)
    return design(*ramps(now.carrier.reach, (2, 8, 16, 24)), under_the_hoop)
