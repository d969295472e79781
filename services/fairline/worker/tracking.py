"""The tracking models, as the worker and `fairline tracking fit` make them."""

from collections.abc import Callable

from msgspec import Struct
from sqlalchemy import Connection

from fairline.domain.kinds import Kind
from fairline.store.tracking import load_games
from fairline.tracking import fitting
from fairline.tracking.fitted import Fitted
from fairline.tracking.possessions import Spell
from fairline.worker.player_fits import PlayerModel


class Options(Struct, frozen=True):
    pass


def _load(connection: Connection, league: str) -> list[Spell]:
    return [each for game in load_games(connection, league) for each in game.spells()]


def _fit(spells: list[Spell], _: Options, progress: Callable[[str], None]) -> Fitted:
    return fitting.fit(spells, lambda share, stage: progress(f"{stage} ({share:.0%})"))


MODEL = PlayerModel(
    kind=Kind.TRACKING, options_type=Options, snapshot_type=Fitted, load=_load, fit=_fit
)
