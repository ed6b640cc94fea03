"""Local binary, tetra and octal patterns, counted in patches round the eyes, nose and mouth."""

from collections.abc import Callable

import numpy as np

from pcs.arrays import Array, Grey, Points, Rgb
from pcs.errors import PcsError
from pcs.geometry import similarity, warp
from pcs.vision.align import anchors

SIDE = 112
# Where alignment puts the eyes and the mouth's middle, and the five parts that patches lie round.
ANCHORS = np.array([(36.5, 42), (74.5, 42), (55.5, 83)])
PARTS = {
    "left eye": (37, 40),
    "right eye": (75, 40),
    "nose": (56, 62),
    "left of mouth": (41, 83),
    "right of mouth": (71, 83),
}
PATCH, STRIDE, GRID = 16, 8, 4  # each part has GRID x GRID overlapping patches
_OFFSETS = (np.indices((GRID, GRID)).reshape(2, -1).T[:, ::-1] - (GRID - 1) / 2) * STRIDE - PATCH / 2
PATCH_CORNERS = np.vstack([centre + _OFFSETS for centre in np.array(list(PARTS.values()))]).astype(int)
_PIXELS = np.arange(SIDE * SIDE).reshape(SIDE, SIDE)
_PATCH_PIXELS = np.array([_PIXELS[y : y + PATCH, x : x + PATCH].ravel() for x, y in PATCH_CORNERS])

BINS = 59
_BYTES = np.arange(256, dtype=np.uint8)
_IS_UNIFORM = np.bitwise_count(_BYTES ^ (_BYTES << 1 | _BYTES >> 7)) <= 2
UNIFORM_BIN = np.where(_IS_UNIFORM, np.cumsum(_IS_UNIFORM) - 1, BINS - 1)
_RING = ((0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0))  # clockwise from the top left
_BITS = (1 << np.arange(8, dtype=np.uint8))[:, None, None]


def aligned_face(picture: Rgb, landmarks: Points) -> Rgb:
    return warp(picture, similarity(anchors(landmarks), ANCHORS), (SIDE, SIDE))


def neighbours(values: Array) -> Array:
    """8 x rows x columns."""
    padded, (rows, columns) = np.pad(values, 1, mode="edge"), values.shape
    return np.array([padded[top : top + rows, left : left + columns] for top, left in _RING])


def lbp(values: Array) -> Grey:
    """A byte for each pixel: which of its eight neighbours are at least as large."""
    return _byte(neighbours(values) >= values)


def directions(grey: Grey, diagonal: bool) -> tuple[Array, Array]:
    """Each pixel's direction, 0 to 3 or with the `diagonal` 0 to 7, and its squared gradient."""
    above, above_right, right = neighbours(grey.astype(np.int32))[1:4] - grey
    quadrant = np.where(above >= 0, right < 0, 2 + (right >= 0))
    if diagonal:
        return quadrant + 4 * (above_right < 0), right**2 + above**2 + above_right**2
    return quadrant, right**2 + above**2


def direction_bytes(direction: Array, count: int) -> Array:
    """A map for each of `count` directions: which neighbours point that way, unless the pixel does."""
    around = neighbours(direction.astype(np.uint8))
    return np.array([_byte(around == way) * (direction != way) for way in range(count)])


def lbp_histograms(grey: Grey) -> Array:
    """patches x 59."""
    return _count(UNIFORM_BIN[lbp(grey)][None], BINS)


def ltrp_histograms(grey: Grey) -> Array:
    """patches x 767: three maps for each direction that the centre may have, and the magnitude's."""
    direction, magnitude = directions(grey, diagonal=False)
    turns = np.arange(3)[:, None, None]
    codes = np.take_along_axis(direction_bytes(direction, 4), (direction + 1 + turns) % 4, axis=0)
    maps = (3 * direction + turns) * BINS + UNIFORM_BIN[codes]
    return _count(np.vstack([maps, 12 * BINS + UNIFORM_BIN[lbp(magnitude)][None]]), 13 * BINS)


def lop_histograms(grey: Grey) -> Array:
    """patches x 531: a map for each of eight directions, pooled over the centre's, and the magnitude's."""
    direction, magnitude = directions(grey, diagonal=True)
    codes = np.vstack([direction_bytes(direction, 8), lbp(magnitude)[None]])
    return _count(BINS * np.arange(9)[:, None, None] + UNIFORM_BIN[codes], 9 * BINS)


PATTERNS: dict[str, Callable[[Grey], Array]] = {
    "lbp": lbp_histograms,
    "ltrp": ltrp_histograms,
    "lop": lop_histograms,
}


def pattern_features(grey: Grey, pattern: str) -> Array:
    """Square roots of the histograms, of unit length in each patch, so that a dot product compares them."""
    roots = np.sqrt(PATTERNS[pattern](grey), dtype=np.float32)
    return roots / np.linalg.norm(roots, axis=1, keepdims=True)


def _byte(bits: Array) -> Grey:
    return (bits * _BITS).sum(axis=0, dtype=np.uint8)


def _count(bins: Array, length: int) -> Array:
    """From maps x rows x columns of bin numbers to patches x `length` counts."""
    if bins.shape[1:] != (SIDE, SIDE):
        raise PcsError(f"Patches are cut from an aligned grey face of {SIDE} x {SIDE} pixels.")
    patches = len(_PATCH_PIXELS)
    slots = bins.reshape(len(bins), -1).take(_PATCH_PIXELS, axis=1) + length * np.arange(patches)[:, None]
    return np.bincount(slots.ravel(), minlength=patches * length).reshape(patches, length).astype(np.uint16)
