"""Telling the head from the wall behind it, to find where the hair ends."""

from typing import NamedTuple

import cv2
import numpy as np

from pcs.arrays import Array, Rgb
from pcs.geometry import compose, invert, transform, warp
from pcs.vision.wall import to_lab

# The patch is upright, with the eyes' midpoint on its bottom edge. Its unit is the length from eyes to chin.
UNIT = 80
_WIDTH, _HEIGHT = 3 * UNIT, 2 * UNIT
_TO_PATCH = np.array([[UNIT, 0, _WIDTH / 2], [0, UNIT, _HEIGHT]], float)
_X, _UP = np.meshgrid(np.arange(_WIDTH) / UNIT - 1.5, 2 - np.arange(_HEIGHT) / UNIT)
_BESIDE_HEAD = (np.hypot(_X / 0.68, _UP / 1.0) > 1) & (abs(_X) < 1.3) & (_UP < 1.7)
_TERMS = np.dstack([np.ones_like(_X), _X, _UP]).astype(np.float32)

WALL_TOLERANCE = 11  # CIELAB distance within which a pixel counts as wall
TUFT_WIDTH = 0.2  # anything narrower is a stray lock and not the top of the hair


class Outline(NamedTuple):
    top: float | None  # of the hair, in units above the eyes; None if it cannot be told from the wall
    cut_off: bool  # the hair goes on past the edge of the picture
    wall: tuple[float, float, float] | None  # its colour in CIELAB; None if none of it shows


def find_outline(rgb: Rgb, to_face: Array) -> Outline:
    """`to_face` takes the picture to upright units, with the origin between the eyes."""
    to_patch = compose(_TO_PATCH, to_face)
    lab = cv2.GaussianBlur(to_lab(warp(rgb, to_patch, (_WIDTH, _HEIGHT))), (3, 3), 0)
    x, y = np.moveaxis(transform(invert(to_face), np.dstack([_X, -_UP])), 2, 0)
    seen = (x >= 0) & (y >= 0) & (x < rgb.shape[1]) & (y < rgb.shape[0])
    around = seen & _BESIDE_HEAD
    if around.sum() < UNIT:
        return Outline(None, True, None)

    is_wall = _wall_mask(lab, around)
    lightness, a, b = np.median(lab[around & is_wall], axis=0).tolist()
    top, cut_off = _top_of_head(seen & ~is_wall, seen)
    return Outline(top, cut_off, (lightness, a, b))


def _wall_mask(lab: Array, around: Array) -> Array:
    """Grow from the wall's commonest colour, letting it shade evenly across the patch."""
    colours, terms = lab[around][::5], _TERMS[around][::5]
    # Big hair can fill most of a tight crop, but it is rougher than a wall and seldom as light.
    roughness = abs(cv2.Laplacian(lab[..., 0], cv2.CV_32F))[around][::5]
    smooth = colours[roughness <= np.median(roughness)]
    seed = smooth[np.argsort(smooth[:, 0])[int(0.7 * len(smooth))]]
    near = np.linalg.norm(colours - seed, axis=1) < WALL_TOLERANCE
    for _ in range(3):
        plane = np.linalg.lstsq(terms[near], colours[near], rcond=None)[0]
        misfit = np.linalg.norm(colours - terms @ plane, axis=1)
        near = misfit <= max(0.6 * WALL_TOLERANCE, misfit.min())
    # On an even wall a smaller difference is enough, which keeps fair hair.
    tolerance = np.clip(5 + 2.5 * np.median(misfit[near]), 7, WALL_TOLERANCE)
    return np.linalg.norm(lab - _TERMS @ plane, axis=2) < tolerance


def _top_of_head(not_wall: Array, seen: Array) -> tuple[float | None, bool]:
    """Climb from the forehead while a solid width of head remains."""
    solid = cv2.morphologyEx(not_wall.astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    middle = abs(_X[0]) < 0.5
    widths = solid[::-1, middle].sum(axis=1) / UNIT
    start = UNIT // 2
    rows = start + int(np.argmax(np.append(widths[start:], 0) < TUFT_WIDTH))
    if rows >= _HEIGHT - 2:
        return None, False
    if seen[-rows - 2, middle].mean() < 0.9:
        return rows / UNIT, True
    # A head narrows towards its top. A shelf or a picture frame behind it does not.
    below_top = slice(-rows + 1, -rows + 5)
    if solid[below_top].sum() > 4 * 1.1 * UNIT:
        return None, False
    return (rows + 1) / UNIT, False
