"""One snapshot as the API serves it: made ready, answering, and let go.

It is made ready and let go in a thread, a step at a time, so that requests never wait long.
"""

import datetime as dt
import time
from functools import lru_cache, partial
from zoneinfo import ZoneInfo

import msgspec

from fairline.api.inputs import read_query
from fairline.pricing.summary import summarise_all
from fairline.ratings.batches import priced_parts
from fairline.ratings.forecast import ForecastRequest
from fairline.ratings.predictor import AbsencesIn, Predictor
from fairline.ratings.snapshot import Snapshot
from fairline.store.snapshots import SnapshotEntry

CACHED_ANSWERS = 8192
LONGEST_CACHED_QUERY = 300
WARMED_PER_STEP = 32
FORGOTTEN_PER_STEP = 256
SECONDS_BETWEEN_STEPS = 0.008


def let_requests_catch_up() -> None:
    time.sleep(SECONDS_BETWEEN_STEPS)


class Served:
    def __init__(
        self, entry: SnapshotEntry, snapshot: Snapshot, absences: AbsencesIn | None
    ) -> None:
        self.entry = entry
        self.predictor = Predictor(snapshot, entry.id, absences)
        self._zone = ZoneInfo(self.predictor.snapshot.league.timezone)
        # Not a bound method: that would make a cycle, which a frozen collector never frees.
        self._fresh = partial(_answer, self.predictor)
        self._cached = lru_cache(CACHED_ANSWERS)(self._fresh)
        let_requests_catch_up()
        self.ratings = self.predictor.ratings()
        let_requests_catch_up()
        # No request should wait for compiled code to load, or for a new season's ratings.
        first = ForecastRequest(self.ratings[0].team, self.ratings[1].team, spread=0.0)
        outlook = self.predictor.forecast(first, self.today()).distribution
        summarise_all([outlook], self.predictor.shape)

    def warm_like(self, earlier: "Served") -> None:
        """Price the games that are in demand, so that a swap does not hold up a burst of them."""
        answers = earlier._cached.cache_info()
        if 2 * earlier.predictor.games_forgotten > answers.hits + answers.misses:
            # Most requests were priced afresh, and will be again.
            return
        requests = earlier.predictor.recent_requests()
        for _ in priced_parts(self.predictor, requests, self.today(), WARMED_PER_STEP):
            let_requests_catch_up()

    def retire(self) -> None:
        """Freeing all of its games at once would hold requests up for 10 ms."""
        while self.predictor.forget(FORGOTTEN_PER_STEP):
            let_requests_catch_up()
        self._cached.cache_clear()

    def today(self) -> dt.date:
        return dt.datetime.now(self._zone).date()

    def answer(self, query: bytes) -> bytes:
        """The forecast that a query string asks for, as JSON."""
        answer = self._cached if len(query) <= LONGEST_CACHED_QUERY else self._fresh
        return answer(query, self.today())


def _answer(predictor: Predictor, query: bytes, today: dt.date) -> bytes:
    return msgspec.json.encode(predictor.forecast(read_query(query, ForecastRequest), today))
