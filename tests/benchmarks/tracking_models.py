"""The tracking models on games left out of the fit, their intervals' coverage, and their cost."""

import resource
import sys
import time
from dataclasses import replace
from itertools import chain, groupby

import numpy as np
from msgspec.structs import astuple

from fairline.tracking.fitting import fit
from fairline.tracking.simulation import simulate
from fairline.tracking.timeline import Timeline
from tests.benchmarks.leagues import data_folder, print_table
from tests.tracking.models import held_out
from tests.tracking.reference import reference_spells

FOLDS = 5
MOST_SECONDS, MOST_GROWTH = 90, 12
SAMPLES, SAMPLE_SIZE, LONG_RUN = 30, 600, 30_000
GAME_SIZE = 20
LEAST_COVERAGE = 0.8
MEASURES = {
    "defenders": ("points_per_100", "frequency", "accuracy"),
    "attackers": ("value_added", "shot_satisfaction"),
}


def possession_value(spells):
    games = len({each.game for each in spells})
    runs = {
        f"{FOLDS} folds of {games} games": held_out.cross_validate(spells, FOLDS),
        f"The last {games - held_out.DESIGN_GAMES}": held_out.score_fresh_games(spells),
    }
    figures = {
        "Possessions": lambda s: s.first.sum(),
        "Value at the start": lambda s: f"{s.value[s.first].mean():.3f}",
        "Points scored": lambda s: s.mean(s.points, s.first),
        "Slope of points on value": lambda s: s.slope(),
        "Mean change a frame": lambda s: s.mean(s.change),
        "Mean squared error": lambda s: f"{np.mean((s.value - s.points) ** 2):.4f}",
        "Gain over a constant": lambda s: s.gain_over(s.constant),
        "Gain over clock and distance": lambda s: s.gain_over(s.clock_and_distance),
        "  with the ball in hand": lambda s: s.gain_over(s.clock_and_distance, ~s.loose),
        "  with the ball loose": lambda s: s.gain_over(s.clock_and_distance, s.loose),
        "Share of frames with it loose": lambda s: f"{s.loose.mean():.1%}",
    }
    print_table(["", *runs], [[name, *map(of, runs.values())] for name, of in figures.items()])
    folded, _ = runs.values()
    print_table(
        ["Value", "Points", "Points less value", "Mean change"],
        [[f"{value:.3f}", f"{points:.3f}", *rest] for value, points, *rest in folded.levels()],
    )
    return {f"value {name}": passed for name, passed in held_out.verdicts(folded).items()}


def cost(spells):
    """The larger input is ten copies of the games, so it has the same players."""
    seconds, rows, fits = [], [], []
    for copies in (1, 10):
        plays = [replace(p, game=f"{p.game}-{copy}") for copy in range(copies) for p in spells]
        start = time.process_time()
        fits.append(fit(plays))
        seconds.append(time.process_time() - start)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        rows.append([f"{sum(map(len, plays)):,}", f"{seconds[-1]:.1f}", f"{peak:.0f}"])
    print_table(["Frames", "CPU seconds", "Peak MB of the process"], rows)
    fitted = fits[0]
    each = np.median([cpu_seconds(fitted.values, play) for play in spells[:100]])
    weights = astuple(fitted.matchup_weights)
    print(f"One spell's values: {1000 * each:.1f} ms. {fitted.matchups}\n")
    return {
        "matchup weights": np.allclose(weights, held_out.PUBLISHED_WEIGHTS, rtol=0, atol=0.05),
        "time": seconds[0] < MOST_SECONDS,
        "growth": seconds[1] < MOST_GROWTH * seconds[0],
    }


def coverage():
    """How often a small sample's interval holds what a far larger one, of other games, says."""
    made_up = simulate(
        games=(LONG_RUN + SAMPLES * SAMPLE_SIZE) // GAME_SIZE,
        possessions_per_game=GAME_SIZE,
        teams=6,
    )
    games = [list(own) for _, own in groupby(made_up.spells, lambda each: each.game)]
    size = SAMPLE_SIZE // GAME_SIZE
    samples = [list(chain(*games[n : n + size])) for n in range(0, len(games), size)]
    long_run = fit(list(chain(*samples[SAMPLES:])))
    small = list(map(fit, samples[:SAMPLES]))

    def covered(table, measure):
        truth = {each.player: getattr(each, measure).value for each in getattr(long_run, table)}
        found = [(p.player, getattr(p, measure)) for each in small for p in getattr(each, table)]
        return np.mean([at.low < truth[player] < at.high for player, at in found if at])

    shares = {name: covered(table, name) for table, names in MEASURES.items() for name in names}
    print_table(["90% interval", "Covers"], [[name, f"{x:.0%}"] for name, x in shares.items()])
    men = small[0].matchups.chances(Timeline.of(samples[0])).argmax(axis=2)
    right = (men == np.concatenate(made_up.guarding[: len(samples[0])])).mean()
    print(f"Simulated assignments recovered: {right:.1%}. {small[0].matchup_weights}\n")
    return {f"coverage of {name}": share > LEAST_COVERAGE for name, share in shares.items()}


def cpu_seconds(function, argument):
    start = time.process_time()
    function(argument)
    return time.process_time() - start


def main():
    spells = reference_spells(data_folder())
    verdicts = cost(spells) | possession_value(spells) | coverage()
    missed = [name for name, passed in verdicts.items() if not passed]
    print("Missed:", "; ".join(missed) or "nothing")
    return not missed


if __name__ == "__main__":
    sys.exit(not main())
