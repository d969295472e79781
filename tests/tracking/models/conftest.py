import pytest

from fairline.tracking.fitting import fit
from fairline.tracking.simulation import simulate


@pytest.fixture(scope="session")
def league():
    return simulate(games=20, possessions_per_game=100, teams=4, seed=4)


@pytest.fixture(scope="session")
def league_fit(league):
    return fit(league.spells)
