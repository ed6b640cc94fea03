"""Marks on pictures, in colours that colour-blind viewers can tell apart (Okabe and Ito)."""

from collections.abc import Iterable

import cv2
import numpy as np

from pcs.arrays import Array, Points, Rgb

BLUE, ORANGE, YELLOW = (86, 180, 233), (230, 159, 0), (240, 228, 66)
_FRACTION_BITS = 4


def marked(
    picture: Array, lines: Iterable[Points] = (), dots: Iterable[Array] = (), loops: Iterable[Points] = ()
) -> Rgb:
    """A copy of `picture` with open lines, dots and closed outlines on it."""
    canvas = picture.copy() if picture.ndim == 3 else np.dstack([picture] * 3)
    width = max(1, round(max(canvas.shape) / 240))
    cv2.polylines(
        canvas, [_fixed(line) for line in lines], False, ORANGE, width + 1, cv2.LINE_AA, _FRACTION_BITS
    )
    cv2.polylines(canvas, [_fixed(loop) for loop in loops], True, BLUE, width, cv2.LINE_AA, _FRACTION_BITS)
    for dot in dots:
        radius = (width + 1) << _FRACTION_BITS
        cv2.circle(canvas, _fixed(dot).tolist(), radius, YELLOW, -1, cv2.LINE_AA, _FRACTION_BITS)
    return canvas


def tinted(picture: Rgb, strength: Array, colour: tuple[int, int, int] = ORANGE) -> Rgb:
    """A copy of `picture` coloured where `strength` (0 to 1, of any size) is high."""
    alpha = 0.65 * cv2.resize(strength.astype(np.float32), picture.shape[1::-1])[..., None]
    return (picture * (1 - alpha) + alpha * colour).astype(np.uint8)


def _fixed(points: Array) -> Array:
    return np.round(np.asarray(points) * 2**_FRACTION_BITS).astype(np.int32)
