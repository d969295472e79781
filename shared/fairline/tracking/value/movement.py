"""Short-range movement: where an attacker will be, and how well covered, a moment from now.

Each kind of move is a linear regression with normal noise, in axes that point at the hoop.
"""

import numpy as np
from msgspec import Struct

from fairline.pricing.arrays import Floats, Integers
from fairline.tracking import court
from fairline.tracking.inference.logistic import design, ramps
from fairline.tracking.possessions import SIDE
from fairline.tracking.timeline import LiveTimeline
from fairline.tracking.value.events import Event, Events
from fairline.tracking.value.situations import Men, Situation, heading

OUTPUTS = 10
"""The way that he goes (2), his last step on getting there (2), and his cover (6)."""
LEAST_SPREAD = 0.3


class Move(Struct, frozen=True):
    coefficients: Floats
    """(features, outputs)"""
    noise: Floats
    """(outputs, outputs): turns independent standard normals into the regression's errors."""
    spread: Floats
    """(features): how widely his way strays, beside the usual. One who stands strays little."""
    seconds: float

    def apply(self, men: Men, clock: Floats, draws: Floats) -> Men:
        """`draws` is (futures, attackers, outputs)."""
        axes = _axes(men)
        features = _features(men, clock, axes)
        after = features @ self.coefficients + draws @ self.noise * _scales(features, self.spread)
        way, steps = (
            after[..., i, None] * axes[0] + after[..., i + 1, None] * axes[1] for i in (0, 2)
        )
        return Men((men.places + way).clip(0, (court.LENGTH, court.WIDTH)), steps, after[..., 4:])


class Movement(Struct, frozen=True):
    carrying: Move
    off_ball: Move
    receiving: Move
    """From a pass's last frame in hand to its catch."""
    catching: Move
    """From a frame with the ball in the air to its catch."""

    def advance(self, now: Situation, draws: Floats) -> Situation:
        """A frame on, if the carrier keeps the ball."""
        return now._replace(
            carrier=self.carrying.apply(now.carrier, now.clock, draws[:, :1]),
            mates=self.off_ball.apply(now.mates, now.clock, draws[:, 1:]),
            clock=now.clock - self.carrying.seconds,
            held=now.held + 1,
        )


def fit_movement(timeline: LiveTimeline, seen: Situation, events: Events) -> Movement:
    everyone = seen.everyone.take(np.s_[:, 0])
    elapsed = np.cumsum(timeline.seconds)
    holder = timeline.sight.holder

    def move(frames: Integers, men: Integers) -> Move:
        later = events.next_held[frames]
        before = everyone.take((frames, men))
        after = everyone.take((later, (men + holder[frames] - holder[later]) % SIDE))
        seconds = (elapsed[later] - elapsed[frames]).mean()
        return _fit_move(before, timeline.clock[frames], after, float(seconds))

    keeps, passes = events.frames(Event.KEEP), events.frames(Event.PASS)
    # With no frame of a ball in the air to learn from, a pass's first frame stands in.
    flights = events.flights(Event.KEEP, Event.PASS)
    flights = flights if len(flights) else passes
    return Movement(
        carrying=move(keeps, np.zeros_like(keeps)),
        off_ball=move(keeps, 1 + keeps % (SIDE - 1)),
        receiving=move(passes, events.next_carrier[passes]),
        catching=move(flights, events.next_carrier[flights]),
    )


def _fit_move(before: Men, clock: Floats, after: Men, seconds: float) -> Move:
    axes = _axes(before)
    features = _features(before, clock, axes)
    vectors = after.places - before.places, after.steps
    targets = np.column_stack([*(_along(v, axis) for v in vectors for axis in axes), after.cover])
    ridge = np.eye(features.shape[1])
    projection = np.linalg.inv(features.T @ features + ridge)
    coefficients = projection @ (features.T @ targets)
    errors = targets - features @ coefficients
    strays = np.hypot(errors[:, 0], errors[:, 1])
    spread = projection @ (strays @ features) / (strays.mean() + 1e-9)
    errors /= _scales(features, spread)
    covariance = errors.T @ errors / len(errors) + 1e-9 * np.eye(OUTPUTS)
    return Move(coefficients, np.linalg.cholesky(covariance).T, spread, seconds)


def _scales(features: Floats, spread: Floats) -> Floats:
    """Of each output's noise."""
    scale = np.maximum(features @ spread, LEAST_SPREAD)[..., None]
    return np.where(np.arange(OUTPUTS) < 4, scale, 1)


def _axes(men: Men) -> tuple[Floats, Floats]:
    inward = heading(men.places)
    return inward, inward[..., ::-1] * (-1, 1)


def _along(vectors: Floats, axis: Floats) -> Floats:
    return vectors[..., 0] * axis[..., 0] + vectors[..., 1] * axis[..., 1]


def _features(men: Men, clock: Floats, axes: tuple[Floats, Floats]) -> Floats:
    reach, (drive, across) = men.reach, (_along(men.steps, axis) for axis in axes)
    (near,) = ramps(reach, (12, 2))
    return design(
        drive,
        drive * near,
        np.maximum(drive, 0),
        np.maximum(drive, 0) * men.room_ahead,
        np.maximum(drive, 0) * men.stretch,
        across,
        np.abs(across),
        *ramps(reach, (0, 6, 14, 21, 24, 28, 42, 90)),
        *np.moveaxis(men.cover, -1, 0),
        *ramps(clock, (0, 8, 16, 24)),
    )
