"""The matchup box score: each shot and point is shared among the scorer's defenders, by time."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from fairline.pricing.arrays import Floats, Integers
from fairline.tracking import court
from fairline.tracking.possessions import SIDE
from fairline.tracking.tables import Matchup
from fairline.tracking.timeline import Timeline

LEAST_SECONDS = 0.05
"""A pair with less, and with no share of a shot or a point to speak of, gets no line."""


class Stints(NamedTuple):
    """Spells, cut at each substitution."""

    last: Integers
    """Each one's last frame."""
    seconds: Floats
    """(stints, defenders, attackers), with the ball in the front court."""
    final: Integers
    """Each spell's last stint, which takes its ending."""

    @classmethod
    def of(cls, timeline: Timeline, chances: Floats) -> "Stints":
        line_ups = np.hstack([timeline.attacker_ids, timeline.defender_ids])
        changes = np.flatnonzero(np.diff(line_ups, axis=0).any(axis=1))
        last = np.union1d(changes, timeline.last)
        counted = timeline.ball[:, 0] < court.LENGTH / 2
        counted[timeline.last] = True
        seconds = chances * (timeline.seconds * counted)[:, None, None]
        totals = np.add.reduceat(seconds, np.append(0, last[:-1] + 1))
        return cls(last, totals, np.searchsorted(last, timeline.last))

    @property
    def shares(self) -> Floats:
        """(spells, defenders, attackers): each attacker's sum to 1, even if he was left."""
        seconds = self.seconds[self.final] + 1e-9
        shares: Floats = seconds / seconds.sum(axis=1, keepdims=True)
        return shares

    def blame(self, timeline: Timeline) -> Floats:
        """(spells, defenders): the shares of the man who ended each."""
        return self.shares[np.arange(len(self.final)), :, timeline.carrier[timeline.last]]


def box_score(timeline: Timeline, chances: Floats) -> list[Matchup]:
    """By team and defender, and then with the longest matchup first."""
    stints = Stints.of(timeline, chances)
    figures = np.zeros((*stints.seconds.shape, 3))
    figures[..., 0] = stints.seconds
    results = np.column_stack([timeline.shot, timeline.points])
    scorer = timeline.carrier[timeline.last]
    figures[stints.final, :, scorer, 1:] = stints.blame(timeline)[..., None] * results[:, None]

    totals: defaultdict[tuple[int, int, int], Floats] = defaultdict(lambda: np.zeros(3))
    for frame, stint in zip(stints.last, figures, strict=True):
        team = int(timeline.opponent[timeline.spell[frame]])
        defenders, attackers = timeline.defender_ids[frame], timeline.attacker_ids[frame]
        for defender, attacker in np.ndindex(SIDE, SIDE):
            pair = int(defenders[defender]), int(attackers[attacker]), team
            totals[pair] += stint[defender, attacker]
    lines = [
        Matchup(*pair, *total.tolist())
        for pair, total in totals.items()
        if total[0] >= LEAST_SECONDS or total[1:].max() > 1e-4
    ]
    return sorted(lines, key=lambda line: (line.team, line.defender, -line.seconds))
