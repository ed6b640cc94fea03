"""Our own matcher: how a face's normals depart from the average face's, where both scans were measured."""

from collections.abc import Sequence

import cv2
import numpy as np

from pcs.arrays import Array
from pcs.labs.range_faces.curvature import Geometry
from pcs.labs.range_faces.register import Registered

SIGMA = 5.0  # mm
MIRROR = np.array([-1, 1, 1], np.float32)


def normal_distances(faces: Sequence[Registered]) -> Array:
    """A square of distances. It reads no label, but takes the average face and score spread from `faces`."""
    measured = [_measure(face) for face in faces]
    normals, weights = (np.array(each, np.float32) for each in zip(*measured, strict=True))
    departures = _centred(normals, weights)
    # A few wild normals, from hair or a rim of glasses, must not outvote the rest.
    departures /= (np.linalg.norm(departures, axis=-1, keepdims=True) + 0.02) ** 0.6
    # Folded about the middle, a left profile and a right one cover the same ground.
    weighted, mirrored = departures * weights, weights[:, :, ::-1]
    folded = (weighted + weighted[:, :, ::-1] * MIRROR) / (weights + mirrored + 1e-6)
    views = [(departures, weights), (folded, np.maximum(weights, mirrored))]
    return -np.sum([_against_cohort(_correlations(*view)) for view in views], axis=0)


def rank_one(distances: Array, labels: Array) -> Array:
    """Leave one out: for each scan whose person has another, whether its nearest scan is theirs."""
    nearest = np.where(np.eye(len(labels), dtype=bool), np.inf, distances).argmin(axis=1)
    return (labels[nearest] == labels)[np.bincount(labels)[labels] > 1]


def _measure(face: Registered) -> tuple[Array, Array]:
    """Normals, and how well the camera saw each; every second pixel is enough at this smoothing."""
    normals, valid = Geometry(face.completed(), SIGMA).normals, face.face.valid
    seen = cv2.erode(valid.astype(np.uint8), np.ones((3, 3))) * np.clip(
        1.5 * normals @ face.fit.turn[2], 0, 1
    )
    return normals[::2, ::2], np.where(valid, seen, seen[:, ::-1] / 2)[::2, ::2, None]


def _centred(values: Array, weights: Array) -> Array:
    return values - (values * weights).sum(axis=0) / (weights.sum(axis=0) + 1e-6)


def _correlations(values: Array, weights: Array) -> Array:
    """Of every pair, each pixel weighted by the product of its two weights."""
    values, count = _centred(values, weights), len(values)
    weighted, flat = (values * weights).reshape(count, -1), weights.reshape(count, -1)
    energies = ((values**2).sum(axis=-1).reshape(count, -1) * flat) @ flat.T
    return weighted @ weighted.T / np.sqrt(energies * energies.T + 1e-9)


def _against_cohort(scores: Array) -> Array:
    """Standard scores among each scan's own, so that a bland scan is not everybody's neighbour."""
    others = ~np.eye(len(scores), dtype=bool)
    standard = (scores - scores.mean(axis=0, where=others)) / (scores.std(axis=0, where=others) + 1e-6)
    return standard + standard.T
