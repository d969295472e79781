"""Simulated games whose truth is known: as recordings, as files, and in a database."""

import csv
import dataclasses
import json
from functools import cache

import numpy as np
from msgspec.structs import astuple, replace

from fairline.catalog.leagues import new_league
from fairline.cli.tracking.importing import import_recordings
from fairline.feeds.tracking.recordings import Reading
from fairline.tracking.analysis import analyse
from fairline.tracking.cleaning import Flaws
from fairline.tracking.frames import Frames
from fairline.tracking.plays import PlayKind
from fairline.tracking.simulation import simulate
from fairline.tracking.staging import recordings
from fairline.tracking.wording import game_clock
from fairline.worker.player_fits import fit_players
from fairline.worker.tracking import MODEL, Options

TEAMS = ["Anvils", "Badgers", "Comets", "Drakes"]
FRAMES_HEADER = [
    *("game_clock", "shot_clock", "team_id", "player_id"),
    *("x_loc", "y_loc", "radius", "home", "visitor"),
]
PLAYS_HEADER = [
    *("GAME_ID", "EVENTNUM", "EVENTMSGTYPE", "PERIOD", "PCTIMESTRING"),
    *("HOMEDESCRIPTION", "VISITORDESCRIPTION"),
    *("PLAYER1_ID", "PLAYER1_NAME", "PLAYER1_TEAM_ID", "PLAYER1_TEAM_ABBREVIATION"),
]


@cache
def truth():
    return simulate(games=3, possessions_per_game=60).spells


@cache
def games():
    """Three, of two periods each."""
    return list(recordings(truth(), TEAMS))


def opening(seconds=120):
    """The start of the first."""
    game = games()[0]
    frames = game.frames[(game.frames.period == 1) & (game.frames.game_clock > 720 - seconds)]
    plays = [play for play in game.plays if play.period == 1 and play.game_clock > 720 - seconds]
    return replace(game, frames=frames, plays=plays)


def at_25_hz(recording):
    """Straight lines between its frames."""
    frames = recording.frames
    time = frames.time
    fine = np.concatenate(
        [np.arange(*time[frames.period == p][[0, -1]], 0.04) for p in np.unique(frames.period)]
    )
    before = np.searchsorted(time, fine + 1e-6) - 1
    share = (fine - time[before]) / (time[before + 1] - time[before])
    columns = []
    for column in astuple(frames):
        moved = ((column[before + 1] - column[before]).T * share).T
        columns.append(
            (column[before] + moved).round(2) if column.dtype == float else column[before]
        )
    return replace(recording, frames=Frames(*columns))


def objects(recording):
    """For each frame: its period and clocks, and (team, player, x, y, height) for each object."""
    teams = np.repeat(recording.teams, 5).tolist()
    for period, clock, shot_clock, ball, ids, places in zip(
        *(column.tolist() for column in astuple(recording.frames)), strict=True
    ):
        players = [[t, p, *place, 0] for t, p, place in zip(teams, ids, places, strict=True)]
        yield period, clock, shot_clock, [[-1, -1, *ball], *players]


def frame_rows(recording):
    rows = [
        [clock, shot_clock, *each, *recording.teams]
        for _, clock, shot_clock, seen in objects(recording)
        for each in seen
    ]
    return [FRAMES_HEADER, *rows]


def play_rows(recording):
    rows, names = [PLAYS_HEADER], recording.names
    for number, play in enumerate(recording.plays):
        event = {PlayKind.FREE_THROW: 3, PlayKind.TURNOVER: 5}.get(play.kind, 2 - play.made)
        told = [play.description, ""][:: 1 if play.team == recording.teams[0] else -1]
        who = [play.player, names.player(play.player), play.team, names.team(play.team)]
        rows.append(
            [recording.game, number, event, play.period, game_clock(play.game_clock), *told, *who]
        )
    return rows


def raw_game(recording, per_event=200, overlap=0):
    moments = [[p, 0, clock, shot, None, seen] for p, clock, shot, seen in objects(recording)]
    home, visitor = (
        {"teamid": team, "abbreviation": recording.names.team(team), "players": []}
        for team in recording.teams
    )
    events = [
        {"home": home, "visitor": visitor, "moments": moments[start : start + per_event + overlap]}
        for start in range(0, len(moments), per_event)
    ]
    return {"gameid": recording.game, "gamedate": "2016-01-01", "events": events}


def save(path, content, **dialect):
    path.parent.mkdir(exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        if isinstance(content, dict):
            json.dump(content, file)
        else:
            csv.writer(file, **dialect).writerows(content)
    return path


def save_games(folder, recordings):
    for each in recordings:
        save(folder / "frames" / f"{each.game}.csv", frame_rows(each))
        save(folder / "plays" / f"{each.game}.csv", play_rows(each))
    return folder / "frames", folder / "plays"


def add_games(database, recordings=None, league="nba"):
    readings = [Reading(each, Flaws()) for each in recordings or games()]
    return import_recordings(database, new_league(league), readings)


@cache
def fit_with_steps():
    steps = []
    possessions = [one for each in games() for one in analyse(each).game.spells()]
    return MODEL.fit(possessions, Options(), steps.append), steps


def add_fit(database, league="nba"):
    """That of the three games, which is made only once."""
    ready = dataclasses.replace(MODEL, fit=lambda *_: fit_with_steps()[0])
    return fit_players(database, league, ready, Options(), print)[1]
