import logging

import cv2
import numpy as np
import pytest

from pcs.errors import MissingModelError
from pcs.samples import sample
from pcs.vision import detect
from pcs.vision.scene import Scene


def test_without_the_ssd_it_says_so_and_uses_hog(monkeypatch, caplog):
    def missing(name):
        raise MissingModelError(f"{name} is not on this machine")

    monkeypatch.setattr(detect, "find_model", missing)
    with caplog.at_level(logging.WARNING):
        detector = detect.default_detector.__wrapped__()
    assert Scene(sample(), detector).detector == "hog"
    assert len(caplog.records) == 1


def test_the_landmarks_barely_depend_on_the_box():
    usual, other = Scene(sample()), Scene(sample(), detect.HogDetector())
    box = other.detections[0].box
    shifted = detect.Box.around(box.corners + 0.1 * box.width)
    other.detections = [detect.Detection(shifted, 1)]
    assert np.linalg.norm(usual.landmarks - other.landmarks, axis=1).mean() < 0.02 * usual.face.eye_distance


def test_a_small_face_is_found_in_a_large_picture():
    picture = np.full((3000, 4000, 3), 200, np.uint8)
    picture[1500:2300, 2600:3400] = cv2.resize(sample(), (800, 800))
    assert Scene(picture).face.box.contains(3000, 1880)


@pytest.mark.parametrize("side", [720, 500, 320])
def test_a_second_face_about_half_as_tall_counts_however_small_the_first(side):
    picture, half = np.full((720, 1280, 3), 228, np.uint8), round(0.55 * side)
    picture[:side, :side] = cv2.resize(sample(), (side, side), interpolation=cv2.INTER_AREA)
    picture[-half:, -half:] = cv2.resize(sample(), (half, half), interpolation=cv2.INTER_AREA)
    assert len(Scene(picture).near_faces) == 2


def test_a_distant_second_face_does_not_count():
    picture = np.hstack([sample(), np.full_like(sample(), 228)])
    picture[:250, -250:] = cv2.resize(sample(), (250, 250), interpolation=cv2.INTER_AREA)
    assert len(Scene(picture).near_faces) == 1


@pytest.mark.parametrize("shape", [(1, 1), (2, 5000), (5000, 3), (40, 40)])
def test_odd_sizes_hold_no_face(shape):
    assert Scene(np.full((*shape, 3), 90, np.uint8)).face is None
