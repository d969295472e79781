"""Forecasts a second from one server process, beside a bare Litestar route and the obvious build.

Each figure is the median of three rounds, in which the servers take turns. Metrics are on.
"""

import json
import statistics
import sys
import time
from contextlib import ExitStack
from functools import partial
from random import Random

from litestar import Litestar, get

from fairline.api.inputs import MAX_BATCH
from fairline.api.server import serve
from tests.benchmarks.games_files import numbered_teams
from tests.benchmarks.load import LARGE, SMALL, changing, repeated, server, site, verdict

SECONDS = 3
ROUNDS = 3
BARE, OBVIOUS, REPEATED = "bare Litestar route", "FastAPI, simulating", "repeated forecast"
CHANGING = {league: f"ever-changing, {league.teams} teams" for league in (SMALL, LARGE)}
LEAST_SHARES = {REPEATED: 0.6, **dict.fromkeys(CHANGING.values(), 0.25)}
LEAST_LEAD = 2
LEAST_BATCH_RATE = 20_000
ONE_FORECAST = f"/v1/leagues/{SMALL.name}/forecast?home=Team1&away=Team2&spread=-3&total=44.5"
UVICORN = [sys.executable, "-m", "uvicorn", "tests.benchmarks.obvious_api:app", "--no-access-log"]


def bare_app():
    @get("/")
    async def bare() -> dict[str, float]:
        return {"margin": 3.0}

    return Litestar([bare])


def batch_rate(api, league, dice):
    """Forecasts a second by the client's clock, and the server's CPU for each."""
    teams = numbered_teams(league.teams)
    pairs = (dice.sample(teams, 2) for _ in range(MAX_BATCH))
    body = json.dumps(
        [
            {"home": home, "away": away, "spread": dice.randint(-40, 40) / 2, "total": 100.5}
            for home, away in pairs
        ]
    )
    start, cpu = time.perf_counter(), api.cpu_seconds()
    api.client.post(f"/v1/leagues/{league.name}/forecasts", content=body).raise_for_status()
    return MAX_BATCH / (time.perf_counter() - start), 1e6 * (api.cpu_seconds() - cpu) / MAX_BATCH


def measure(at):
    with ExitStack() as stack:
        bare = stack.enter_context(
            server(at.home, "/", program=[sys.executable, "-m", __spec__.name])
        )
        obvious = stack.enter_context(server(at.home, ONE_FORECAST, "--port", program=UVICORN))
        cases = {
            OBVIOUS: partial(changing, obvious, SMALL),
            BARE: partial(repeated, bare, "/"),
            REPEATED: partial(repeated, at.api, ONE_FORECAST),
            **{name: partial(changing, at.api, league) for league, name in CHANGING.items()},
        }
        rounds = [{name: case(SECONDS) for name, case in cases.items()} for _ in range(ROUNDS)]
    return {name: statistics.median_low(each[name] for each in rounds) for name in cases}


def report(name, rate, cpu, remark):
    print(f"{name:28} {rate:8,.0f} a second {cpu:6.0f} µs of CPU  {remark}")


def main():
    with site() as at:
        loads, dice = measure(at), Random(1)
        batches = {
            league: statistics.median_low(batch_rate(at.api, league, dice) for _ in range(ROUNDS))
            for league in CHANGING
        }
    met = []
    for name, load in loads.items():
        share = load.rate / loads[BARE].rate
        remark = f"{share:4.0%} of bare"
        if least := LEAST_SHARES.get(name):
            met.append(share >= least)
            remark += f" ({least:.0%}: {verdict(met[-1])})"
            lead = load.rate / loads[OBVIOUS].rate
            met.append(lead >= LEAST_LEAD)
            remark += f", {lead:.1f} × FastAPI ({LEAST_LEAD}: {verdict(met[-1])})"
        report(name, load.rate, load.cpu_microseconds, remark)
    for league, (rate, cpu) in batches.items():
        met.append(rate >= LEAST_BATCH_RATE)
        name = f"batch of {MAX_BATCH:,}, {league.teams} teams"
        report(name, rate, cpu, f"({LEAST_BATCH_RATE:,}: {verdict(met[-1])})")
    return all(met)


if __name__ == "__main__":
    if sys.argv[1:]:
        serve(f"{__spec__.name}:bare_app", "127.0.0.1", int(sys.argv[1]))
    else:
        sys.exit(not main())
