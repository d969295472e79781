"""A game's grid of scores, summed into the chances of each margin, total and side's score."""

import math

import numpy as np

from fairline.pricing.arrays import Floats
from fairline.pricing.compiled import compiled, compiled_brief
from fairline.pricing.grid import score_grid

Steps = tuple[int, Floats]
"""A ladder's first value, and its chances."""
Sums = tuple[Steps, Steps, Steps, Steps]
"""The margin, the total, the home score and the away score."""


@compiled_brief
def summed_scores(
    gap: float,
    gap_sd: float,
    pace: float,
    pace_sd: float,
    can_tie: bool,
    sudden_death: bool,
    poisson: bool,
    table: Floats,
) -> tuple[Floats, Sums, Sums]:
    """The grid of regulation scores, its sums, and the sums of final scores."""
    can_be_level = can_tie or sudden_death
    grid, home, away = score_grid(gap, gap_sd, pace, pace_sd, can_be_level, poisson, table)
    regulation = final = _sums(grid, home, away)
    if sudden_death:
        final = _sums(_decided(grid, home, away, sudden_death_chance(gap / gap_sd)), home, away)
    return grid, regulation, final


@compiled
def _sums(grid: Floats, first_home: int, first_away: int) -> Sums:
    rows, columns = grid.shape
    falling_margins, totals = np.zeros(rows + columns - 1), np.zeros(rows + columns - 1)
    home, away = np.empty(rows), np.zeros(columns)
    for row in range(rows):
        cells, by_margin, by_total = grid[row], falling_margins[rows - 1 - row :], totals[row:]
        row_sum = 0.0
        for column in range(columns):
            cell = cells[column]
            by_margin[column] += cell
            by_total[column] += cell
            away[column] += cell
            row_sum += cell
        home[row] = row_sum
    return (
        (first_home - (first_away + columns - 1), falling_margins[::-1].copy()),
        (first_home + first_away, totals),
        (first_home, home),
        (first_away, away),
    )


@compiled_brief
def sudden_death_chance(edge: float) -> float:
    """The home side's, given gap / gap_sd. Strength counts for about a third of the usual."""
    return 0.5 * math.erfc(-0.35 * edge / math.sqrt(2))


@compiled
def _decided(grid: Floats, first_home: int, first_away: int, home_wins: float) -> Floats:
    """The grid with each level score given to one side by one."""
    rows, columns = grid.shape
    final = np.zeros((rows + 1, columns + 1))
    for row in range(rows):
        for column in range(columns):
            if first_home + row == first_away + column:
                final[row + 1, column] += home_wins * grid[row, column]
                final[row, column + 1] += (1 - home_wins) * grid[row, column]
            else:
                final[row, column] += grid[row, column]
    return final
