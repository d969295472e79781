"""Made-up play, frame by frame.

Attackers run between spots that suit their place in the line-up. Each defender stands near a fixed
mix of his man, the ball and the hoop. The carrier shoots more when he is close, open or late.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from fairline.pricing.arrays import Floats, Integers
from fairline.tracking import court
from fairline.tracking.possessions import NOBODY, SIDE, STEP, Ending
from fairline.tracking.tables import MatchupWeights

SHOT_CLOCK = 22.0
"""When a spell's first frame is seen."""
REBOUND_CHANCE = 0.25
"""That the attack keeps the ball after a miss, and brings it up again."""

_FRAMES = int(SHOT_CLOCK / STEP)
_SPOTS = np.array(
    [
        *[(31, 25), (26, 10), (26, 40), (4, 1.8), (4, 48.2)],
        *[(19, 18), (19, 32), (8, 15), (8, 35), (6.5, 25)],
    ]
)
_OUTSIDE_SHARE = np.array([0.9, 0.85, 0.8, 0.45, 0.15])
"""How often each place in the line-up, from point guard to centre, heads beyond the arc."""


class Played(NamedTuple):
    """A spell. Arrays have a row for each frame."""

    attackers: Floats
    defenders: Floats
    ball: Floats
    carrier: Integers
    marks: Integers
    ending: Ending
    shot_value: int
    points: int


def play_out(
    random: np.random.Generator, weights: MatchupWeights, skills: Floats
) -> list[list[Played]]:
    """Each possession's spells. `skills` is (possessions, attack and defence, 5, skills)."""
    possessions: list[list[Played]] = [[] for _ in skills]
    alive = np.arange(len(skills))
    while len(alive):
        spells = _Play(random, weights, skills[alive, 0], skills[alive, 1]).run()
        for index, spell in zip(alive, spells, strict=True):
            possessions[index].append(spell)
        missed = np.array([each.ending is Ending.MISSED for each in spells])
        alive = alive[missed & (random.random(len(alive)) < REBOUND_CHANCE)]
    return possessions


class _Play:
    """Many spells played side by side, a frame at a time."""

    def __init__(
        self, random: np.random.Generator, weights: MatchupWeights, attack: Floats, defence: Floats
    ) -> None:
        self.random, self.weights, self.attack, self.defence = random, weights, attack, defence
        count = len(attack)
        self.each = np.arange(count)
        self.places = random.uniform((28, 6), (44, 44), (count, SIDE, 2))
        self.places[:, 0, 0] += 22
        self.steps = np.zeros_like(self.places)
        self.targets = self._spots()
        self.slack = random.normal(0, 1.8, self.places.shape)
        self.marks = np.tile(np.arange(SIDE), (count, 1))
        self.holder = np.zeros(count, dtype=np.int64)
        self.passer = np.full(count, NOBODY)
        self.lengths = np.zeros(count, dtype=np.int64)
        self.endings = np.full(count, Ending.TURNOVER, dtype=object)
        self.shot_values = np.zeros(count, dtype=np.int64)
        self.points = np.zeros(count, dtype=np.int64)

    def run(self) -> list[Played]:
        frames = []
        while not self.lengths.all():
            in_air = self.passer != NOBODY
            ends = self.places[self.each, np.where(in_air, self.passer, self.holder)]
            ball = (ends + self.places[self.each, self.holder]) / 2 + (-0.8, 0)
            men = self.places[self.each[:, None], self.marks]
            mix = self.weights
            stations = mix.man * men + mix.ball * ball[:, None] + mix.hoop * court.HOOP
            defenders = _in_bounds(stations + self.slack)
            ball = np.column_stack([ball, np.where(in_air, 6.0, 3.5)])
            carrier = np.where(in_air, NOBODY, self.holder)
            frames.append((self.places, defenders, ball, carrier, self.marks.copy()))
            self._decide(len(frames), defenders, ~in_air)
            self._move()
            self._switch()
        attackers, defenders, ball, carrier, marks = map(np.array, zip(*frames, strict=True))
        return [
            Played(
                attackers[:length, n],
                defenders[:length, n],
                ball[:length, n],
                carrier[:length, n],
                marks[:length, n],
                Ending(self.endings[n]),
                int(self.shot_values[n]),
                int(self.points[n]),
            )
            for n, length in enumerate(self.lengths)
        ]

    def _decide(self, frame: int, defenders: Floats, held: np.ndarray) -> None:
        place = self.places[self.each, self.holder]
        reach = court.distance(place)
        room = np.minimum(court.distance(defenders, place[:, None]).min(axis=1), 9)
        shooting, making = self.attack[self.each, self.holder, :2].T
        guard = (self.marks == self.holder[:, None]).argmax(axis=1)
        frequency, accuracy = self.defence[self.each, guard, 2:].T
        urge = np.interp(reach, (2, 8, 20, 25, 30, 40), (-1.0, -3.2, -3.9, -3.2, -5.5, -12))
        urge += 0.15 * room + np.interp(_FRAMES - frame, (0, 12), (3, 0))
        ease = np.interp(reach, (2, 8, 24, 40), (0.3, -0.6, -1.3, -3.7)) + 0.1 * room
        shoots, scores, slips, is_fouled, passes = self.random.random((5, len(place))) < (
            expit(urge + shooting + frequency),
            expit(ease + making + accuracy),
            np.full_like(reach, 0.007),
            np.interp(reach, (3, 15, 30), (0.035, 0.001, 0)),
            np.interp(reach, (30, 45), (0.2, 0.04)),
        )
        # A pass needs two more frames, so none is thrown as the clock runs out.
        passes &= held & (frame < _FRAMES - 1)
        ending = (self.lengths == 0) & held & (shoots | slips | is_fouled | (frame == _FRAMES))
        shot, fouled = ending & shoots, ending & ~shoots & is_fouled
        self.lengths[ending] = frame
        self.shot_values[shot] = 2 + court.is_three(place[shot])
        self.endings[shot] = np.where(scores[shot], Ending.MADE, Ending.MISSED)
        self.points[shot] = (scores * self.shot_values)[shot]
        self.endings[fouled] = Ending.FOULED
        self.points[fouled] = self.random.binomial(2, 0.76, fouled.sum())

        appeal = self.random.gumbel(size=self.marks.shape) - 0.06 * court.distance(self.places)
        appeal -= 0.05 * court.distance(self.places, place[:, None])
        appeal[self.each, self.holder] = -np.inf
        self.passer = np.where(passes, self.holder, NOBODY)
        self.holder = np.where(passes, appeal.argmax(axis=1), self.holder)

    def _move(self) -> None:
        restless = self.random.random(self.marks.shape) < 0.1
        self.targets[restless] = self._spots()[restless]
        drives = self.random.random(len(self.each)) < 0.05
        self.targets[self.each[drives], self.holder[drives]] = _SPOTS[-1]
        way = self.targets - self.places
        pace = np.minimum(0.5, 6.5 / court.distance(self.targets, self.places).clip(1))
        self.steps = 0.3 * self.steps + 0.7 * pace[..., None] * way
        self.places = _in_bounds(self.places + self.steps + self.random.normal(0, 0.3, way.shape))
        self.slack = 0.8 * self.slack + self.random.normal(0, 1.08, way.shape)

    def _switch(self) -> None:
        """Two defenders may swap men who pass close to each other."""
        one = self.random.integers(SIDE, size=len(self.each))
        other = (one + self.random.integers(1, SIDE, size=len(one))) % SIDE
        first, second = self.marks[self.each, one], self.marks[self.each, other]
        close = court.distance(self.places[self.each, first], self.places[self.each, second]) < 6
        swap = close & (self.random.random(len(one)) < 0.4)
        self.marks[swap, one[swap]], self.marks[swap, other[swap]] = second[swap], first[swap]

    def _spots(self) -> Floats:
        shape = self.places.shape[:2]
        inside = self.random.random(shape) > _OUTSIDE_SHARE
        half = len(_SPOTS) // 2
        spots: Floats = _SPOTS[self.random.integers(half, size=shape) + half * inside]
        return spots + self.random.normal(0, 0.8, spots.shape)


def _in_bounds(places: Floats) -> Floats:
    return np.clip(places, 1, (court.LENGTH - 1, court.WIDTH - 1))
