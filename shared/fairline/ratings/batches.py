"""Pricing many games on two cores: one reads the ratings while the other sums the scores."""

import datetime as dt
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from fairline.domain.errors import InvalidInputError
from fairline.pricing.summary import Summary, summarise_all
from fairline.ratings.forecast import ForecastRequest
from fairline.ratings.predictor import Predictor, Unpriced

_SUMMING = ThreadPoolExecutor(1, "summing")


class _Part(NamedTuple):
    requests: Sequence[ForecastRequest]
    games: list[Unpriced]
    summaries: Future[list[Summary]] | None


def priced_parts(
    predictor: Predictor, requests: Sequence[ForecastRequest], today: dt.date, size: int
) -> Iterator[Sequence[ForecastRequest]]:
    """The requests in order, `size` at a time, each part once the predictor remembers its games."""
    coming = _begin(predictor, requests[:size], today)
    for start in range(size, len(requests) + size, size):
        part, coming = coming, _begin(predictor, requests[start : start + size], today)
        if part.summaries:
            _remember(predictor, part.games, part.summaries.result())
        yield part.requests


def _begin(predictor: Predictor, requests: Sequence[ForecastRequest], today: dt.date) -> _Part:
    games = predictor.unpriced(requests, today)
    outlooks = [game.outlook for game in games]
    summaries = _SUMMING.submit(summarise_all, outlooks, predictor.shape) if games else None
    return _Part(requests, games, summaries)


def _remember(predictor: Predictor, games: list[Unpriced], summaries: list[Summary]) -> None:
    for game, summary in zip(games, summaries, strict=True):
        try:
            predictor.remember(game, summary)
        except InvalidInputError:
            continue
