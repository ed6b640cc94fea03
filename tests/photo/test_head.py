import cv2
import numpy as np
import pytest

from pcs.geometry import transform
from pcs.photo.head import find_head
from pcs.samples import BACKDROP, sample
from pcs.vision.scene import Scene

HAIR = (60, 45, 35)


@pytest.fixture(scope="module")
def landmarks():
    return Scene(sample()).face.landmarks


def top_row(picture):
    return np.argmax(np.abs(picture[:, 500].astype(int) - BACKDROP).max(axis=1) > 40)


def hair_row(head):
    return head.eyes[:, 1].mean() - head.hair


def test_the_hair_ends_where_the_wall_begins(landmarks):
    head = find_head(sample(), landmarks)
    assert head.hair_seen
    assert hair_row(head) == pytest.approx(top_row(sample()), abs=6)
    assert 0.85 * head.hair < head.skull < head.hair


def test_tall_hair_is_not_skull(landmarks):
    usual = find_head(sample(), landmarks)
    tall = find_head(cv2.ellipse(sample(), (500, 210), (120, 110), 0, 0, 360, HAIR, -1), landmarks)
    assert hair_row(tall) == pytest.approx(100, abs=6)
    assert tall.skull == pytest.approx(usual.skull, rel=0.05)
    assert tall.crown("skull") < tall.crown("hair") < tall.hair


def test_a_bald_heads_skull_is_its_outline(landmarks):
    bald = sample()
    bald[:400] = BACKDROP
    cv2.ellipse(bald, (500, 400), (150, 140), 0, 180, 360, (200, 160, 135), -1)
    head = find_head(bald, landmarks)
    assert head.skull == head.hair
    assert hair_row(head) == pytest.approx(260, abs=6)


def test_a_stray_lock_is_not_the_crown(landmarks):
    picture = cv2.line(sample(), (500, 230), (520, 100), HAIR, 8)
    assert hair_row(find_head(picture, landmarks)) == pytest.approx(top_row(sample()), abs=8)


def test_hair_that_cannot_be_seen_is_marked_as_estimated(landmarks):
    shelf = cv2.rectangle(sample(), (0, 150), (1000, 260), HAIR, -1)
    assert not find_head(shelf, landmarks).hair_seen
    assert not find_head(sample()[300:], landmarks - (0, 300)).hair_seen
    assert not find_head(sample()[440:, 380:620], landmarks - (380, 440)).hair_seen


def test_a_tilted_head_measures_the_same(landmarks):
    turn = cv2.getRotationMatrix2D((500, 500), 14, 1)
    tilted = cv2.warpAffine(sample(), turn, (1000, 1000), borderMode=cv2.BORDER_REPLICATE)
    head, upright = find_head(tilted, transform(turn, landmarks)), find_head(sample(), landmarks)
    assert (head.chin, head.hair) == pytest.approx((upright.chin, upright.hair), abs=4)
