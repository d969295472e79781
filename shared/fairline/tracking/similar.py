"""Asking a library for the possessions most like an example, and how they ended."""

from collections import Counter
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from fairline.pricing.arrays import Floats
from fairline.tracking.cleaning import SURROUND_FEET
from fairline.tracking.court import LENGTH
from fairline.tracking.outlines import Library, PossessionSummary
from fairline.tracking.possessions import Ending
from fairline.tracking.search import KEY_PLAYERS, nearest, stretched

USUAL_COUNT = 10
MAX_COUNT = 50
MAX_PATH_POINTS = 2000

Count = Annotated[int, Meta(ge=1, le=MAX_COUNT)]
Feet = Annotated[float, Meta(ge=-SURROUND_FEET, le=LENGTH + SURROUND_FEET)]
Path = Annotated[list[tuple[Feet, Feet]], Meta(min_length=1, max_length=MAX_PATH_POINTS)]


class DrawnPlay(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Paths of [x, y] in feet, evenly spaced in time, attacking the hoop at [5.25, 25]."""

    ball: Path
    players: Annotated[list[Path], Meta(max_length=KEY_PLAYERS)] = []
    limit: Count = USUAL_COUNT


class SimilarPossession(Struct, frozen=True, kw_only=True):
    possession: PossessionSummary
    feet: float
    """The root mean square distance between its paths and the example's, after warping."""
    mirrored: bool
    paths: list[list[list[float]]]
    """The ball's, and then one for each of the example's players."""


class SimilarPlays(Struct, frozen=True, kw_only=True):
    example: list[list[list[float]]]
    searched: int
    endings: dict[Ending, int]
    mean_points: float | None
    """Of the results whose ending is known."""
    results: list[SimilarPossession]


def like_possession(library: Library, game: str, number: int, count: int) -> SimilarPlays:
    place = library.possessions.index(library.possession(game, number))
    return _search(library, library.paths[place, : 1 + KEY_PLAYERS].astype(float), count, [place])


def like_drawing(library: Library, play: DrawnPlay) -> SimilarPlays:
    example = np.array([stretched(np.array(path, float)) for path in (play.ball, *play.players)])
    return _search(library, example, play.limit, [])


def _search(library: Library, example: Floats, count: int, leave_out: list[int]) -> SimilarPlays:
    results = [
        SimilarPossession(
            possession=library.possessions[each.place],
            feet=each.feet,
            mirrored=each.mirrored,
            paths=library.paths[each.place, [0, *each.attackers]].astype(float).round(2).tolist(),
        )
        for each in nearest(example, library.paths, count, leave_out)
    ]
    found = [each.possession for each in results]
    points = [each.points for each in found if each.points is not None]
    return SimilarPlays(
        example=example.round(2).tolist(),
        searched=len(library.possessions) - len(leave_out),
        endings=dict(Counter(each.ending for each in found).most_common()),
        mean_points=sum(points) / len(points) if points else None,
        results=results,
    )
