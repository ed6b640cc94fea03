"""From a depth camera's picture to a mesh in millimetres."""

from typing import NamedTuple

import cv2
import numpy as np

from pcs.arrays import Array
from pcs.labs.range_faces.mesh import Mesh

FOREGROUND = 500.0  # mm from the subject; what lies further is the room
FINEST = 1.2  # mm between points; a finer scan is thinned


class DepthCamera(NamedTuple):
    focal: float  # pixels
    relief: float = 1  # what differences in depth are multiplied by; an uncalibrated sensor exaggerates them


KINECT = DepthCamera(365.0)


def subject_distance(depth: Array) -> float:
    """How far the near side is of what fills the middle of the picture."""
    rows, columns = (slice(side // 4, side - side // 4) for side in depth.shape)
    middle = depth[rows, columns]
    return float(np.nanpercentile(middle if np.isfinite(middle).mean() > 0.02 else depth, 2))


def depth_to_mesh(depth: Array, camera: DepthCamera = KINECT) -> Mesh:
    """`depth` is in millimetres from a pinhole camera, and NaN for no reading."""
    near, (focal, relief) = subject_distance(depth), camera
    step = max(1, int(FINEST * focal / near))
    rows, columns = (np.arange(0, side, step) - (side - 1) / 2 for side in depth.shape)
    z = _denoised(np.where(np.abs(depth - near) < FOREGROUND, depth, np.nan)[::step, ::step])
    z = near + relief * (z - near)
    points = np.dstack([columns * z / focal, -rows[:, None] * z / focal, near - z])
    return Mesh.from_grid(points, max(step * near / focal, 2))


def _denoised(depth: Array) -> Array:
    """Even out the sensor's steps, without blurring across an edge."""
    smooth = cv2.bilateralFilter(np.nan_to_num(depth).astype(np.float32), 5, 14, 0.9)
    return np.where(np.isfinite(depth), smooth, np.nan)
