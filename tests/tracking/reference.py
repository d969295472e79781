"""The reference data's tracked games."""

from functools import cache

from fairline.feeds.tracking.recordings import read_recordings
from fairline.tracking.analysis import analyse


@cache
def reference_analyses(reference_data):
    """By game id. Detection's thresholds were set on every third one, from the first."""
    folder = reference_data / "tracking"
    readings = read_recordings(folder / "frames", folder / "plays")
    return [analyse(each.recording) for each in readings]


@cache
def reference_spells(reference_data):
    return [one for each in reference_analyses(reference_data) for one in each.game.spells()]
