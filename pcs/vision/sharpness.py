"""How sharp the features are, whatever their contrast."""

import cv2
import numpy as np

from pcs.arrays import Array, Grey

FEATURES = np.s_[66:182, 54:170]  # of the chip: brows to lips


def slopes(chip: Grey, sigma: float) -> Array:
    """The x and y derivatives of the features after a blur of `sigma` pixels."""
    smooth = cv2.GaussianBlur(chip[FEATURES].astype(np.float32), (0, 0), sigma)
    return np.array([cv2.Sobel(smooth, cv2.CV_32F, 1, 0), cv2.Sobel(smooth, cv2.CV_32F, 0, 1)])


def sharpness(chip: Grey) -> float:
    """The share of edge strength that a further blur removes, in the direction that has least to lose.

    Defocus leaves little in any direction, and motion little along its path.
    """
    turns = np.radians(np.arange(0, 180, 30))
    directions = np.column_stack([np.cos(turns), np.sin(turns)]).astype(np.float32)
    # Fourth powers listen to the real edges rather than to sensor noise.
    fine, coarse = (
        np.square(np.square(directions @ slopes(chip, sigma).reshape(2, -1))).mean(axis=1) ** 0.25 + 1e-3
        for sigma in (0.6, 2.0)
    )
    return float((1 - coarse / fine).min())
