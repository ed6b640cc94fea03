"""Which of a face's points are fitted, and where each should land."""

from functools import cache
from typing import NamedTuple

import numpy as np

from pcs.arrays import Points
from pcs.geometry import similarity, transform
from pcs.labs.portrait import find_portrait
from pcs.samples import sample
from pcs.vision.landmarks import mirror

SIDE = 112  # of every aligned face, in pixels

Groups = tuple[tuple[int, ...], ...]  # each point is the mean of a group of dlib's 68

_EYES = (36, 39), (42, 45)
FIVE: Groups = (*_EYES, (30,), (48,), (54,))
POINT_SETS: dict[str, Groups] = {
    "3 (eyes, nose)": ((36,), (45,), (33,)),
    "3 (eyes, lip)": ((39,), (42,), (57,)),
    "5": FIVE,
    "7": ((36,), (39,), (42,), (45,), (33,), (48,), (54,)),
    "68": tuple((index,) for index in range(68)),
}


class Reference(NamedTuple):
    groups: Groups
    places: Points  # in the aligned face
    fit: str  # the transform that its authors use


# Published for 96 x 112; 8 more pixels on each side make it square.
_SPHEREFACE = [
    (30.2946, 51.6963),
    (65.5318, 51.5014),
    (48.0252, 71.7366),
    (33.5493, 92.3655),
    (62.7299, 92.2041),
]
# In the unit square. dlib adds a quarter of it on each side; OpenFace adds nothing.
_DLIB = [(0.8596, 0.2135), (0.6461, 0.2290), (0.1206, 0.2137), (0.3341, 0.2291), (0.4901, 0.6278)]
_OPENFACE = [(0.1942, 0.1693), (0.7889, 0.1582), (0.4950, 0.5144)]

REFERENCES = {
    "sphereface": Reference(FIVE, np.add(_SPHEREFACE, (8, 0)), "similarity"),
    "dlib": Reference(((45,), (42,), (36,), (39,), (33,)), np.add(_DLIB, 0.25) / 1.5 * SIDE, "similarity"),
    "three-point": Reference(POINT_SETS["3 (eyes, nose)"], np.multiply(_OPENFACE, SIDE), "affine"),
}


def pick(landmarks: Points, groups: Groups) -> Points:
    return np.array([landmarks[list(group)].mean(axis=0) for group in groups])


@cache
def mean_face(reference: str = "sphereface") -> Points:
    """All 68 points of the averaged sample face, made symmetric, as that reference frames them."""
    portrait = find_portrait(sample("neutral"))
    assert portrait is not None
    points, mirrored = portrait.landmarks, mirror(portrait.landmarks, 0)
    symmetric = (points + transform(similarity(mirrored, points), mirrored)) / 2
    groups, places, _ = REFERENCES[reference]
    return transform(similarity(pick(symmetric, groups), places), symmetric)
