"""The image filters of Table 3. Each takes and returns a float32 picture."""

import math
from functools import cache

import cv2
import numpy as np

from pcs.arrays import Array


def stretch(picture: Array) -> Array:
    """To the range 0 to 1; a flat picture becomes 0."""
    return cv2.normalize(picture, None, 0, 1, cv2.NORM_MINMAX)


def to_bytes(picture: Array) -> Array:
    return cv2.normalize(picture, None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)


def equalize(picture: Array) -> Array:
    return cv2.equalizeHist(to_bytes(picture)) / np.float32(255)


def dog(picture: Array, wide: int, narrow: int) -> Array:
    """The difference of two Gaussian blurs with these kernel sizes."""
    return cv2.GaussianBlur(picture, (narrow, narrow), 0) - cv2.GaussianBlur(picture, (wide, wide), 0)


def contrast(picture: Array, alpha: float = 0.1, tau: float = 10) -> Array:
    """Tan and Triggs's equalisation, which keeps highlights and shadows from setting the scale."""
    powers = np.abs(picture) ** alpha
    first = float(powers.mean())
    if first == 0:
        return np.zeros_like(picture)
    second = float(np.minimum(powers / first, tau**alpha).mean())
    return stretch(np.tanh(picture / (tau * (first * second) ** (1 / alpha))))


def scale(picture: Array, factor: float) -> Array:
    size = [max(1, round(side * factor)) for side in picture.shape[::-1]]
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def gabor_abs(picture: Array, size: int, orientation: int) -> Array:
    """The magnitude of the response to a Gabor wavelet of scale 1 to 7 and orientation 1 to 8."""
    envelope, across, down = _gabor_factors(size, orientation)

    def response(horizontal: Array, vertical: Array) -> Array:
        return cv2.sepFilter2D(picture, -1, horizontal.copy(), vertical.copy())

    # The wavelet is a row times a column, so five thin filters replace two of up to 128 x 128.
    real = response(across.real, down.real) - response(across.imag, down.imag)
    imaginary = response(across.imag, down.real) + response(across.real, down.imag)
    return cv2.magnitude(real - _GABOR_MEAN * response(envelope, envelope), imaginary)


def gauss_laguerre_abs(picture: Array, size: int, order: int, degree: int) -> Array:
    """The magnitude of the response to a circular wavelet that winds `order` times round its centre."""
    kernel = gauss_laguerre_kernel(size, order, degree)
    return cv2.magnitude(*(cv2.filter2D(picture, -1, part.copy()) for part in (kernel.real, kernel.imag)))


@cache
def gauss_laguerre_kernel(size: int, order: int, degree: int) -> Array:
    side = _power_of_two(0.75 * size)
    y, x = (side // 2 - np.indices((side, side))) / (size // 4)
    squared = x * x + y * y
    laguerre = sum(
        math.comb(order + degree, degree - j) * (-2 * np.pi * squared) ** j / math.factorial(j)
        for j in range(degree + 1)
    )
    gain = (-1) ** degree * math.sqrt(2 * (2 * np.pi) ** order / math.perm(order + degree, order))
    return (gain * (x + 1j * y) ** order * laguerre * np.exp(-np.pi * squared)).astype(np.complex64)


_GABOR_MEAN = math.exp(-(math.pi**2) / 2)  # taken off, so that brightness alone gives no response


@cache
def _gabor_factors(size: int, orientation: int) -> tuple[Array, Array, Array]:
    frequency = math.pi / 2 ** ((size + 1) / 2)
    sigma, angle = math.pi / frequency, (orientation - 1) * math.pi / 8
    side = _power_of_two(6 * sigma)
    steps = np.arange(side) - side // 2
    envelope = np.exp(-(steps**2) / (2 * sigma**2)) / (math.sqrt(2 * math.pi) * sigma)
    across, down = (
        (envelope * np.exp(1j * frequency * share * steps)).astype(np.complex64)
        for share in (math.cos(angle), math.sin(angle))
    )
    return envelope.astype(np.float32), across, down


def _power_of_two(least: float) -> int:
    return 2 ** math.ceil(math.log2(least))
