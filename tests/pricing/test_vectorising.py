import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairline.pricing.vectorising import LEAST_EXPONENT, at_least, at_most, exp


@given(st.floats(LEAST_EXPONENT, -LEAST_EXPONENT))
def test_exp_agrees_with_the_c_library(x):
    assert exp(x) == pytest.approx(math.exp(x), rel=1e-8, abs=0)


def test_exp_stops_at_its_limits():
    assert exp(-math.inf) == exp(-1e6) == exp(LEAST_EXPONENT) > 0
    assert exp(math.inf) == exp(-LEAST_EXPONENT) < math.inf


def test_a_limit_lets_nan_through():
    assert math.isnan(at_most(math.nan, 1.0))
    assert math.isnan(at_least(math.nan, 1.0))
