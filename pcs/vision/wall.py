"""The wall behind the head: how plain it is, and how light."""

from dataclasses import dataclass

import cv2
import numpy as np

from pcs.arrays import Array, Rgb
from pcs.geometry import compose, invert, transform, warp

# The surroundings that the widest document shows, above the shoulders, in face units.
LEFT, TOP, RIGHT, BOTTOM = -3.0, -3.0, 3.0, 1.2
PIXELS_PER_UNIT = 15
HEAD_RADII = (1.5, 2.1)  # with ears and some hair
HAIR_REACH = 1.45  # in head radii
FARTHEST_SHARE = 0.55
MIN_PIXELS = 25  # on each side


@dataclass(frozen=True)
class Wall:
    view: Rgb  # the head and its surroundings, upright and small
    sampled: Array  # which of the view's pixels are taken for wall
    clutter: float  # CIELAB distance from an evenly lit plain wall, on the worse side of the head
    shadow: float  # the share of the wall just beside the head that is in shadow, on the worse side
    lightness: float  # CIELAB L*, 0 to 100
    colour: Array  # sRGB


def find_wall(rgb: Rgb, frame: Array) -> Wall | None:
    """None when the picture is cut too close to show any. `frame` is from face units to the picture."""
    x, y = np.meshgrid(
        *(np.arange(a, b + 1e-6, 1 / PIXELS_PER_UNIT) for a, b in ((LEFT, RIGHT), (TOP, BOTTOM)))
    )
    to_view = compose(PIXELS_PER_UNIT * np.array([[1, 0, -LEFT], [0, 1, -TOP]]), invert(frame))
    places = transform(frame, np.dstack([x, y]))
    in_picture = ((places >= 0) & (places <= np.array(rgb.shape[1::-1]) - 1)).all(axis=2)
    remoteness = np.where(in_picture, np.hypot(x / HEAD_RADII[0], y / HEAD_RADII[1]), np.nan)
    view = warp(rgb, to_view, x.shape[::-1])
    view[~in_picture] = 255
    lab = to_lab(view)
    beside = [(remoteness > 1) & (remoteness < HAIR_REACH) & side for side in (x < -0.5, x > 0.5)]
    remoteness[_hair(lab, remoteness, y)] = 0
    sides = [(remoteness > 1) & side for side in (x < -0.5, x > 0.5)]
    # Stray locks reach farther still, so only the pixels farthest from the head are trusted.
    sides = [
        side & (remoteness >= np.quantile(remoteness[side], 1 - FARTHEST_SHARE))
        for side in sides
        if side.sum() >= MIN_PIXELS / FARTHEST_SHARE
    ]
    if not sides:
        return None
    sampled = np.any(sides, axis=0)
    stray = np.zeros(x.shape)
    stray[sampled] = _from_plane(lab[sampled], x[sampled], y[sampled])
    clutter = max(float(np.percentile(stray[side], 80)) for side in sides)
    usual = np.median(lab[sampled], axis=0)
    shaded = _shaded(lab, usual)
    shadow = max(float((shaded & side).sum() / max(side.sum(), 4 * MIN_PIXELS)) for side in beside)
    return Wall(view, sampled, clutter, shadow, float(usual[0]), np.median(view[sampled], axis=0))


def _shaded(lab: Array, wall: Array) -> Array:
    """A shadow is the wall's colour, darker but not black, and smoother than any hair."""
    darker = wall[0] - lab[..., 0]
    roughness = cv2.morphologyEx(darker, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    same_colour = np.linalg.norm(lab[..., 1:] - wall[1:], axis=2) < 6
    return (darker > 12) & (darker < 50) & (roughness < 3) & same_colour


def _hair(lab: Array, remoteness: Array, y: Array) -> Array:
    """Big hair: what is joined to the head, within reach, and nearer the scalp's colour than the wall's."""
    scalp, outside = (remoteness > 0.65) & (remoteness < 0.8) & (y < -0.5), remoteness > 1
    if not scalp.any() or not outside.any():
        return np.zeros_like(outside)
    hair = np.median(lab[scalp], axis=0)
    wall = np.median(lab[remoteness >= np.quantile(remoteness[outside], 0.9)], axis=0)
    hairy = np.linalg.norm(lab - hair, axis=2) < 0.8 * np.linalg.norm(wall - hair) - 5
    _, parts = cv2.connectedComponents(
        ((hairy | (remoteness < 1)) & (remoteness < HAIR_REACH)).view(np.uint8)
    )
    head = parts == parts[round(-TOP * PIXELS_PER_UNIT), round(-LEFT * PIXELS_PER_UNIT)]
    return cv2.dilate((head & hairy).view(np.uint8), np.ones((5, 5), np.uint8)).view(bool)


def to_lab(rgb: Rgb) -> Array:
    """CIELAB by its formula; OpenCV's first call spends a tenth of a second on tables."""
    linear = (rgb.astype(np.float32) / 255) ** 2.2
    to_xyz = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]], np.float32)
    x, y, z = cv2.split(np.cbrt(np.maximum(cv2.transform(linear, to_xyz), 0.003)))
    return np.dstack([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def _from_plane(colours: Array, x: Array, y: Array) -> Array:
    """Each colour's distance from a steady fall-off of light, fitted to the better part of the pixels."""
    terms = np.column_stack([np.ones_like(x), x, y])
    distances = np.linalg.norm(colours - np.median(colours, axis=0), axis=1)
    usual = distances <= np.percentile(distances, 75)
    plane = np.linalg.lstsq(terms[usual], colours[usual])[0]
    # Only a gentle slope is light; a steep one is a shadow or a second colour.
    plane[1:] = np.clip(plane[1:], -2.5, 2.5)
    return np.linalg.norm(colours - terms @ plane, axis=1)
