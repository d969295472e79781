import gzip
import json
import lzma
import random
import re

import numpy as np
import pytest
from msgspec.structs import astuple, replace

from fairline.domain.errors import InvalidInputError
from fairline.feeds.tracking import recordings
from fairline.feeds.tracking.play_by_play import read_plays
from fairline.feeds.tracking.recordings import read_recordings
from fairline.tracking.analysis import analyse
from fairline.tracking.cleaning import Flaws
from tests.tracking.games import at_25_hz, frame_rows, games, opening, play_rows, raw_game, save

FRAME = 11


def read(frames, plays=None):
    [reading] = read_recordings(frames, plays)
    return reading


def assert_same_frames(ours, theirs):
    ours, theirs = ([*astuple(each)[:4], *by_id(each)] for each in (ours, theirs))
    for one, other in zip(ours, theirs, strict=True):
        np.testing.assert_array_equal(one, other)


def by_id(frames):
    order = np.arange(len(frames))[:, None], frames.player_ids.argsort(axis=1)
    return frames.player_ids[order], frames.places[order]


def changed(rows, line, **cells):
    rows = [list(row) for row in rows]
    for column, value in cells.items():
        rows[line - 1][rows[0].index(column)] = value
    return rows


def test_flat_files_give_the_game_with_its_periods(tmp_path):
    game = games()[0]
    frames, plays = (
        save(tmp_path / "a.csv", frame_rows(game)),
        save(tmp_path / "b.csv", play_rows(game)),
    )
    recording, flaws = read(frames, plays)
    assert (recording.game, recording.teams, recording.plays) == (game.game, game.teams, game.plays)
    assert recording.names.teams == game.names.teams
    assert flaws == Flaws()
    assert_same_frames(recording.frames, game.frames)


def shuffled(rows):
    return [rows[0], *random.Random(0).sample(rows[1:], len(rows) - 1)]


SAVED = {
    "semicolons and decimal commas": (
        lambda rows: [[str(cell).replace(".", ",") for cell in row] for row in rows],
        {"delimiter": ";"},
    ),
    "tabs": (list, {"delimiter": "\t"}),
    "quotes": (list, {"quoting": 1}),
    "a title and empty rows": (
        lambda rows: [["Game 1"], [], *rows[:9], [""] * 9, *rows[9:], []],
        {},
    ),
    "a second header": (lambda rows: [*rows[:12], rows[0], *rows[12:]], {}),
    "another case": (lambda rows: [[c.title().replace("_", " ") for c in rows[0]], *rows[1:]], {}),
    "columns reversed": (lambda rows: [row[::-1] for row in rows], {}),
    "an index": (lambda rows: [[n or "", *row] for n, row in enumerate(rows)], {}),
    "whole numbers as floats": (
        lambda rows: [[float(c) if isinstance(c, int) else c for c in row] for row in rows],
        {},
    ),
    "a last row of totals": (
        lambda rows: [*rows, ["Total", 9, 9]] if "PERIOD" in rows[0] else rows,
        {},
    ),
    "rows shuffled": (shuffled, {}),
}


@pytest.mark.parametrize("way", SAVED)
def test_files_as_people_save_them_give_the_clean_result(way, tmp_path):
    game, (change, dialect) = opening(60), SAVED[way]
    frames = save(tmp_path / "frames.csv", change(frame_rows(game)), **dialect)
    plays = save(tmp_path / "plays.csv", change(play_rows(game)), **dialect)
    recording, flaws = read(frames, plays)
    assert_same_frames(recording.frames, game.frames)
    assert sorted(map(astuple, recording.plays)) == sorted(map(astuple, game.plays))
    assert (recording.teams, flaws) == (game.teams, Flaws())


def test_folders_pair_packed_files_by_game_and_pass_over_the_rest(tmp_path):
    for game, opener, suffix in (("0021500001", gzip.open, "gz"), ("0021500002", lzma.open, "xz")):
        plain = save(tmp_path / "plain.csv", frame_rows(opening(30)))
        save(tmp_path / "frames" / ".hidden.csv", [["x"]])
        with opener(tmp_path / "frames" / f"20160101 CHI at CLE {game}.csv.{suffix}", "wb") as file:
            file.write(plain.read_bytes())
    save(tmp_path / "frames" / "notes.md", [["x"]])
    save(tmp_path / "plays" / "season.csv", play_rows(replace(opening(30), game=21500002)))
    found = [each.recording for each in read_recordings(tmp_path / "frames", tmp_path / "plays")]
    assert [(each.game, bool(each.plays)) for each in found] == [
        ("0021500001", False),
        ("0021500002", True),
    ]


@pytest.mark.parametrize("quoting", [0, 1], ids=["plain", "quoted"])
def test_one_table_may_hold_several_games_and_name_their_periods(quoting, tmp_path):
    header, *rows = frame_rows(opening(30))
    both = [[*row, *more] for more in ((21500001, 3), ("final", 4)) for row in rows]
    path = save(tmp_path / "all.csv", [[*header, "game_id", "quarter"], *both], quoting=quoting)
    found = [each.recording for each in read_recordings(path, None)]
    assert [(r.game, set(r.frames.period)) for r in found] == [("0021500001", {3}), ("final", {4})]


def test_repeats_stopped_clocks_and_broken_frames_are_left_out_and_counted(tmp_path):
    game = opening(60)
    header, *rows = frame_rows(game)
    frames = [rows[start : start + FRAME] for start in range(0, len(rows), FRAME)]
    frames[3] *= 3
    frames[5] += [[*row[:4], row[4] + step, *row[5:]] for step in (1, 2, 3, 4) for row in frames[5]]
    frames[10] = frames[10][1:]
    frames[20] = frames[20][:-1]
    frames[30][4][4], frames[40][4][4] = "", 5000
    recording, flaws = read(save(tmp_path / "a.csv", [header, *(row for f in frames for row in f)]))
    assert flaws == Flaws(repeated=2, clock_stopped=4, incomplete=4)
    assert_same_frames(
        recording.frames, game.frames[np.delete(np.arange(len(frames)), [10, 20, 30, 40])]
    )


def test_rows_pasted_in_twice_are_repeats_and_not_more_periods(tmp_path):
    game = opening(300)
    header, *rows = frame_rows(game)
    recording, flaws = read(save(tmp_path / "a.csv", [header, *rows, *rows]))
    assert flaws == Flaws(repeated=len(game.frames))
    assert_same_frames(recording.frames, game.frames)


def test_raw_json_gives_each_moment_of_overlapping_events_once(tmp_path):
    game = at_25_hz(opening(30))
    raw = raw_game(game, per_event=200, overlap=50)
    raw["events"].append({"moments": []})
    recording, flaws = read(save(tmp_path / "any.json", raw))
    assert (recording.game, recording.teams, str(recording.date)) == (
        game.game,
        game.teams,
        "2016-01-01",
    )
    assert flaws == Flaws(repeated=150)
    assert_same_frames(recording.frames, game.frames)


def test_the_real_raw_event_has_its_shot_and_its_names(reference_data):
    recording, _ = read(reference_data / "tracking" / "raw_event.json")
    assert (recording.game, len(recording.frames)) == ("0021500491", 150)
    assert list(map(recording.names.team, recording.teams)) == ["MIA", "DAL"]
    assert recording.names.player(1717) == "Dirk Nowitzki"
    [possession] = analyse(recording).game.spells()
    assert recording.names.team(possession.team) == "MIA"


FAULTY_FRAMES = {
    "is empty": lambda rows: [],
    "There are no rows": lambda rows: rows[:1],
    "the header has no radius": lambda rows: [row[:6] for row in rows],
    "more than one x_loc column": lambda rows: [[*row, row[4]] for row in rows],
    "line 7: x_loc: 'left' is not a number": lambda rows: changed(rows, 7, x_loc="left"),
    "line 7: game_clock: '9999' is not from 0 to 720": lambda rows: changed(
        rows, 7, game_clock=9999
    ),
    "line 7: game_clock: 'nan' is not a number": lambda rows: changed(rows, 7, game_clock="nan"),
    "line 7: player_id: '2.5' is not a whole number": lambda rows: changed(rows, 7, player_id=2.5),
    "line 7: player_id: '1e30' is not from": lambda rows: changed(rows, 7, player_id="1e30"),
    "line 7: team_id: is missing": lambda rows: changed(rows, 7, team_id=""),
    "line 7: 10 cells under 9 columns": lambda rows: [*rows[:6], [*rows[6], 1], *rows[7:]],
    "these frames have 3": lambda rows: changed(rows, 7, team_id=77),
    "Only 0 of 60 frames have the ball": lambda rows: [row for row in rows if row[3] != -1],
    "on a court of 94 by 50 feet": lambda rows: [
        rows[0],
        *([*row[:4], 12 * row[4], 12 * row[5], *row[6:]] for row in rows[1:]),
    ],
    "Places must be in feet": lambda rows: [
        rows[0],
        *([*row[:4], 0.3048 * row[4], 0.3048 * row[5], *row[6:]] for row in rows[1:]),
    ],
    "The frames are 1 s apart": lambda rows: [rows[0], *(row for row in rows[1:] if row[0] % 1)],
    "the game clock starts again 13 times": lambda rows: [
        rows[0],
        *([clock, *row[1:]] for _ in range(14) for clock in (700, 1) for row in rows[1:12]),
    ],
}


@pytest.mark.parametrize("message", FAULTY_FRAMES)
def test_a_faulty_table_of_frames_is_named_with_its_cause(message, tmp_path):
    path = save(tmp_path / "bad.csv", FAULTY_FRAMES[message](frame_rows(opening(30))))
    with pytest.raises(InvalidInputError, match=re.escape(message)) as refusal:
        read(path)
    assert "bad.csv" in str(refusal.value)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"PCTIMESTRING": "13:00"}, "line 2: PCTIMESTRING: '13:00' is not a game clock"),
        ({"PERIOD": 0}, "line 2: PERIOD: '0' is not from 1 to 12"),
        ({"EVENTMSGTYPE": "shot"}, "line 2: EVENTMSGTYPE: 'shot' is not a number"),
        ({"GAME_ID": "a/b"}, "line 2: GAME_ID: 'a/b' is no game id"),
        ({"EVENTMSGTYPE": 1, "PLAYER1_TEAM_ID": ""}, "line 2: PLAYER1_TEAM_ID: is missing"),
        ({"EVENTMSGTYPE": 1, "HOMEDESCRIPTION": "", "VISITORDESCRIPTION": ""}, "both missing"),
    ],
)
def test_a_faulty_play_is_named_with_its_cause(cells, message, tmp_path):
    with pytest.raises(InvalidInputError, match=re.escape(message)):
        read_plays(save(tmp_path / "bad.csv", changed(play_rows(opening()), 2, **cells)))


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("11:35:00", 695), ("0:04.5", 4.5), ("12:42:00 AM", 42), ("12:00:00 PM", 720), ("09:05", 545)],
)
def test_a_clock_survives_a_spreadsheet(text, seconds, tmp_path):
    rows = changed(play_rows(opening()), 2, PCTIMESTRING=text)
    [account] = read_plays(save(tmp_path / "plays.csv", rows)).values()
    assert account.plays[0].game_clock == seconds


def test_technicals_and_repeated_rows_score_nothing_and_a_team_may_lose_the_ball(tmp_path):
    header = play_rows(opening())[0]
    basket = ["g", 1, 1, 1, "9:00", "", "Ames 25' 3PT Jump Shot (3 PTS)", 7, "Al Ames", 2, "B"]
    technical = [
        "g",
        2,
        3,
        1,
        "9:00",
        "",
        "Ames Free Throw Technical (4 PTS)",
        7,
        "Al Ames",
        2,
        "B",
    ]
    too_slow = ["g", 3, 5, 1, "8:36", "Anvils Turnover: Shot Clock", "", 1, "", "", ""]
    rows = [header, basket, basket, technical, too_slow]
    plays = read_plays(save(tmp_path / "plays.csv", rows))["g"].plays
    assert [(p.team, p.player, p.worth, p.made) for p in plays] == [
        (2, 7, 3, True),
        (1, 0, 0, False),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[]", "Expected `object`, got `array`"),
        ('{"events": [{"moments": [[1, 0, 700', "truncated"),
        ('{"events": []}', "There are no moments"),
        ('{"events": [{"moments": [[1, 0, 700, 1, null, []]]}]}', "There are no moments"),
        ('{"events": [{"moments": []}, {"moments": [[1, 0, -5, 1, null, []]]}]}', "event 2"),
        ('{"events": [{"moments": [[1, 0, 5, 1, null, [[1, 1]]]]}]}', "of length 5"),
        ('{"gameid": "../x", "events": [{"moments": [[1,0,5,1,0,[[1,1,1,1,1]]]]}]}', "no game id"),
        ('{"events": [' + "[" * 100_000, "not SportVU's JSON"),
    ],
    ids=range(8),
)
def test_faulty_json_is_named_with_its_cause(text, message, tmp_path):
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(InvalidInputError, match=re.escape(message)):
        read(tmp_path / "bad.json")


def test_the_wrong_files_are_refused(tmp_path):
    frames = save(tmp_path / "0021500001.csv", frame_rows(opening(30)))
    plays = save(tmp_path / "plays.csv", play_rows(opening(30)))
    (tmp_path / "empty").mkdir()
    (tmp_path / "cut.csv.xz").write_bytes(lzma.compress(frames.read_bytes())[:200])
    for pair, message in {
        (plays, frames): "A play-by-play file needs the columns",
        (frames, plays): "has none of the games in",
        (tmp_path / "empty", plays): "has no .csv",
        (tmp_path / "absent.csv", plays): "No such file",
        (tmp_path / "cut.csv.xz", plays): "ended before",
    }.items():
        with pytest.raises(InvalidInputError, match=message):
            read(*pair)


def test_a_file_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(recordings, "MAX_FRAMES_BYTES", 2**20)
    (tmp_path / "big.json.gz").write_bytes(gzip.compress(json.dumps([0] * 2**20).encode()))
    with pytest.raises(InvalidInputError, match="over 1 MiB unpacked"):
        read(tmp_path / "big.json.gz")
