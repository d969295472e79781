"""From raw frames to values: nothing that comes later changes a value."""

import numpy as np
import pytest
from msgspec.structs import replace

from fairline.tracking.analysis import analyse
from fairline.tracking.fitting import fit
from fairline.tracking.timeline import LiveTimeline
from tests.tracking.games import at_25_hz, fit_with_steps, opening
from tests.tracking.reference import reference_analyses, reference_spells


def cut(recording, frame):
    return replace(recording, frames=recording.frames[:frame])


def cut_without_plays(recording, frame):
    return replace(cut(recording, frame), plays=[])


def changed(recording, frame):
    """From that frame on, players swap places, the ball is moved and the shot clock is reset."""
    frames = recording.frames
    ball, shot_clock = frames.ball.copy(), frames.shot_clock.copy()
    places = frames.places.copy()
    places[frame:] = np.roll(places[frame:], 1, axis=1)
    ball[frame:, :2], shot_clock[frame:] = ball[frame:, :2] + 1.5, 24
    return replace(
        recording, frames=replace(frames, ball=ball, places=places, shot_clock=shot_clock)
    )


def by_frame(recording, fitted, start, stop):
    """The value, and the carrier as the import found him, between two readings of the clock."""
    spells = [
        s
        for s in analyse(recording).game.spells()
        if s.game_clock[-1] < start and s.game_clock[0] > stop
    ]
    if not spells:
        return {}
    values = iter(fitted.process.values(LiveTimeline.of(spells)))
    found = {
        (each.team, clock): (next(values), carrier)
        for each in spells
        for clock, carrier in zip(each.game_clock, each.carrier, strict=True)
    }
    return {key: each for key, each in found.items() if stop < key[1] < start}


def compare(recording, fitted, edit, frames):
    """The frames compared, and how many of their carriers the edits changed."""
    whole, compared, rethought = by_frame(recording, fitted, 720, 0), 0, 0
    for frame in frames:
        stop = recording.frames.game_clock[frame]
        edited = by_frame(edit(recording, frame), fitted, stop + 10, stop)
        for key in edited.keys() & whole.keys():
            assert edited[key][0] == pytest.approx(whole[key][0], abs=1e-12), (frame, key)
            compared += 1
            rethought += edited[key][1] != whole[key][1]
    return compared, rethought


EDITS = [cut, cut_without_plays, changed]


@pytest.mark.parametrize("edit", EDITS)
def test_at_25_hz(edit):
    compared, _ = compare(at_25_hz(opening()), fit_with_steps()[0], edit, range(700, 2800, 101))
    assert compared > 150


def test_in_a_real_game_though_hindsight_changes_the_carriers(reference_data):
    fitted = fit(reference_spells(reference_data)[:400])
    recording = reference_analyses(reference_data)[20].game.recording
    recording = cut(recording, 400)
    counts = [
        compare(recording, fitted, edit, range(100 + n, 390, 3)) for n, edit in enumerate(EDITS)
    ]
    compared, rethought = np.transpose(counts)
    assert compared.min() > 1000
    assert rethought.sum() > 0
