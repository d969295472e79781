"""One joint distribution over integer scores, from which every price for a game is read."""

from itertools import starmap

import numpy as np

from fairline.pricing.ladder import Ladder
from fairline.pricing.outlook import Outlook, Shape
from fairline.pricing.sums import sudden_death_chance, summed_scores


class ScoreDistribution:
    """Final scores include sudden death; in other sports they are the regulation ones.

    `regulation[i, j]` is the chance that regulation time ends `first_home + i` to `first_away + j`.
    `decider` is the home side's chance in sudden death, if the sport has it.
    """

    def __init__(self, outlook: Outlook, shape: Shape) -> None:
        self.regulation, regulation, final = summed_scores(*outlook.numbers(), *shape.numbers)
        self.regulation_margin, self.regulation_total = starmap(Ladder, regulation[:2])
        self.margin, self.total, self.home_score, self.away_score = starmap(Ladder, final)
        self.first_home, self.first_away = self.home_score.first, self.away_score.first
        self.decider: float | None = None
        if shape.sudden_death:
            self.decider = sudden_death_chance(outlook.gap / outlook.gap_sd)

    def both_score(self) -> float:
        """The chance that neither side is shut out in regulation time."""
        scoring = self.regulation[int(self.first_home == 0) :, int(self.first_away == 0) :]
        return min(float(scoring.sum()), 1.0)

    def correct_scores(self, least_chance: float) -> list[tuple[int, int, float]]:
        """Home score, away score and chance in regulation time, likeliest first."""
        rows, columns = np.nonzero(self.regulation >= least_chance)
        scores = zip(
            (rows + self.first_home).tolist(),
            (columns + self.first_away).tolist(),
            self.regulation[rows, columns].tolist(),
            strict=True,
        )
        return sorted(scores, key=lambda score: -score[2])

    def draw(self, random: np.random.Generator) -> tuple[int, int, bool]:
        """A final home and away score at random, and whether it took sudden death."""
        cell = int(random.choice(self.regulation.size, p=self.regulation.ravel()))
        row, column = divmod(cell, self.regulation.shape[1])
        home, away = self.first_home + row, self.first_away + column
        if home != away or self.decider is None:
            return home, away, False
        return (home + 1, away, True) if random.random() < self.decider else (home, away + 1, True)
