"""dlib's 68 points, and the paper's two ratios."""

from functools import cache

import cv2
import dlib
import numpy as np

from pcs.arrays import Array, Grey, Points
from pcs.assets import find_model
from pcs.geometry import Box, invert, similarity, transform, warp
from pcs.vision.align import anchors, to_grey

JAW, MOUTH = slice(0, 17), slice(48, 68)
EYES = slice(36, 42), slice(42, 48)  # image-left first
# The number that each point has in the mirrored picture.
MIRRORED = np.r_[
    16:-1:-1, 26:16:-1, 27:31, 35:30:-1,
    45:41:-1, 47, 46, 39:35:-1, 41, 40,
    54:47:-1, 59:54:-1, 64:59:-1, 67:64:-1,
]  # fmt: skip

# The model always sees the face upright in this patch, framed by this box as dlib's detector would.
PATCH_SIDE = 160
PATCH_BOX = Box(28, 28, 131, 131)
PATCH_ANCHORS = np.array([(58, 58), (101, 58), (79.5, 105)])
SETTLED = 0.8  # patch pixels; a fit that moved the points less than this is not repeated


@cache
def predictor() -> dlib.shape_predictor:
    return dlib.shape_predictor(str(find_model("shape_predictor_68_face_landmarks.dat")))


def find_landmarks(picture: Array, box: Box) -> Points:
    """Fit roughly in a detector's box, then in the points' own, so that the detector hardly matters."""
    to_patch = similarity(box.corners, PATCH_BOX.corners)
    rough = transform(invert(to_patch), _predict(_patch(picture, to_patch)))
    landmarks = refit(picture, rough)
    settled = np.abs(transform(to_patch, landmarks) - transform(to_patch, rough)).mean() < SETTLED
    return landmarks if settled else refit(picture, landmarks)


def refit(picture: Array, landmarks: Points) -> Points:
    """Fit again where `landmarks` say the face is; they may be the last frame's."""
    to_patch = similarity(anchors(landmarks), PATCH_ANCHORS)
    patch = _patch(picture, to_patch)
    # The model leans to one side; averaging with the mirror image cancels that and halves the jitter.
    points = (_predict(patch) + mirror(_predict(cv2.flip(patch, 1)), PATCH_SIDE)) / 2
    return transform(invert(to_patch), points)


def mirror(landmarks: Points, width: int) -> Points:
    """The same points in the mirrored picture."""
    return landmarks[MIRRORED] * (-1, 1) + (width - 1, 0)


def orientation_ratio(landmarks: Points) -> float:
    """Equations 1 to 3: how far point 27 is from point 0, over how far it is from point 16."""
    to_first = np.linalg.norm(landmarks[0] - landmarks[27])
    to_last = np.linalg.norm(landmarks[16] - landmarks[27])
    return float(to_first / to_last)


def mouth_ratio(landmarks: Points) -> float:
    """The gap between the inner lips, over the width of the mouth."""
    gap = np.linalg.norm(landmarks[[61, 62, 63]] - landmarks[[67, 66, 65]], axis=1).mean()
    return float(gap / np.linalg.norm(landmarks[48] - landmarks[54]))


def _patch(picture: Array, to_patch: Array) -> Grey:
    """At the usual contrast: the model compares raw pixels, and would fit dark faces and rooms worse."""
    patch = to_grey(warp(picture, to_patch, (PATCH_SIDE, PATCH_SIDE)))
    mean, deviation = (float(each[0, 0]) for each in cv2.meanStdDev(patch[48:120, 48:112]))
    gain = 34 / max(deviation, 4)
    return cv2.addWeighted(patch, gain, patch, 0, 135 - gain * mean)


def _predict(patch: Grey) -> Points:
    shape = predictor()(patch, dlib.rectangle(*map(int, PATCH_BOX)))
    return np.array([(point.x, point.y) for point in shape.parts()], float)
