"""One way of aligning a face: a reference, a transform, the points fitted, and the padding."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from skimage.transform import estimate_transform

from pcs.arrays import Array, Points, Rgb
from pcs.errors import PcsError
from pcs.geometry import Box, similarity, warp
from pcs.labs.alignment.references import POINT_SETS, REFERENCES, SIDE, mean_face, pick
from pcs.labs.portrait import Portrait
from pcs.labs.recognition.scores import choose
from pcs.vision.align import eye_centres

FITS = {"euclidean": 3, "similarity": 4, "affine": 6, "projective": 8}  # degrees of freedom
CROP = "crop"
CROP_MARGIN = 0.15  # of the detector's box on each side, which makes the face as large as SphereFace's


class Aligned(NamedTuple):
    picture: Rgb
    matrix: Array  # 3 x 3, from the portrait to `picture`
    points: Points  # where the fitted points landed
    places: Points  # where the reference wants them

    @property
    def residual(self) -> float:
        """The root mean square of the misses, in pixels."""
        return float(np.sqrt(np.square(self.points - self.places).sum(axis=1).mean()))


@dataclass(frozen=True)
class Method:
    reference: str = "sphereface"  # one of REFERENCES, or "crop": the detector's box, and no landmarks
    fit: str = ""  # one of FITS; empty: the reference's own
    points: str = ""  # one of POINT_SETS, placed as on the mean face; empty: the reference's own
    padding: float = 0  # pixels added on each side, before shrinking back to SIDE
    noise: float = 0  # the standard deviation added to each fitted point, in eye distances

    def __call__(self, portrait: Portrait, random: np.random.Generator | None = None) -> Aligned:
        choose({CROP: None, **REFERENCES}, self.reference, "reference")
        if not -SIDE / 2 < self.padding <= 2 * SIDE:
            raise PcsError(f"The padding must be above {-SIDE // 2} and at most {2 * SIDE} pixels.")
        name = "sphereface" if self.reference == CROP else self.reference
        groups, places, own_fit = REFERENCES[name]
        if self.points:
            groups = choose(POINT_SETS, self.points, "set of points")
            places = pick(mean_face(name), groups)
        places = (places + self.padding) * SIDE / (SIDE + 2 * self.padding)
        points = pick(portrait.landmarks, groups)
        if self.reference == CROP:
            matrix = self._crop(portrait.box)
        else:
            spread = self.noise * np.linalg.norm(np.diff(eye_centres(portrait.landmarks), axis=0))
            errors = (random or np.random.default_rng(0)).normal(0, spread, points.shape)
            matrix = fit_transform(self.fit or own_fit, points + errors, places)
        return Aligned(_warped(portrait.rgb, matrix), matrix, follow(matrix, points), places)

    def _crop(self, box: Box) -> Array:
        inset = (self.padding + SIDE * CROP_MARGIN / (1 + 2 * CROP_MARGIN)) * SIDE / (SIDE + 2 * self.padding)
        inside = Box(inset, inset, SIDE - inset, SIDE - inset)
        return np.vstack([similarity(box.corners, inside.corners), (0, 0, 1)])


def fit_transform(fit: str, points: Points, places: Points) -> Array:
    """The 3 x 3 matrix of that family which takes `points` closest to `places`."""
    needed = (choose(FITS, fit, "transform") + 1) // 2
    if len(points) < needed:
        raise PcsError(f"A {fit} transform needs {needed} points or more, and {len(points)} were given.")
    found = estimate_transform(fit, points, places)
    if not found or not np.isfinite(found.params).all():
        raise PcsError(f"No {fit} transform fits these points: they coincide or lie on one line.")
    return found.params


def follow(matrix: Array, points: Points) -> Points:
    return cv2.perspectiveTransform(points[None].astype(float), matrix)[0]


def _warped(picture: Rgb, matrix: Array) -> Rgb:
    if not matrix[2, :2].any():
        return warp(picture, matrix[:2], (SIDE, SIDE))
    return cv2.warpPerspective(picture, matrix, (SIDE, SIDE), borderMode=cv2.BORDER_REPLICATE)
