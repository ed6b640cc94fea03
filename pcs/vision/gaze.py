"""Where the eyes look, from where each iris sits between the corners of its eye."""

import cv2
import numpy as np

from pcs.arrays import Array, Grey, Points
from pcs.geometry import scaling, transform
from pcs.vision.align import CHIP_EYE_DISTANCE, eye_centres
from pcs.vision.landmarks import EYES

# In eye distances: an iris is 12 mm wide and turns on a radius of 11 mm, with eyes 63 mm apart.
IRIS_RADIUS, TURNING_RADIUS = 6 / 63, 11 / 63
# Someone who turns their head but looks at the lens turns their eyes back by this share of the yaw.
YAW_SHARE = 0.35
_WINDOW = (41, 25)


def iris_centres(chip: Grey, landmarks: Points) -> Points:
    """The darkest iris-sized spot inside each eye's outline."""
    centres = []
    for eye, middle in zip(EYES, eye_centres(landmarks), strict=True):
        corner = middle - (np.array(_WINDOW) - 1) / 2
        patch = cv2.getRectSubPix(chip, _WINDOW, middle.tolist(), patchType=cv2.CV_32F)
        inside = _inside(landmarks[eye] - corner)
        # Lashes and lids are left out: outside the outline counts as the white of the eye.
        levels = np.sort(patch[inside > 0])
        white = levels[len(levels) * 4 // 5] if len(levels) else 0
        darkness = cv2.GaussianBlur((white - patch) * inside, (0, 0), 0.5 * IRIS_RADIUS * CHIP_EYE_DISTANCE)
        peak = cv2.moments(np.maximum(darkness - 0.7 * darkness.max(), 0))
        centres.append(corner + np.array([peak["m10"], peak["m01"]]) / peak["m00"] if peak["m00"] else middle)
    return np.array(centres)


def _inside(outline: Points) -> Array:
    """How much of each pixel of the window lies inside `outline`; drawn large, so that it leans no way."""
    zoom = 4
    large = np.zeros((_WINDOW[1] * zoom, _WINDOW[0] * zoom), np.uint8)
    cv2.fillPoly(large, [np.round(transform(scaling(zoom), outline)).astype(np.int32)], 255)
    return cv2.resize(large, _WINDOW, interpolation=cv2.INTER_AREA) / np.float32(255)


def gaze_angle(irises: Points, landmarks: Points, yaw: float) -> float:
    """Degrees from the lens, sideways; positive towards image left, like yaw."""
    offset = (eye_centres(landmarks) - irises)[:, 0].mean() / CHIP_EYE_DISTANCE
    return float(np.degrees(np.arcsin(np.clip(offset / TURNING_RADIUS, -1, 1))) + YAW_SHARE * yaw)
