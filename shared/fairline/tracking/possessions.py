"""A possession, as basketball counts it, and the spells of play that the models read."""

from dataclasses import dataclass, fields, replace
from enum import StrEnum
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from fairline.pricing.arrays import Floats, Integers
from fairline.tracking import court

SIDE = 5
NOBODY = -1
STEP = 0.5
"""Roughly the seconds between a possession's frames, whatever the cameras' rate."""


class Ending(StrEnum):
    MADE = "made"
    MISSED = "missed"
    TURNOVER = "turnover"
    FOULED = "fouled"
    """Free throws, with no field goal made."""
    EXPIRED = "expired"
    """The period ran out."""
    UNKNOWN = "unknown"


class Span(Struct, frozen=True, array_like=True):
    """A spell's place among a game's sampled frames, and how it ended, if they show that."""

    first: int
    last: int
    ending: Ending = Ending.UNKNOWN
    shot_value: int = 0
    points: int = 0
    kept: bool = False


class Possession(Struct, frozen=True, array_like=True):
    """A team's time with the ball, until the other has it. It runs on through offensive rebounds.

    Its ending and points are the play-by-play's, whether or not the frames show them.
    """

    side: int
    attacks_left: bool
    spans: list[Span]
    ending: Ending = Ending.UNKNOWN
    shot_value: int = 0
    points: int = 0
    offensive_rebounds: int = 0
    description: str = ""


class Sight(NamedTuple):
    """What could be seen at each frame, before any later one had come."""

    holder: Integers
    """The attacker who seems to have the ball, or else the last who did."""
    held: Integers
    """Frames from his getting the ball to now, or to his letting it go."""
    loose: Integers
    """Frames since he let it go: 0 while he has it."""
    release: Floats
    """(frames, 2): where he last had it."""
    steps: Floats
    """(frames, 10, 2): feet moved in the last half second, the attackers' first."""
    ball_step: Floats
    """(frames, 3)"""

    def take(self, frames: slice | np.ndarray) -> "Sight":
        return Sight._make(column[frames] for column in self)

    def turned(self) -> "Sight":
        return self._replace(
            release=court.turned(self.release),
            steps=-self.steps,
            ball_step=self.ball_step * (-1, -1, 1),
        )


class Pass(NamedTuple):
    thrown: int
    """The passer's last frame with the ball."""
    caught: int
    passer: int
    receiver: int


@dataclass(frozen=True, slots=True, eq=False)
class Spell:
    """From a team's getting the ball to its next shot, turnover or free throws.

    A possession has one, and another after each offensive rebound. Frames are turned to attack
    `court.HOOP`. They stop before its last shot reaches the rim, before an opponent has the ball,
    or at the whistle. A `carrier`, `passer` or `receiver` is a place among the five attackers.
    """

    game: str
    number: int
    """Its possession's: from 1, within its game."""
    period: int
    team: int
    opponent: int
    attacker_ids: Integers
    """(frames, 5). A column changes only at a substitution."""
    defender_ids: Integers
    attackers: Floats
    """(frames, 5, 2)"""
    defenders: Floats
    ball: Floats
    """(frames, 3): the last is its height."""
    game_clock: Floats
    """Seconds left in the period, strictly falling."""
    shot_clock: Floats
    """Never missing, and never more than the game clock."""
    resumed: NDArray[np.bool_]
    """Frames that do not follow from the one before: the first, and any after a gap or whistle."""
    carrier: Integers
    """With hindsight. `NOBODY` while the ball is in the air or loose, but never at first."""
    sight: Sight
    ending: Ending
    shot_value: int
    """2 or 3 if it ended in a field-goal attempt, and otherwise 0."""
    points: int
    """All that its ending scored, with the free throws that it earned."""
    kept: bool
    """The possession went on after its ending."""
    to_come: int | None
    """Its points and those of the rest of the possession. None without play-by-play."""

    def __len__(self) -> int:
        return len(self.game_clock)

    def take(self, frames: slice | np.ndarray) -> "Spell":
        values = ((field.name, getattr(self, field.name)) for field in fields(self))
        arrays: dict[str, Any] = {
            name: value[frames] for name, value in values if isinstance(value, np.ndarray)
        }
        return replace(self, **arrays, sight=self.sight.take(frames))

    def in_hand(self) -> "Spell":
        """Up to the last frame in which an attacker has the ball."""
        return self.take(slice(np.flatnonzero(self.carrier != NOBODY)[-1] + 1))

    @property
    def last_carrier_id(self) -> int:
        """Who shot, lost the ball or was fouled."""
        frame = np.flatnonzero(self.carrier != NOBODY)[-1]
        return int(self.attacker_ids[frame, self.carrier[frame]])

    @property
    def passes(self) -> list[Pass]:
        held = np.flatnonzero(self.carrier != NOBODY).tolist()
        return [
            Pass(thrown, caught, int(self.carrier[thrown]), int(self.carrier[caught]))
            for thrown, caught in pairwise(held)
            if self.carrier[thrown] != self.carrier[caught]
            and not self.resumed[thrown + 1 : caught + 1].any()
        ]
