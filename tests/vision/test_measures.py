import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pcs.samples import sample
from pcs.vision import descriptor, hog, landmarks
from pcs.vision.attention import rollout
from pcs.vision.pose import Pose
from pcs.vision.scene import Scene

angles = st.floats(-60, 60)


def test_mirroring_twice_changes_nothing_and_once_inverts_the_ratio():
    points = Scene(sample("turned")).landmarks
    mirrored = landmarks.mirror(points, 900)
    assert landmarks.mirror(mirrored, 900) == pytest.approx(points)
    assert landmarks.orientation_ratio(mirrored) == pytest.approx(1 / landmarks.orientation_ratio(points))


def test_the_orientation_ratio_is_equation_3():
    points = np.zeros((68, 2))
    points[0], points[16] = (-3, 4), (10, 0)
    assert landmarks.orientation_ratio(points) == 0.5


@pytest.mark.parametrize("clockwise", [-20, 12])
def test_roll_follows_a_turn_of_the_picture(clockwise):
    picture = sample()
    turn = cv2.getRotationMatrix2D((len(picture) / 2,) * 2, -clockwise, 1)
    turned = cv2.warpAffine(picture, turn, picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    assert Scene(turned).face.pose.roll - Scene(picture).face.pose.roll == pytest.approx(clockwise, abs=1.5)


@given(angles, angles, angles)
def test_pose_axes_are_orthonormal(yaw, pitch, roll):
    axes = Pose(yaw, pitch, roll).axes
    assert axes @ axes.T == pytest.approx(np.eye(3), abs=1e-9)


def test_pose_axes_follow_the_sign_convention():
    assert Pose(20, 0, 0).axes[2, 0] < 0  # the nose goes to image left
    assert Pose(0, 20, 0).axes[2, 1] < 0  # the nose goes up
    assert Pose(0, 0, 20).axes[0, 1] > 0  # the image-right ear goes down


def test_hog_puts_an_upright_edge_in_the_first_bin_and_ignores_contrast():
    edge = np.zeros((24, 24), np.uint8)
    edge[:, 10:] = 200
    votes = hog.cell_histograms(hog.gradients(edge)).sum(axis=(0, 1))
    assert votes[0] == votes.sum() > 0
    assert hog.hog(edge // 2 + 30) == pytest.approx(hog.hog(edge), abs=1e-3)


def test_rollout_follows_attention_through_the_layers():
    attention = np.tile(np.eye(50), (2, 3, 1, 1))
    attention[0, :, 5] = np.eye(50)[9]  # first, token 5 reads token 9
    attention[1, :, 0] = np.eye(50)[5]  # then the class token reads token 5
    assert rollout(attention).ravel()[[4, 8]] == pytest.approx([0.5, 0.5])


def test_the_descriptor_is_nearer_for_one_person_than_for_two():
    one, smiling, other = (
        descriptor.describe(sample(name), Scene(sample(name)).landmarks)
        for name in ("person-1-neutral", "person-1-smiling", "person-4-neutral")
    )
    assert descriptor.same_person(one, smiling)
    assert descriptor.distance(one, smiling) < descriptor.distance(one, other)
