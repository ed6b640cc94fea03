import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pcs.labs.retrieval import patterns
from pcs.labs.retrieval.codewords import ATOMS, atom_costs, weighted_lasso
from pcs.labs.retrieval.ranking import entropy_weights, mean_average_precision


def test_lbp_counts_clockwise_from_the_top_left():
    assert patterns.lbp(np.array([[9, 0, 5], [0, 5, 0], [0, 7, 0]]))[1, 1] == 1 + 4 + 32
    assert np.bincount(patterns.UNIFORM_BIN).tolist() == [1] * 58 + [198]


@pytest.mark.parametrize(
    ("right", "above", "diagonal", "expected"),
    [(5, 5, 5, 0), (4, 6, 9, 1), (4, 4, 9, 2), (6, 4, 9, 3), (6, 6, 0, 4), (4, 4, 0, 6)],
)
def test_directions(right, above, diagonal, expected):
    grey = np.array([[0, above, diagonal], [0, 5, right], [0, 0, 0]], np.uint8)
    assert patterns.directions(grey, diagonal=True)[0][1, 1] == expected
    assert patterns.directions(grey, diagonal=False)[0][1, 1] == expected % 4


@settings(max_examples=10)
@given(st.integers(0, 99), st.integers(1, 3), st.integers(0, 60))
def test_brightness_and_contrast_change_no_histogram(seed, gain, offset):
    grey = np.random.default_rng(seed).integers(0, 64, (patterns.SIDE,) * 2, np.uint8)
    for name, bins, maps in (("lbp", 59, 1), ("ltrp", 767, 4), ("lop", 531, 9)):
        counts = patterns.PATTERNS[name](grey)
        assert counts.shape == (80, bins)
        assert (counts.sum(axis=1) == maps * patterns.PATCH**2).all()
        np.testing.assert_array_equal(counts, patterns.PATTERNS[name](grey * gain + offset))


def test_the_weighted_lasso_agrees_with_scikit_learn():
    from sklearn.decomposition import sparse_encode

    random = np.random.default_rng(0)
    atoms, patches = (
        rows / np.linalg.norm(rows, axis=1)[:, None] for rows in random.normal(size=(2, 40, 24))
    )
    costs = random.uniform(1, 2, 40)
    found = weighted_lasso((patches @ atoms.T)[None], (atoms @ atoms.T)[None], 0.2 * costs)[0]
    expected = sparse_encode(patches, atoms / costs[:, None], algorithm="lasso_cd", alpha=0.2, positive=True)
    assert np.count_nonzero(found) > 40
    np.testing.assert_allclose(found, expected / costs, atol=2e-3)


def test_an_attribute_makes_its_own_half_of_the_atoms_cheaper():
    costs = atom_costs(np.array([20.0] + [0] * 13)).reshape(-1, 7, 2)
    assert costs.size == ATOMS
    assert (costs[:, 0, 0] == 1).all() and (costs[:, 0, 1] > 1).all()
    assert (costs[:, 1:, 0] == costs[:, 1:, 1]).all()


def test_entropy_weights_favour_what_singles_out_few():
    weights = entropy_weights(np.array([[1, 0, 0, 0], [1, 1, 0, 0], [1, 1, 1, 1.0]]))
    assert weights == pytest.approx([2 / 3, 1 / 3, 0], abs=1e-4)


def test_mean_average_precision():
    scores = np.array([[9, 3, 4, 1, 2]])  # the query, then right at ranks 2 and 4
    assert mean_average_precision(scores, np.array([0, 0, 1, 0, 1]), [0]) == 0.5
    labels = np.repeat(np.arange(20), 5)
    assert mean_average_precision(np.zeros((5, 100)), labels, np.arange(5)) < 0.3  # ties earn nothing
