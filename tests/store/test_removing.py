import datetime as dt

import pytest

from fairline.domain.errors import NotFoundError
from fairline.domain.markets import Market, Quote
from fairline.store.leagues import league_revisions
from fairline.store.removing import remove_games

QUOTE = Quote(book="a", market=Market.SPREAD, line=3, home_or_over=1.8, away_or_under=2.0)


def test_a_game_goes_with_its_score_and_prices_and_can_be_stored_again(nfl):
    mistake = nfl.row(18, score=(27, 20), quotes=(QUOTE,), event_id="7")
    nfl.store(nfl.row(8, score=(27, 20)), mistake)
    [removal] = nfl.write(remove_games, "nfl", mistake.date, "Chiefs", "BAL")
    assert (removal.game.home_score, removal.cancelled) == (27, False)
    assert ([game.date.day for game in nfl.games], nfl.quotes) == ([8], [])
    assert nfl.read(league_revisions) == {"nfl": 2}
    assert nfl.store(mistake).games_added == 1


def test_a_wrong_day_removes_nothing_and_names_the_nearest(nfl):
    nfl.store(nfl.row(8), nfl.row(22))
    with pytest.raises(NotFoundError, match="The nearest is on 2024-09-22"):
        nfl.write(remove_games, "nfl", dt.date(2024, 9, 21), "KC", "BAL")
    assert len(nfl.games) == 2
