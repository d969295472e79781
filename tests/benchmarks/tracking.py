"""Tracking on the reference data: what is found, how play search does, and what it all costs.

    python -m tests.benchmarks.tracking [detection] [search] [cost] [raw] [growth]

`growth` imports every game ten times over, under other ids. `raw` is of a simulated game.
"""

import os
import sys
import tempfile
import time
from functools import cache
from itertools import groupby
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from fairline.tracking.alignment import align
from fairline.tracking.control import find_control
from fairline.tracking.events import find_shots
from fairline.tracking.plays import outcomes
from fairline.tracking.receipts import total
from fairline.tracking.search import nearest, paths_of
from fairline.tracking.simulation import simulate
from fairline.tracking.staging import recordings
from tests.benchmarks.load import verdict
from tests.benchmarks.scale import GROWTH, MOST_RATIO, cost_of
from tests.stored import api_on
from tests.tracking.copies import DISGUISES, example_of, exhaustive
from tests.tracking.games import TEAMS, at_25_hz, play_rows, raw_game, save
from tests.tracking.reference import reference_analyses, reference_spells

COPIES = 100
EXHAUSTIVE = 3
LEAST_FRAMES = 10
SHIFT_SECONDS = 30
MOST_SECONDS = 180
MOST_KIBIBYTES = 2e9 / 1024


def shares(counts):
    return counts.matched / counts.listed, counts.matched / counts.found


def by_chance(game):
    """With the play-by-play moved half a minute."""
    frames, control = game.frames, find_control(game.frames)
    late = [replace(o, time=o.time + SHIFT_SECONDS) for o in outcomes(game.recording.plays)]
    return align(frames, control, game.recording.teams, late, find_shots(frames, control), []).shots


def detection(data):
    every = reference_analyses(data)
    others = [each for n, each in enumerate(every) if n % 3]
    for label, some in (("set the thresholds", every[::3]), ("left out", others)):
        for kind in ("shots", "turnovers"):
            counts = total([getattr(each, kind) for each in some])
            found, real = shares(counts)
            print(
                f"{len(some)} games {label}, {counts.listed} {kind}: {found:.1%} found, "
                f"{real:.1%} real, {counts.same_player / counts.matched:.1%} by the right player"
            )
    print(f"By chance: {shares(total([by_chance(each.game) for each in others]))[0]:.1%} found")
    found, real = shares(total([each.shots for each in others]))
    return found >= 0.82 and real >= 0.85


def timed(work, *arguments):
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def search(data):
    by_possession = groupby(reference_spells(data), lambda each: (each.game, each.number))
    possessions, random = (
        [next(own).in_hand() for _, own in by_possession],
        np.random.default_rng(1),
    )
    stored = np.array(list(map(paths_of, possessions)))
    plays = [place for place, each in enumerate(possessions) if len(each) >= LEAST_FRAMES]
    met = []
    for disguises in DISGUISES:
        first = sum(
            nearest(example_of(possessions[place], disguises, random), stored, 1)[0].place == place
            for place in random.choice(plays, COPIES, replace=False)
        )
        print(f"{', '.join(disguises)}: the original came first for {first} of {COPIES}")
        met.append(first >= 0.95 * COPIES)
    places = random.choice(len(possessions), COPIES, replace=False)
    runs = [timed(nearest, example_of(possessions[each]), stored, 10, [each]) for each in places]
    seconds = [each for _, each in runs]
    usual, most = np.median(seconds), max(seconds)
    print(f"The 10 nearest of {len(stored)}: median {usual:.2f} s of CPU, most {most:.2f}")
    for place, (found, _) in zip(places[:EXHAUSTIVE], runs, strict=False):
        feet, slow = timed(exhaustive, example_of(possessions[place]), stored)
        feet[place] = np.inf
        met.append([each.place for each in found] == np.argsort(feet)[:10].tolist())
        print(f"Exhaustive: {slow:.1f} s of CPU, {'the same' if met[-1] else 'OTHER'} results")
    return all(met) and most < 1


def costs(frames, plays):
    with tempfile.TemporaryDirectory() as home:
        commands = {"import": (frames, plays), "fit": (), "search": ("0021500002", 2)}
        found = {name: cost_of(home, "tracking", name, *rest) for name, rest in commands.items()}
        for name, each in found.items():
            print(f"  {name:7}{each}", flush=True)
        print(f"  The database has {Path(home, 'fairline.db').stat().st_size / 2**20:.0f} MiB")
        route = "/v1/leagues/nba/tracking/games/0021500002/possessions/{}"
        with api_on(f"sqlite:///{home}/fairline.db") as api:
            for path in (route, f"{route}/similar", "/tracking?possession={}"):
                runs = [timed(api.get, path.format(number)) for number in range(1, 12)]
                assert all(answer.is_success for answer, _ in runs)
                print(f"  {np.median([each for _, each in runs]):.3f} s of CPU for {path}")
    return found["import"], found["fit"]


@cache
def usual_costs(data):
    print("Every game once")
    return costs(data / "tracking" / "frames", data / "tracking" / "plays")


def cost(data):
    both = usual_costs(data)
    is_quick = sum(each.seconds for each in both) < MOST_SECONDS
    return is_quick and max(each.kibibytes for each in both) < MOST_KIBIBYTES


def growth(data):
    usual = usual_costs(data)
    print(f"Every game {GROWTH} times")
    with tempfile.TemporaryDirectory() as frames, tempfile.TemporaryDirectory() as plays:
        for path in (data / "tracking" / "frames").iterdir():
            game = int(path.name.partition(".")[0])
            text = (data / "tracking" / "plays" / f"00{game}.csv").read_text()
            for other in range(game, game + 1000 * GROWTH, 1000):
                Path(frames, f"00{other}.csv.xz").symlink_to(path.resolve())
                Path(plays, f"00{other}.csv").write_text(text.replace(f"\n{game},", f"\n{other},"))
        grown = costs(frames, plays)
    ratios = [
        (large.cpu_seconds / small.cpu_seconds, large.kibibytes / small.kibibytes)
        for small, large in zip(usual, grown, strict=True)
    ]
    for name, (slower, larger) in zip(("import", "fit"), ratios, strict=True):
        print(f"  {name}: {slower:.1f} × the CPU time, {larger:.1f} × the memory")
    return np.max(ratios) <= MOST_RATIO


def raw(_data):
    [game] = recordings(simulate(games=1, possessions_per_game=190).spells, TEAMS)
    with tempfile.TemporaryDirectory() as home:
        fine = at_25_hz(game)
        frames = save(Path(home, "game.json"), raw_game(fine, per_event=200, overlap=400))
        plays = save(Path(home, "plays.csv"), play_rows(game))
        print(f"{len(fine.frames):,} frames, each thrice, in {frames.stat().st_size >> 20} MiB")
        used = cost_of(home, "tracking", "import", frames, plays)
    print(f"  import {used}")
    return used.kibibytes < MOST_KIBIBYTES


def main(names):
    if not (folder := os.environ.get("FAIRLINE_TEST_DATA")):
        print("Skipped: set FAIRLINE_TEST_DATA to the reference data's folder.")
        return True
    parts = {each.__name__: each for each in (detection, search, cost, raw, growth)}
    met = []
    for name in names or parts:
        met.append(parts[name](Path(folder)))
        print(f"{name}: {verdict(met[-1])}", flush=True)
    return all(met)


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1:]))
