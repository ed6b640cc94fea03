import numpy as np
import pytest

from pcs.samples import PEOPLE, sample
from pcs.training.evaluation import explanations
from pcs.vision import vit
from pcs.vision.scene import Scene


@pytest.fixture(scope="module")
def inputs():
    names = [f"{person}-{look}" for person in PEOPLE for look in ("neutral", "smiling")]
    return [vit.preprocess(Scene(sample(name)).face.grey_chip) for name in names]


def test_the_int8_model_agrees_with_timm(inputs):
    pytest.importorskip("timm")
    found = explanations.agreement(inputs[:6])
    assert 0 < found.worst_probability < 0.05
    assert 0 < found.mean_attention < 0.04
    assert found.worst_rollout < 0.02


def test_the_most_attended_patches_matter_more_than_random_ones(inputs):
    found = explanations.covering(inputs, np.repeat(PEOPLE, 2).tolist())
    assert (found.faces, found.people) == (12, 6)
    assert found.most_attended > found.random > 0
    low, high = found.lead_over_random
    assert low < found.most_attended - found.random < high
