"""Pictures whose truth is known, made from the built-in averaged faces. All of them are synthetic."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from pcs.arrays import Array, Rgb
from pcs.geometry import Box, scaling, transform, warp
from pcs.samples import BACKDROP, EYE_DISTANCE, EYE_MIDPOINT, PEOPLE, sample
from pcs.training import degrade
from pcs.training.samples import shut_eye
from pcs.vision.face import Face
from pcs.vision.landmarks import EYES, find_landmarks, refit

# Where every stored face is, by its layout and not by any detector: brows to chin.
_FACE_BOX = Box.around(EYE_MIDPOINT + EYE_DISTANCE * np.array([(-1.15, -0.55), (1.15, 1.75)]))
_FRAME_SIDE = 200


class Shots(NamedTuple):
    faces: list[Face]
    labels: Array  # True or False for each face
    people: Array  # who each face is


@cache
def portrait(name: str) -> Face:
    """A stored sample such as "person-2-neutral", with its landmarks."""
    picture = sample(name)
    return Face(picture, find_landmarks(picture, _FACE_BOX))


def class_photo() -> tuple[Rgb, list[Box]]:
    """Six people at different distances, and the true box of each face."""
    photo = np.full((420, 960, 3), BACKDROP, np.uint8)
    boxes, left = [], 0
    for person, zoom in zip(PEOPLE, (0.5, 0.36, 0.26, 0.17, 0.11, 0.065), strict=True):
        figure = cv2.resize(sample(f"{person}-smiling")[:, 180:820], None, None, zoom, zoom, cv2.INTER_AREA)
        figure = figure[-len(photo) :]
        top = len(photo) - len(figure)
        photo[top:, left : left + figure.shape[1]] = figure
        shift = (left, len(photo) - 1000 * zoom)
        boxes.append(Box.around((_FACE_BOX.corners - (180, 0)) * zoom + shift))
        left += figure.shape[1]
    return photo, boxes


def _filmed(face: Face, count: int, rng: Generator, roughness: float) -> list[Face]:
    """Frames from a poor camera, each with the landmarks that dlib finds in it.

    `roughness`, from 0 to 1, is how bad the blur, the noise and the light may get.
    """
    small, outline = warp(face.rgb, scaling(0.4), (400, 400)), transform(scaling(0.4), face.landmarks)
    frames = []
    for _ in range(count):
        place = cv2.getRotationMatrix2D(outline[30].tolist(), rng.uniform(-6, 6), rng.uniform(0.85, 1.05))
        place[:, 2] += _FRAME_SIDE / 2 - outline[30]
        frame, points = warp(small, place, (_FRAME_SIDE, _FRAME_SIDE)), transform(place, outline)
        frame = degrade.side_light(frame, points, rng.uniform(0, 3) * roughness, rng.uniform(0, 2 * np.pi))
        frame = degrade.coarsen(frame, 1 - rng.uniform(0, 0.85) * roughness)
        frame = degrade.noise(frame, 1 + rng.uniform(0, 20) * roughness, rng)
        frames.append(Face(frame, refit(frame, points)))
    return frames


def _recorded(looks: Callable[[str], tuple[Face, Face]], count: int, roughness: float, seed: int) -> Shots:
    """`count` frames of each person's two looks: the one to accept, then the one to reject."""
    rng = np.random.default_rng(seed)
    faces = [
        each for person in PEOPLE for look in looks(person) for each in _filmed(look, count, rng, roughness)
    ]
    return Shots(faces, np.tile(np.repeat([True, False], count), len(PEOPLE)), np.repeat(PEOPLE, 2 * count))


@cache
def _open_and_shut(person: str) -> tuple[Face, Face]:
    face = portrait(f"{person}-neutral")
    left, right = (face.landmarks[eye] for eye in EYES)
    return face, Face(shut_eye(shut_eye(face.rgb, left), right), face.landmarks)


def _neutral_and_smiling(person: str) -> tuple[Face, Face]:
    return portrait(f"{person}-neutral"), portrait(f"{person}-smiling")


def blink_shots(count: int = 8, roughness: float = 0.6, seed: int = 0) -> Shots:
    """Six people with open eyes (True), and with lids drawn over them (False), `count` frames each way."""
    return _recorded(_open_and_shut, count, roughness, seed)


def smile_shots(count: int = 15, roughness: float = 1, seed: int = 0) -> Shots:
    """Six people neutral (True) and smiling (False), `count` frames each way."""
    return _recorded(_neutral_and_smiling, count, roughness, seed)


def moustache_shots(count: int = 8, seed: int = 0) -> Shots:
    """Six people, `count` frames neutral and as many smiling; half have a drawn moustache (True)."""
    faces, _, people = smile_shots(count, 0.4, seed)
    rng, drawn = np.random.default_rng(seed), np.arange(len(faces)) % 2 == 1
    faces = [_with_moustache(face, rng) if draw else face for face, draw in zip(faces, drawn, strict=True)]
    return Shots(faces, drawn, people)


def _with_moustache(face: Face, rng: Generator) -> Face:
    centre = face.landmarks[[33, 51]].mean(axis=0)
    length, thickness = rng.uniform((0.4, 0.09), (0.6, 0.18)) * face.eye_distance
    droop = rng.uniform(0, 25)
    hair = np.zeros(face.rgb.shape[:2], np.float32)
    for side in (-1, 1):
        middle = centre + np.array([side * 0.42 * length, droop / 10])
        cv2.ellipse(hair, (middle.tolist(), (length, thickness), side * droop), 1, -1)
    shade = 1 - rng.uniform(0.5, 0.8) * cv2.GaussianBlur(hair, (0, 0), 1.2)
    return Face((face.rgb * shade[..., None]).astype(np.uint8), face.landmarks)
