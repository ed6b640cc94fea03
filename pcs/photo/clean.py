"""The paper's noise filter."""

import cv2

from pcs.arrays import Array


def median_filter(picture: Array, size: int = 3) -> Array:
    """A new picture in which each value is the median of its neighbourhood: specks go and edges stay."""
    return cv2.medianBlur(picture, size)
