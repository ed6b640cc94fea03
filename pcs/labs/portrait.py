"""One person's face, cut from its picture with room round it."""

from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np

from pcs.arrays import Array, Points, Rgb
from pcs.geometry import Box, compose, invert, scaling, similarity, transform, warp
from pcs.vision.descriptor import describe
from pcs.vision.detect import Detection, HogDetector, default_detector, detect
from pcs.vision.landmarks import find_landmarks

MAX_FACE_SIDE = 128  # pixels; no lab needs more, and thousands of faces are held in memory
ROOM = 0.7  # kept on each side of the face, in its sides
_HOG_BOX, _HOG_SIDE = Box(36, 36, 140, 140), 176
_hog_detector = cache(HogDetector)


@dataclass(frozen=True, eq=False)
class Portrait:
    person: str
    name: str  # the file, relative to its folder
    rgb: Rgb
    landmarks: Points
    box: Box  # the detector's

    @cached_property
    def descriptor(self) -> Array:
        """dlib's."""
        return describe(self.rgb, self.landmarks)


def find_portrait(rgb: Rgb, person: str = "", name: str = "") -> Portrait | None:
    """The picture's subject, who is large and near the middle; None if it shows no face."""
    found = detect(rgb, default_detector()) or _find_tight_crop(rgb)
    if not found:
        return None
    middle = np.array(rgb.shape[1::-1]) / 2

    def prominence(box: Box) -> float:
        return box.height / (1 + 2 * float(np.linalg.norm(box.centre - middle)) / min(middle))

    box = max((each.box for each in found), key=prominence)
    return cut_portrait(rgb, find_landmarks(rgb, _on_the_features(rgb, box)), box, person, name)


def cut_portrait(rgb: Rgb, landmarks: Points, box: Box, person: str = "", name: str = "") -> Portrait:
    """The portrait of a face that is already found."""
    room = ROOM * box.height
    start = np.maximum(np.floor(box.corners[0] - room), 0)
    stop = np.minimum(np.ceil(box.corners[2] + room), rgb.shape[1::-1])
    zoom = min(1.0, MAX_FACE_SIDE / box.height)
    matrix = compose(scaling(zoom), np.column_stack([np.eye(2), -start]))
    width, height = np.maximum(np.round((stop - start) * zoom), 1).astype(int).tolist()
    cut = warp(rgb, matrix, (width, height))
    return Portrait(
        person, name, cut, transform(matrix, landmarks), Box.around(transform(matrix, box.corners))
    )


def _on_the_features(rgb: Rgb, box: Box) -> Box:
    """dlib's own box, if it sees that face. The SSD's frames the head, so landmarks miss a turned face."""
    to_patch = similarity(box.corners, _HOG_BOX.corners)
    for found in _hog_detector().look(warp(rgb, to_patch, (_HOG_SIDE, _HOG_SIDE)), 0.25):
        if found.box.contains(*_HOG_BOX.centre):
            return Box.around(transform(invert(to_patch), found.box.corners))
    return box


def _find_tight_crop(rgb: Rgb) -> list[Detection]:
    """Detectors miss a face that fills its picture or is very dark, so stretch its levels and step back."""
    matrix = scaling(160 / max(rgb.shape[:2]))
    width, height = (max(1, round(side * matrix[0, 0])) for side in rgb.shape[1::-1])
    small = cv2.normalize(warp(rgb, matrix, (width, height)), None, 0, 255, cv2.NORM_MINMAX)
    matrix[:, 2] += 60
    found = detect(cv2.copyMakeBorder(small, *[60] * 4, cv2.BORDER_CONSTANT), default_detector(), passes=1)
    boxes = (Box.around(transform(invert(matrix), each.box.corners)) for each in found)
    whole = Box(0, 0, *rgb.shape[1::-1])
    return [
        each._replace(box=box) for each, box in zip(found, boxes, strict=True) if whole.contains(*box.centre)
    ]
