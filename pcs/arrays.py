"""Names for the arrays that pass between modules."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Rgb: TypeAlias = Array  # height x width x 3, uint8, sRGB, unmirrored
Grey: TypeAlias = Array  # height x width, uint8
Points: TypeAlias = Array  # n x 2, (x, y) in pixels
