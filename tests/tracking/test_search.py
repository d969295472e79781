import numpy as np
import pytest

from fairline.tracking.search import POINTS, REACH, nearest, paths_of, warped
from tests.tracking.copies import DISGUISES, example_of, exhaustive
from tests.tracking.games import truth
from tests.tracking.reference import reference_spells


@pytest.fixture(scope="module", params=["simulated", "real"])
def searched(request):
    real = request.param == "real"
    possessions = reference_spells(request.getfixturevalue("reference_data")) if real else truth()
    return possessions, np.array(list(map(paths_of, possessions)))


@pytest.mark.parametrize("disguises", DISGUISES, ids="-".join)
def test_a_disguised_copy_finds_its_original_first(searched, disguises):
    (possessions, stored), random = searched, np.random.default_rng(0)
    plays = [place for place, each in enumerate(possessions) if len(each) >= 10]
    for place in random.choice(plays, 6):
        [found] = nearest(example_of(possessions[place], disguises, random), stored, 1)
        assert (found.place, found.mirrored) == (place, "mirrored" in disguises)


@pytest.mark.parametrize("players", [0, 1, 3])
def test_pruning_loses_nothing(searched, players):
    possessions, stored = searched[0], searched[1][:80]
    for possession in possessions[100:102]:
        example = example_of(possession)[: 1 + players]
        feet, found = exhaustive(example, stored), nearest(example, stored, 10)
        assert [each.place for each in found] == np.argsort(feet)[:10].tolist()
        assert [each.feet for each in found] == pytest.approx(np.sort(feet)[:10])


def test_the_order_of_the_attackers_does_not_count():
    stored = paths_of(truth()[0])[None]
    [found] = nearest(stored[0, [0, 5, 2, 4]].astype(float), stored, 5)
    assert (found.feet, found.attackers) == (0, (5, 2, 4))
    assert nearest(stored[0, :4].astype(float), stored, 5, leave_out=[0]) == []
    assert nearest(stored[0, :4].astype(float), stored[:0], 5) == []


def test_the_library_warps_as_the_bound_assumes():
    one = np.random.default_rng(0).normal(size=(POINTS, 8)).cumsum(axis=0)
    other = np.roll(one, REACH + 2, axis=0)
    costs = np.full((POINTS + 1, POINTS + 1), np.inf)
    costs[0, 0] = 0
    for i, j in np.ndindex(POINTS, POINTS):
        if abs(i - j) <= REACH:
            before = min(costs[i, j], costs[i + 1, j], costs[i, j + 1])
            costs[i + 1, j + 1] = before + ((one[i] - other[j]) ** 2).sum()
    assert warped(one, other) == pytest.approx(np.sqrt(costs[-1, -1]))
