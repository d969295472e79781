"""A possession's clock and ending, as people say them."""

import math

from fairline.tracking.outlines import PossessionSummary
from fairline.tracking.possessions import Ending


def game_clock(seconds: float) -> str:
    minutes, rest = divmod(math.floor(seconds), 60)
    return f"{minutes}:{rest:02}"


def ending_of(possession: PossessionSummary) -> str:
    words = "Free throws" if possession.ending is Ending.FOULED else possession.ending.capitalize()
    if possession.shot_value:
        words += " three" if possession.shot_value == 3 else " two"
    if rebounds := possession.offensive_rebounds:
        words += " after a rebound" if rebounds == 1 else f" after {rebounds} rebounds"
    return words
