"""Who a face is: dlib's 128-number descriptor, and how alike two faces are."""

import threading
from functools import cache

import dlib
import numpy as np

from pcs.arrays import Array, Points, Rgb
from pcs.assets import find_model
from pcs.geometry import transform, warp
from pcs.vision.align import chip_transform

# dlib's own advice: descriptors nearer than this are of one person.
SAME_PERSON = 0.6
CHIP_SIDE = 150

_lock = threading.Lock()


@cache
def _network() -> dlib.face_recognition_model_v1:
    return dlib.face_recognition_model_v1(str(find_model("dlib_face_recognition_resnet_model_v1.dat")))


def descriptor_chip(picture: Array, landmarks: Points) -> Rgb:
    """The face framed as the network was trained."""
    # First to a moderate size with room round it, as dlib wants whole-pixel points and copies its input.
    to_roomy = chip_transform(landmarks)
    to_roomy[:, 2] += 48
    roomy = warp(picture, to_roomy, (320, 320))
    points = [dlib.point(x, y) for x, y in np.round(transform(to_roomy, landmarks)).astype(int).tolist()]
    chip = dlib.get_face_chip(
        roomy, dlib.full_object_detection(dlib.rectangle(0, 0, 319, 319), points), CHIP_SIDE
    )
    return chip if chip.ndim == 3 else np.dstack([chip] * 3)


def describe_chip(chip: Rgb) -> Array:
    """The descriptor of a face that is already aligned, 150 pixels square."""
    with _lock:
        return np.array(_network().compute_face_descriptor(np.ascontiguousarray(chip)), np.float32)


def describe(picture: Array, landmarks: Points) -> Array:
    return describe_chip(descriptor_chip(picture, landmarks))


def distance(one: Array, other: Array) -> float:
    return float(np.linalg.norm(one - other))


def same_person(one: Array, other: Array) -> bool:
    return distance(one, other) < SAME_PERSON
