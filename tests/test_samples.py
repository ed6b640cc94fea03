from itertools import combinations

import numpy as np
import pytest

from pcs.errors import PcsError
from pcs.samples import FOLDER, SAMPLES, sample, sample_clip, sample_people
from pcs.training.samples import GROUPS
from pcs.vision.scene import Scene


@pytest.mark.parametrize("name", SAMPLES)
def test_each_sample_shows_its_number_of_faces(name):
    assert len(Scene(sample(name)).near_faces) == {"no-face": 0, "two-faces": 2}.get(name, 1)


def test_drawing_on_a_sample_does_not_spoil_the_next():
    sample()[:] = 0
    assert sample().mean() > 100


def test_an_unknown_name_lists_the_choices():
    with pytest.raises(PcsError, match="neutral, smiling"):
        sample("../neutral")


def test_people_are_varied_and_repeatable():
    people, again = sample_people(count=3, side=100), sample_people(count=3, side=100)
    assert len(people) == 6
    for name, pictures in people.items():
        assert np.array_equal(pictures, again[name])
        assert not np.array_equal(pictures[0], pictures[2])


def test_a_clip_moves_gently():
    first, second = sample_clip(frames=2)
    assert (first.shape, first.dtype) == ((720, 1280, 3), np.uint8)
    assert 0.5 < np.abs(first.astype(int) - second).mean() < 5


def test_every_face_averages_ten_people_and_the_six_share_nobody():
    groups = {name: set(people.split()) for name, people in GROUPS.items()}
    assert min(map(len, groups.values())) >= 10
    del groups["model"]
    assert not any(one & other for one, other in combinations(groups.values(), 2))
    assert sum(path.stat().st_size for path in FOLDER.iterdir()) < 2_000_000
