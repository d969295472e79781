"""The court cut up: three zones for a player's effects, and eight regions within them."""

from enum import IntEnum
from typing import Literal, get_args

import numpy as np

from fairline.pricing.arrays import Floats, Integers
from fairline.tracking import court

Zone = Literal["rim", "mid-range", "three"]
ZONES: tuple[Zone, ...] = get_args(Zone)


class Region(IntEnum):
    RIM = 0
    PAINT = 1
    SHORT = 2
    LONG = 3
    CORNER = 4
    ARC = 5
    DEEP = 6
    FAR = 7


ZONE_OF_REGION = np.array([0, 0, 1, 1, 2, 2, 2, 2])

_TWO_POINT_EDGES = (4.5, 9, 16)
_THREE_POINT_EDGES = (28, 42)
_CORNER_LENGTH = 14


def region_of(places: Floats) -> Integers:
    reach = court.distance(places)
    outside = Region.ARC + np.digitize(reach, _THREE_POINT_EDGES)
    outside = np.where(places[..., 0] < _CORNER_LENGTH, Region.CORNER, outside)
    return np.where(court.is_three(places), outside, np.digitize(reach, _TWO_POINT_EDGES))


def zone_of(places: Floats) -> Integers:
    zones: Integers = ZONE_OF_REGION[region_of(places)]
    return zones
