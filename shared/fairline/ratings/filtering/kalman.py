"""The filter's arithmetic, for a state x of n numbers with mean m (n) and covariance P (n, n).

between days   x ← φ∘x + noise,  φ = exp(−pull·days), an Ornstein–Uhlenbeck step
each reading   y = bent(h·x) + noise,  where h has only a few entries

With no bend the filter is exact. With one it is linearised at the mean, as an extended filter.
"""

import math
from typing import NamedTuple

import numpy as np

from fairline.pricing.arrays import Floats, Integers, Numbers
from fairline.pricing.compiled import compiled, compiled_brief

BLOCK = 8
"""Readings whose updates to P are put off, then made in one sweep of memory."""
NEWTON_STEPS = 4


class Rows(NamedTuple):
    """Each reading's h, in compressed sparse rows, and the day on which it was taken."""

    days: Integers
    starts: Integers
    states: Integers
    weights: Floats

    def between(self, first: int, end: int) -> "Rows":
        return Rows(self.days[first:end], self.starts[first : end + 1], self.states, self.weights)


class Readings(NamedTuple):
    values: Floats
    noises: Floats
    """Variances. With `counts`, the values are Poisson with log rate h·x, and these are unused."""
    tails: Floats
    """One over the degrees of freedom: above 0, a far-off reading is trusted less."""
    surprises: Floats
    """What was learned just after the reading; NaN makes it the reading's own error.

    Each state in h moves by its own `response` times this.
    """
    counts: bool = False
    reaction: float = 0.0
    """The share of a stated surprise that is also added to the error."""
    bend: float = 0.0
    span: float = 1.0

    def between(self, first: int, end: int) -> "Readings":
        part = slice(first, end)
        values, noises, tails, surprises = (column[part] for column in self[:4])
        return Readings(values, noises, tails, surprises, *self[4:])


@compiled_brief
def bent(x: Numbers, bend: float, span: float) -> tuple[Numbers, Numbers]:
    """x·(1 + |x|/span)^bend, and its slope. A bend below 0 gives diminishing returns."""
    growth = 1 + np.abs(x) / span
    factor = growth**bend
    return x * factor, factor * (1 + bend * (1 - 1 / growth))


@compiled
def absorb(
    mean: Floats,
    covariance: Floats,
    pull: Floats,
    drift: Floats,
    response: Floats,
    day: int,
    rows: Rows,
    readings: Readings,
) -> tuple[Floats, Floats]:
    """Update m and P in place. Returns the mean and variance of each h·x before its reading.

    P is held as diag(scale)·covariance·diag(scale) + diag(added) − gainsᵀ·gains, so that a day
    or a reading costs O(n) and only every BLOCK-th reading costs O(n²).
    """
    size = len(mean)
    scale, added, gains = np.ones(size), np.zeros(size), np.zeros((BLOCK, size))
    kept, fresh = np.empty(size), np.empty(size)
    expected, variances = np.empty(len(rows.days)), np.empty(len(rows.days))
    pending = 0
    for row in range(len(rows.days)):
        if rows.days[row] > day:
            _elapse(pull, drift, rows.days[row] - day, kept, fresh)
            day = rows.days[row]
            for i in range(size):
                mean[i] *= kept[i]
                scale[i] *= kept[i]
                added[i] = added[i] * kept[i] ** 2 + fresh[i]
            for earlier in range(pending):
                for i in range(size):
                    gains[earlier, i] *= kept[i]

        states = rows.states[rows.starts[row] : rows.starts[row + 1]]
        weights = rows.weights[rows.starts[row] : rows.starts[row + 1]]
        _covariance_with(covariance, scale, added, gains, pending, states, weights)
        gain = gains[pending]
        expected[row] = _sparse_dot(mean, states, weights)
        variances[row] = _sparse_dot(gain, states, weights)

        error, spread, surprise = _innovation(readings, row, expected[row], variances[row])
        step, shrink = error / spread, 1 / math.sqrt(spread)
        for i in range(size):
            mean[i] += step * gain[i]
            gain[i] *= shrink
        for term in range(len(states)):
            mean[states[term]] += response[states[term]] * weights[term] * surprise
        pending += 1
        if pending == BLOCK or row == len(rows.days) - 1:
            _settle(covariance, scale, added, gains)
            pending = 0
    return expected, variances


@compiled
def _innovation(
    readings: Readings, row: int, expected: float, variance: float
) -> tuple[float, float, float]:
    """The error that moves the mean, its variance, and the surprise, all on the scale of h·x."""
    if readings.counts:
        # Laplace's approximation: the count is linearised at the log rate's posterior mode.
        count = readings.values[row]
        shift = _shift_to_mode(count, math.exp(expected), variance)
        rate = math.exp(expected + shift)
        return shift + count / rate - 1, variance + 1 / rate, 0.0
    value, slope = bent(expected, readings.bend, readings.span)
    error, surprise = (readings.values[row] - value) / slope, readings.surprises[row] / slope
    spread = variance + readings.noises[row] / slope**2 + readings.tails[row] * error**2
    if math.isnan(surprise):
        return error, spread, error
    return error + readings.reaction * surprise, spread, surprise


@compiled
def _shift_to_mode(count: float, rate: float, variance: float) -> float:
    """Solve d = variance·(count − rate·exp(d)) by Newton's method, which falls to it from above."""
    shift = variance * (count - rate) / (1 + variance * rate)
    if count > rate:
        shift = min(shift, math.log(count / rate))
    for _ in range(NEWTON_STEPS):
        pull = variance * rate * math.exp(shift)
        shift -= (shift + pull - variance * count) / (1 + pull)
    return shift


@compiled
def _elapse(pull: Floats, drift: Floats, days: int, kept: Floats, fresh: Floats) -> None:
    """Write how much of each state is kept after `days`, and the variance that it gains."""
    rate, share, span = 0.0, 1.0, float(days)
    for i in range(len(pull)):
        if pull[i] != rate:
            rate = pull[i]
            share = math.exp(-rate * days)
            span = -math.expm1(-2 * rate * days) / (2 * rate) if rate else float(days)
        kept[i], fresh[i] = share, drift[i] * span


@compiled
def _sparse_dot(dense: Floats, states: Integers, weights: Floats) -> float:
    total = 0.0
    for term in range(len(states)):
        total += weights[term] * dense[states[term]]
    return total


@compiled
def _covariance_with(
    covariance: Floats,
    scale: Floats,
    added: Floats,
    gains: Floats,
    pending: int,
    states: Integers,
    weights: Floats,
) -> None:
    """Write P·h into the first free row of `gains`, which is zero."""
    out = gains[pending]
    for term in range(len(states)):
        source, weight = covariance[states[term]], weights[term] * scale[states[term]]
        for i in range(len(out)):
            out[i] += weight * source[i]
    for i in range(len(out)):
        out[i] *= scale[i]
    for term in range(len(states)):
        out[states[term]] += weights[term] * added[states[term]]
    for earlier in range(pending):
        source = gains[earlier]
        weight = _sparse_dot(source, states, weights)
        for i in range(len(out)):
            out[i] -= weight * source[i]


@compiled
def _settle(covariance: Floats, scale: Floats, added: Floats, gains: Floats) -> None:
    """Fold everything that was put off into `covariance`."""
    a, b, c, d = gains[0], gains[1], gains[2], gains[3]
    e, f, g, h = gains[4], gains[5], gains[6], gains[7]
    for i in range(len(scale)):
        row, own = covariance[i], scale[i]
        ai, bi, ci, di, ei, fi, gi, hi = a[i], b[i], c[i], d[i], e[i], f[i], g[i], h[i]
        for j in range(len(scale)):
            first = ai * a[j] + bi * b[j] + ci * c[j] + di * d[j]
            second = ei * e[j] + fi * f[j] + gi * g[j] + hi * h[j]
            row[j] = own * scale[j] * row[j] - first - second
        row[i] += added[i]
    scale[:], added[:], gains[:] = 1.0, 0.0, 0.0


@compiled_brief
def project(
    mean: Floats,
    covariance: Floats,
    pull: Floats,
    drift: Floats,
    days: int,
    terms: Floats,
) -> tuple[float, float]:
    """The mean and variance of h·x after `days` more days. States and weights alternate."""
    states, weights = terms[::2].astype(np.int64), terms[1::2]
    kept, fresh = np.empty(len(states)), np.empty(len(states))
    _elapse(pull[states], drift[states], days, kept, fresh)
    aged = kept * weights
    variance = 0.0
    for term in range(len(states)):
        variance += aged[term] * _sparse_dot(covariance[states[term]], states, aged)
        variance += weights[term] ** 2 * fresh[term]
    return _sparse_dot(mean, states, aged), variance


@compiled
def blend_rows(
    matrix: Floats, pools: Integers, sources: Integers, anchors: Integers, kept: Floats
) -> Floats:
    """T·matrix, where new row i is kept[i] of old row sources[i] and the rest of a pool's mean.

    Old row j is in pool pools[j], and pool 0 also holds every pooled row. The rest of new row i
    comes from pool anchors[i]. In all three, −1 means none.
    """
    width = matrix.shape[1]
    sums, sizes = np.zeros((max(pools.max(), 0) + 1, width)), np.zeros(max(pools.max(), 0) + 1)
    for j in np.nonzero(pools >= 0)[0]:
        for pool in (0, pools[j]):
            sizes[pool] += 1
            for column in range(width):
                sums[pool, column] += matrix[j, column]
    blended = np.zeros((len(sources), width))
    for i in range(len(sources)):
        if sources[i] >= 0:
            for column in range(width):
                blended[i, column] = kept[i] * matrix[sources[i], column]
        if anchors[i] >= 0:
            share = (1 - kept[i]) / sizes[anchors[i]]
            for column in range(width):
                blended[i, column] += share * sums[anchors[i], column]
    return blended


@compiled
def add_noise(covariance: Floats, own: Floats, shared: Floats, groups: Integers) -> None:
    """Add each state's own variance, and a shock of sd `shared` common to its group."""
    for i in range(len(own)):
        covariance[i, i] += own[i]
        if shared[i]:
            for j in range(len(own)):
                covariance[i, j] += shared[i] * shared[j] * (groups[i] == groups[j])
