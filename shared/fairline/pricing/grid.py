"""The joint chance of every pair of integer scores.

    P(h, a) ∝ density of (D, S) × Jacobian × weights of h, a, |h − a| and h + a

The density is a normal one, with a few learned terms added to its log for the tails. Those, the
weights and the floor at zero would move the means. So the grid is tilted, by the least change in
entropy, until its means of D and S are the outlook's again.
"""

import math

import numpy as np

from fairline.domain.games import MAX_SCORE
from fairline.pricing.arrays import Floats
from fairline.pricing.compiled import compiled
from fairline.pricing.outlook import (
    LOG_BASE,
    MARGIN_WEIGHT,
    SCORE_WEIGHT,
    TAIL_WEIGHT,
    TOTAL_WEIGHT,
    TRANSFORMED,
)
from fairline.pricing.vectorising import at_least, at_most, exp

REACH = 5.0
"""The grid spans this many standard deviations of each side's score."""
FLOOR_ZONE = 0.3
"""Within this many standard deviations of no score at all, a side's mean is bent away from it."""
TAIL_REACH = 3.5
"""Past this many standard deviations the tail terms stop growing, so the density always falls."""
LAST_TILT = 1e-3
"""Means that are off by less than this are within about its square after one more step."""


@compiled
def tail_log(gap: float, pace: float, weights: tuple[float, ...]) -> float:
    """What the tails add to the log density at these standardised errors.

    The weights are of the gap's width and peakedness, the pace's, the pace's skew, and their link.
    """
    w0, w1, w2, w3, w4, w5 = weights
    gap_2, near = at_most(gap * gap, TAIL_REACH**2), at_least(pace, -TAIL_REACH)
    near = at_most(near, TAIL_REACH)
    return gap_2 * (w0 + w1 * gap_2 + w5 * near) + near * near * (w2 + near * (w4 + w3 * near))


@compiled
def score_grid(
    gap: float,
    gap_sd: float,
    pace: float,
    pace_sd: float,
    can_tie: bool,
    poisson: bool,
    table: Floats,
) -> tuple[Floats, int, int]:
    """Chances by home score (rows) and away score (columns), and the first score of each."""
    # Whole numbers cannot follow a normal that is much narrower than the step between them.
    narrowest = (table[TRANSFORMED, 1] - table[TRANSFORMED, 0]) / 2
    gap_sd, pace_sd = max(gap_sd, narrowest), max(pace_sd, narrowest)
    side_sd = math.hypot(gap_sd, pace_sd) / 2
    precision = 1 / gap_sd**2 + 1 / pace_sd**2
    first_home, home, home_logs = _side((pace + gap) / 2, side_sd, precision, poisson, table)
    first_away, away, away_logs = _side((pace - gap) / 2, side_sd, precision, poisson, table)
    coupling = 0.0 if poisson else 1 / gap_sd**2 - 1 / pace_sd**2
    per_gap, per_pace = 1 / gap_sd, 1 / pace_sd
    w0, w1, w2, w3, w4, w5 = table[TAIL_WEIGHT, :6]

    grid = np.empty((len(home), len(away)))
    for row in range(len(home)):
        score = first_home + row
        # Margin weights are symmetric, so they can be read forwards, by away less home.
        by_margin = table[MARGIN_WEIGHT, MAX_SCORE + first_away - score :]
        by_total = table[TOTAL_WEIGHT, first_away + score :]
        cells, row_log, u = grid[row], home_logs[row], home[row]
        for column in range(len(away)):
            v = away[column]
            tails = tail_log((u - v) * per_gap, (u + v) * per_pace, (w0, w1, w2, w3, w4, w5))
            density = exp(row_log + away_logs[column] + coupling * u * v + tails)
            cells[column] = density * by_margin[column] * by_total[column]
        if not can_tie and 0 <= score - first_away < len(away):
            cells[score - first_away] = 0.0

    home_weights = table[SCORE_WEIGHT, first_home : first_home + len(home)].copy()
    away_weights = table[SCORE_WEIGHT, first_away : first_away + len(away)].copy()
    _centre(grid, home / side_sd, away / side_sd, home_weights, away_weights)
    return grid, first_home, first_away


@compiled
def _side(
    mean: float, sd: float, precision: float, poisson: bool, table: Floats
) -> tuple[int, Floats, Floats]:
    """One side's first score, its transformed scores less their mean, and their log terms."""
    scale = table[TRANSFORMED, : MAX_SCORE + 1]
    zone = FLOOR_ZONE * sd
    if mean - scale[0] < zone:
        mean = scale[0] + zone**2 / (2 * zone - (mean - scale[0]))
    mean = min(mean, scale[MAX_SCORE - 1])
    first = max(int(np.searchsorted(scale, mean - REACH * sd)) - 1, 0)
    end = min(int(np.searchsorted(scale, mean + REACH * sd)) + 3, MAX_SCORE + 1)
    deviations = scale[first:end] - mean
    own = deviations * math.log(mean) if poisson else -0.5 * precision * deviations**2
    logs = own + table[LOG_BASE, first:end]
    return first, deviations, logs - logs[np.argmin(np.abs(deviations))]


@compiled
def _centre(
    grid: Floats, home: Floats, away: Floats, home_weights: Floats, away_weights: Floats
) -> None:
    """Weight and normalise the grid, tilted by Newton's method until both means are zero."""
    for _ in range(20):
        u, v, uu, uv, vv = _moments(grid, home, away, home_weights, away_weights)
        uu, uv, vv = uu - u * u + 1e-9, uv - u * v, vv - v * v + 1e-9
        home_step = (uv * v - vv * u) / (uu * vv - uv * uv)
        away_step = (uv * u - uu * v) / (uu * vv - uv * uv)
        damping = 1 / max(abs(home_step), abs(away_step), 1.0)
        for row in range(len(home)):
            home_weights[row] *= exp(damping * home_step * home[row])
        for column in range(len(away)):
            away_weights[column] *= exp(damping * away_step * away[column])
        if abs(u) + abs(v) < LAST_TILT:
            break
    mass = 0.0
    for row in range(len(home)):
        cells, row_mass = grid[row], 0.0
        for column in range(len(away)):
            row_mass += cells[column] * away_weights[column]
        mass += home_weights[row] * row_mass
    for row in range(len(home)):
        cells, weight = grid[row], home_weights[row] / mass
        for column in range(len(away)):
            cells[column] *= weight * away_weights[column]


@compiled
def _moments(
    grid: Floats, home: Floats, away: Floats, home_weights: Floats, away_weights: Floats
) -> tuple[float, float, float, float, float]:
    """The weighted grid's means of u, v, u², uv and v²."""
    mass = u = v = uu = uv = vv = 0.0
    for row in range(len(home)):
        cells = grid[row]
        row_mass = row_v = row_vv = 0.0
        for column in range(len(away)):
            cell = cells[column] * away_weights[column]
            row_mass += cell
            row_v += cell * away[column]
            row_vv += cell * away[column] * away[column]
        weight = home_weights[row]
        mass += weight * row_mass
        u += weight * row_mass * home[row]
        uu += weight * row_mass * home[row] ** 2
        v += weight * row_v
        uv += weight * row_v * home[row]
        vv += weight * row_vv
    return u / mass, v / mass, uu / mass, uv / mass, vv / mass
