import numpy as np

from pcs.lessons.data import class_photo, moustache_shots, smile_shots
from pcs.samples import PEOPLE
from pcs.vision.detect import default_detector


def test_the_true_boxes_are_where_a_detector_finds_the_large_faces():
    photo, truth = class_photo()
    found = [each.box for each in default_detector().look(photo, 0.5)]
    for true in truth[:3]:
        assert min(np.linalg.norm(np.subtract(true.centre, box.centre)) for box in found) < 0.1 * true.height


def test_shots_are_balanced_for_each_person_and_repeatable():
    shots, again = smile_shots(2), smile_shots(2)
    assert all(
        shots.labels[shots.people == person].tolist() == [True, True, False, False] for person in PEOPLE
    )
    assert all(
        np.array_equal(one.rgb, other.rgb) for one, other in zip(shots.faces, again.faces, strict=True)
    )


def test_a_moustache_darkens_the_upper_lip_of_the_labelled_faces_only():
    shots = moustache_shots(2)
    for face, plain, drawn in zip(shots.faces, smile_shots(2, 0.4).faces, shots.labels, strict=True):
        rows = np.nonzero(plain.rgb.astype(int) - face.rgb > 10)[0]
        assert bool(rows.size) == drawn
        assert not drawn or face.landmarks[30, 1] < rows.mean() < face.landmarks[57, 1]
