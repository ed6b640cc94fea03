import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pcs.errors import PcsError
from pcs.metrics import det_curve, equal_error_rate, wilson_interval

scores = st.lists(st.integers(-20, 20), min_size=1, max_size=30)


@given(scores, scores)
def test_the_curve_counts_the_errors_at_each_threshold(positives, negatives):
    for threshold, false_accepts, false_rejects in zip(*det_curve(positives, negatives), strict=True):
        assert false_accepts == pytest.approx(np.mean(np.array(negatives) >= threshold))
        assert false_rejects == pytest.approx(np.mean(np.array(positives) < threshold))


@pytest.mark.parametrize(
    ("positives", "negatives", "expected"),
    [([2, 3], [0, 1], 0), ([0, 1], [2, 3], 1), ([1, 1], [1, 1], 0.5), ([1, 3, 4, 5], [0, 0, 0, 2], 0.25)],
)
def test_equal_error_rate(positives, negatives, expected):
    assert equal_error_rate(positives, negatives) == pytest.approx(expected)


def test_one_class_alone_is_refused():
    with pytest.raises(PcsError, match="one positive and one negative"):
        equal_error_rate([1], [])


def test_wilson_interval_matches_the_textbook():
    assert wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
