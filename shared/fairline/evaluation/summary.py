"""One model's backtest: a row for every game, and its measures beside the closing line's."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct

from fairline.domain.history import History
from fairline.evaluation import scoring
from fairline.evaluation.closing_line import Basis, closing_line
from fairline.evaluation.sheets import Facts, ModelSheet, measured
from fairline.evaluation.trials import Trial
from fairline.pricing.arrays import Floats
from fairline.pricing.summary import INTERVAL_LEVEL
from fairline.ratings.options import FitOptions

GAME_COLUMNS = ("date", "season", "home_team", "away_team", "home_score", "away_score")
COLUMNS = (*GAME_COLUMNS, "margin", "total", "p_home", "p_draw", "p_away", "p_margin")


class Record(Struct, frozen=True):
    """On a quarter line, half a win or loss counts as a whole one."""

    won: int
    lost: int
    level: int


class BesideLine(Struct, frozen=True):
    """One measure, on the games for which the closing line has it too."""

    games: int
    model: float
    line: float
    ratio: float | None
    basis: Basis


class Summary(Struct, frozen=True, kw_only=True):
    league: str
    options: FitOptions
    first_season: int
    last_season: int
    games: int
    measures: dict[str, float]
    closing_line: dict[str, BesideLine]
    margin_log_loss: float
    """The mean of −log p_margin."""
    interval_level: float
    interval_coverage: float
    winners: Record
    against_the_spread: Record


class Scorecard:
    def __init__(self, history: History, options: FitOptions, trials: Sequence[Trial]) -> None:
        self._league, self._options = history.league.name, options
        self._games = [trial.game for trial in trials]
        self._line = closing_line(history, self._games)
        self._facts = Facts.of(self._games, self._line.spreads)
        self._model = ModelSheet.of(trials, self._facts)

    def rows(self) -> Iterator[list[object]]:
        """In the order of `COLUMNS`."""
        forecasts = np.column_stack([*self._model.sheet, self._model.p_margins]).tolist()
        for game, forecast in zip(self._games, forecasts, strict=True):
            yield [*(getattr(game, column) for column in GAME_COLUMNS), *forecast]

    def summary(self) -> Summary:
        model, facts = self._model, self._facts
        ours, theirs = model.sheet.losses(facts), self._line.sheet.losses(facts)
        seasons = [game.season for game in self._games]
        return Summary(
            league=self._league,
            options=self._options,
            first_season=min(seasons),
            last_season=max(seasons),
            games=len(self._games),
            measures={name: measured(name, losses) for name, losses in ours.items()},
            closing_line={
                name: self._beside_line(name, ours[name], losses)
                for name, losses in theirs.items()
                if not np.isnan(losses).all()
            },
            margin_log_loss=float(scoring.surprisal(model.p_margins).mean()),
            interval_level=INTERVAL_LEVEL,
            interval_coverage=float(model.covered.mean()),
            winners=Record(*model.winners(facts)),
            against_the_spread=Record(*model.against_the_spread(facts)),
        )

    def _beside_line(self, measure: str, ours: Floats, theirs: Floats) -> BesideLine:
        lined = ~np.isnan(theirs)
        model, line = measured(measure, ours[lined]), measured(measure, theirs[lined])
        ratio = model / line if line else None
        return BesideLine(int(lined.sum()), model, line, ratio, self._line.basis_of(measure))
