"""Fitting and backtesting, and reading from a fitted model."""

import datetime as dt
import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple, TypedDict, Unpack

import msgspec
import numpy as np
import pandas as pd

from fairline.domain.errors import InvalidInputError, SnapshotError
from fairline.domain.history import History
from fairline.domain.row_checks import located
from fairline.evaluation.backtest import backtest as trials_of
from fairline.evaluation.summary import COLUMNS, Scorecard, Summary
from fairline.frames.games import Games
from fairline.frames.tables import cell_text, labelled_rows, with_index_as_columns
from fairline.ratings.fitting import tune, update
from fairline.ratings.forecast import Forecast, ForecastRequest
from fairline.ratings.options import FitOptions, named_features
from fairline.ratings.predictor import Predictor
from fairline.ratings.snapshot import Snapshot, decode, encode
from fairline.validation import checked

UNSTORED = 0
"""The id in a forecast's stamp. A database counts its snapshots from 1."""
NAMES = ("home", "away", "home_starter", "away_starter")


class Options(TypedDict, total=False):
    model: str
    lines: bool
    starters: bool
    added: Collection[str]
    removed: Collection[str]


class Details(TypedDict, total=False):
    neutral: bool | None
    date: dt.date | str | None
    spread: float | None
    total: float | None
    home_starter: str | None
    away_starter: str | None
    home_total: float | None
    away_total: float | None
    explain: bool


class Backtest(NamedTuple):
    games: pd.DataFrame
    summary: Summary


class Model:
    """A fitted model, from `fit` or `load`. It never changes."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._predictor = Predictor(snapshot, UNSTORED)

    def ratings(self) -> pd.DataFrame:
        """Best first, in points or goals against an average team at a neutral site."""
        return pd.DataFrame(msgspec.to_builtins(self._predictor.ratings()))

    def forecast(self, home: str | int, away: str | int, **details: Unpack[Details]) -> Forecast:
        return self._forecast({"home": home, "away": away, **details})

    def forecasts(self, matchups: pd.DataFrame) -> pd.DataFrame:
        """The columns, or index levels, are `forecast`'s arguments. The answer keeps the index."""
        if not isinstance(matchups, pd.DataFrame):
            kind = type(matchups).__name__
            raise InvalidInputError(f"matchups: expected a DataFrame, got {kind}")
        answers, matchups = [], with_index_as_columns(matchups, ForecastRequest.__struct_fields__)
        for label, row in labelled_rows(matchups):
            try:
                answers.append(self._forecast(dict(zip(matchups.columns, row, strict=True))))
            except InvalidInputError as error:
                error.args = (located(f"row {label}", error),)
                raise
        flat = pd.json_normalize(msgspec.to_builtins(answers, builtin_types=[dt.date]))
        return flat.set_axis(matchups.index)

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_bytes(encode(self.snapshot))

    def _forecast(self, fields: Mapping[str, object]) -> Forecast:
        given = {name: _plain(value) for name, value in fields.items() if value is not None}
        # `read` takes a name that is a number as its digits.
        given |= {name: cell_text(given[name]) for name in NAMES if name in given}
        today = self.snapshot.league.day_of(dt.datetime.now(dt.UTC))
        return self._predictor.forecast(checked(given, ForecastRequest, from_text=True), today)


def fit(games: Games, *, until: dt.date | str | None = None, **options: Unpack[Options]) -> Model:
    """With `until`, only games before that day are used."""
    history, chosen = _history_of(games), _fit_options(options)
    if until is not None:
        history = history.before(checked(_plain(until), dt.date, name="until"))
    return Model(update(history, chosen, tune(history, chosen)))


def load(path: str | os.PathLike[str]) -> Model:
    """The file holds numbers and names, and no code."""
    try:
        return Model(decode(Path(path).read_bytes()))
    except SnapshotError as error:
        raise SnapshotError(f"{path}: {error}") from error


def backtest(
    games: Games, first_season: int, last_season: int, **options: Unpack[Options]
) -> Backtest:
    """Forecast each played game of those seasons from earlier days alone."""
    history, chosen = _history_of(games), _fit_options(options)
    first = checked(_plain(first_season), int, name="first_season")
    last = checked(_plain(last_season), int, name="last_season")
    scorecard = Scorecard(history, chosen, list(trials_of(history, chosen, first, last)))
    return Backtest(pd.DataFrame(scorecard.rows(), columns=list(COLUMNS)), scorecard.summary())


def _history_of(games: object) -> History:
    if not isinstance(games, Games):
        raise InvalidInputError(f"games: expected what `read` gives, got {type(games).__name__}")
    return games.history


def _fit_options(options: Options) -> FitOptions:
    if unknown := sorted(options.keys() - Options.__annotations__.keys()):
        raise InvalidInputError(f"{unknown[0]}: not one of {', '.join(Options.__annotations__)}")
    features = {
        name: named_features(checked(options.get(name, ()), list[str], name=name))
        for name in ("added", "removed")
    }
    return checked({**options, **features}, FitOptions)


def _plain(value: object) -> object:
    """msgspec takes neither numpy's scalars nor a timestamp for a day."""
    if isinstance(value, dt.datetime | np.datetime64):
        return pd.Timestamp(value).date()
    return value.item() if isinstance(value, np.generic) else value
