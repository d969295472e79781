"""A game as one blob: columns of whole hundredths, each as steps from frame to frame, deflated."""

import datetime as dt
import zlib

import numpy as np
from msgspec import Struct

from fairline.domain.packing import pack, unpack
from fairline.pricing.arrays import Integers
from fairline.tracking.frames import Frames
from fairline.tracking.games import Names, Recording, TrackedGame
from fairline.tracking.plays import Play
from fairline.tracking.possessions import SIDE, Possession

NO_SHOT_CLOCK = -1.0
WORD = np.dtype("<i4")


class _Stored(Struct):
    game: str
    date: dt.date | None
    teams: tuple[int, int]
    names: Names
    plays: list[Play]
    possessions: list[Possession]
    frames: int
    columns: bytes
    sampled: int
    sampled_columns: bytes


def encode(game: TrackedGame) -> bytes:
    recording, frames = game.recording, game.recording.frames
    shot_clock = np.nan_to_num(frames.shot_clock, nan=NO_SHOT_CLOCK)
    measured = [frames.game_clock, shot_clock, frames.ball, frames.places.reshape(len(frames), -1)]
    hundredths = np.round(100 * np.column_stack(measured)).astype(np.int64)
    return pack(
        _Stored(
            game=recording.game,
            date=recording.date,
            teams=recording.teams,
            names=recording.names,
            plays=recording.plays,
            possessions=game.possessions,
            frames=len(frames),
            columns=_deflate(np.column_stack([frames.period, frames.player_ids, hundredths])),
            sampled=len(game.sample),
            sampled_columns=_deflate(np.column_stack([game.sample, game.carriers, game.holders])),
        )
    )


def decode(blob: bytes) -> TrackedGame:
    stored = unpack(blob, _Stored)
    period, ids, hundredths = np.split(
        _inflate(stored.columns, stored.frames), [1, 1 + 2 * SIDE], 1
    )
    game_clock, shot_clock, ball, places = np.split(hundredths / 100, [1, 2, 5], axis=1)
    frames = Frames(
        period=period[:, 0],
        game_clock=game_clock[:, 0],
        shot_clock=np.where(shot_clock == NO_SHOT_CLOCK, np.nan, shot_clock)[:, 0],
        ball=ball,
        player_ids=ids,
        places=places.reshape(-1, 2 * SIDE, 2),
    )
    recording = Recording(
        game=stored.game,
        date=stored.date,
        teams=stored.teams,
        names=stored.names,
        frames=frames,
        plays=stored.plays,
    )
    sample, carriers, holders = np.split(
        _inflate(stored.sampled_columns, stored.sampled), [1, 3], 1
    )
    return TrackedGame(recording, sample[:, 0], carriers, holders, stored.possessions)


def _deflate(rows: Integers) -> bytes:
    """Steps are small, so their high bytes, once gathered together, shrink to almost nothing."""
    steps = np.ascontiguousarray(np.diff(rows, axis=0, prepend=0).T, dtype=WORD)
    return zlib.compress(steps.view(np.uint8).reshape(-1, WORD.itemsize).T.tobytes(), level=3)


def _inflate(data: bytes, count: int) -> Integers:
    planes = np.frombuffer(zlib.decompress(data), np.uint8).reshape(WORD.itemsize, -1)
    steps = np.ascontiguousarray(planes.T).view(WORD).reshape(-1, count)
    return np.ascontiguousarray(steps.cumsum(axis=1, dtype=np.int64).T)
