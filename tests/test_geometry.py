import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pcs import geometry

TRIANGLE = np.array([(0.0, 0), (40, 5), (10, 30)])


@st.composite
def similarities(draw):
    matrix = cv2.getRotationMatrix2D((0, 0), draw(st.floats(-179, 179)), draw(st.floats(0.05, 8)))
    matrix[:, 2] = draw(st.tuples(st.floats(-500, 500), st.floats(-500, 500)))
    return matrix


@given(similarities())
def test_a_similarity_is_recovered_from_points(matrix):
    assert geometry.similarity(TRIANGLE, geometry.transform(matrix, TRIANGLE)) == pytest.approx(
        matrix, abs=1e-6
    )


@given(similarities(), similarities())
def test_composing_and_inverting(first, second):
    both = geometry.compose(second, first)
    moved = geometry.transform(second, geometry.transform(first, TRIANGLE))
    assert geometry.transform(both, TRIANGLE) == pytest.approx(moved, abs=1e-6)
    assert geometry.transform(geometry.invert(both), moved) == pytest.approx(TRIANGLE, abs=1e-6)


@given(st.floats(0.06, 2), st.floats(-180, 180), st.integers(200, 400), st.integers(200, 400))
def test_a_spot_lands_where_its_point_does(scale, angle, x, y):
    picture = cv2.GaussianBlur(cv2.circle(np.zeros((601, 603), np.uint8), (x, y), 20, 255, -1), (0, 0), 4)
    matrix = cv2.getRotationMatrix2D((x, y), angle, scale)
    matrix[:, 2] += (80 - x, 70 - y)
    moments = cv2.moments(geometry.warp(picture, matrix, (160, 140)))
    assert (moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]) == pytest.approx(
        (80, 70), abs=0.15
    )


def test_shrinking_averages_fine_detail_instead_of_aliasing():
    stripes = np.tile(np.array([0, 255], np.uint8), (900, 450))
    assert np.abs(geometry.shrink(stripes, 130).astype(int) - 128).max() <= 2


def test_rotation_is_clockwise_in_the_image():
    right_becomes_down = geometry.similarity(np.array([(0.0, 0), (1, 0)]), np.array([(0.0, 0), (0, 1)]))
    assert geometry.rotation_of(right_becomes_down) == pytest.approx(90)
