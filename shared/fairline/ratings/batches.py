"""Pricing many games on two cores: one reads the ratings while the other sums the scores."""

import datetime as dt
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from fairline.domain.errors import InvalidInputError
from fairline.pricing.summary import Summary, summarise_all
from fairline.ratings.forecast import ForecastRequest
from fairline.ratings.predictor import Predictor, Unpriced


class _Part(NamedTuple):
    requests: Sequence[ForecastRequest]
    games: list[Unpriced]
    summaries: Future[list[Summary]] | None


def priced_parts(
    predictor: Predictor, requests: Sequence[ForecastRequest], today: dt.date, size: int
) -> Iterator[Sequence[ForecastRequest]]:
    """The requests in order, `size` at a time, each part once the predictor remembers its games."""
    with ThreadPoolExecutor(1) as summing:

        def begin(start: int) -> _Part:
            some = requests[start : start + size]
            if not (games := predictor.unpriced(some, today)):
                return _Part(some, games, None)
            outlooks = [game.outlook for game in games]
            return _Part(some, games, summing.submit(summarise_all, outlooks, predictor.shape))

        coming = begin(0)
        for start in range(0, len(requests), size):
            part, coming = coming, begin(start + size)
            if part.summaries:
                _remember(predictor, part.games, part.summaries.result())
            yield part.requests


def _remember(predictor: Predictor, games: list[Unpriced], summaries: list[Summary]) -> None:
    for game, summary in zip(games, summaries, strict=True):
        try:
            predictor.remember(game, summary)
        except InvalidInputError:
            # `forecast` refuses it in its turn, where the caller can say which request it was.
            continue
