"""The image descriptors of Table 4. Codes are pictures from 0 to 1, which `histogram_bins` counts."""

import cv2
import numpy as np

from pcs.arrays import Array
from pcs.labs.recognition.filters import stretch, to_bytes
from pcs.vision import hog as pipeline

UNIFORM_PATTERNS = 59
WLD_EXCITATIONS, WLD_DIRECTIONS = 6, 8


def oriented_gradients(picture: Array) -> Array:
    """Each pixel's gradient direction, whatever its strength."""
    x, y = (cv2.Sobel(picture, -1, *order, ksize=1) for order in ((1, 0), (0, 1)))
    return (np.arctan2(y, x) + np.pi) / (2 * np.pi)


def lbp(picture: Array, radius: int = 1) -> Array:
    """Local binary patterns of eight neighbours, as the 59 uniform codes."""
    from skimage.feature import local_binary_pattern

    codes = local_binary_pattern(to_bytes(picture), 8, radius, "nri_uniform")
    return (codes / (UNIFORM_PATTERNS - 1)).astype(np.float32)


def wld(picture: Array) -> Array:
    """Weber's local descriptor: six grades of relative brightness by eight directions, as 48 codes."""
    levels = stretch(picture) if picture.min() < 0 else picture  # the ratio needs a true zero
    difference = cv2.boxFilter(levels, -1, (3, 3), normalize=False) - 9 * levels
    excitation = np.arctan2(difference, levels) / np.pi + 0.5
    grade = np.minimum(np.floor(excitation * WLD_EXCITATIONS), WLD_EXCITATIONS - 1)
    direction = np.floor(oriented_gradients(levels) * WLD_DIRECTIONS + 0.5) % WLD_DIRECTIONS
    return (grade * WLD_DIRECTIONS + direction) / (WLD_EXCITATIONS * WLD_DIRECTIONS - 1)


def histogram_bins(codes: Array, columns: int, rows: int, bins: int) -> Array:
    """Rows x columns x bins: each cell's histogram, summing to 1."""
    height, width = codes.shape
    cell = (np.arange(height) * rows // height)[:, None] * columns + np.arange(width) * columns // width
    slots = cell * bins + np.rint(codes * (bins - 1)).astype(int)
    counts = np.bincount(slots.ravel(), minlength=rows * columns * bins).reshape(rows, columns, bins)
    return (counts / np.maximum(counts.sum(axis=2, keepdims=True), 1)).astype(np.float32)


def hog(picture: Array, cell: int) -> Array:
    """Rows x columns x 36: the eye test's HOG, on the whole picture."""
    cell = max(1, min(cell, min(picture.shape) // 2))
    blocks = pipeline.normalised_blocks(pipeline.cell_histograms(pipeline.gradients(to_bytes(picture)), cell))
    return blocks.reshape(*blocks.shape[:2], -1)
