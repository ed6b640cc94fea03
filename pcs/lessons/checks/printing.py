"""Lesson 7: filters, and from pixels to millimetres."""

from typing import Any

import cv2
import numpy as np

from pcs.lessons.exercise import Wrong, ask, exercise, expect, numbers
from pcs.photo.clean import median_filter


@exercise
def pixels_for(answer: Any) -> str:
    for mm, dpi, right in ((50.8, 300, 600), (35, 300, 413), (45, 600, 1063)):
        found = numbers(ask(answer, mm, dpi))
        if found % 1 and abs(found - right) < 1:
            raise Wrong(f"A picture cannot be {found:.2f} pixels wide. Round it.")
        expect(
            found,
            right,
            f"{mm} mm at {dpi} dpi",
            (round(mm * dpi / 2.54), "An inch is 2.54 centimetres, which is 25.4 millimetres."),
            hint="Turn millimetres into inches, multiply by the dots per inch, and round to the nearest.",
        )
    return "A 35 × 45 mm photo at 300 dpi is 413 × 531 pixels: less than one frame of a webcam."


@exercise
def median_3x3(answer: Any) -> str:
    speck = np.array([[10, 12, 11], [13, 255, 12], [11, 10, 14]], np.uint8)
    rough = np.random.default_rng(0).integers(0, 256, (6, 8), np.uint8)
    for patch, case in ((speck, "one speck of 255 among values near 12"), (rough, "a random 6 × 8 patch")):
        right = median_filter(patch)[1:-1, 1:-1]
        expect(
            numbers(ask(answer, patch), right.shape, "an array 2 smaller than the patch each way"),
            right,
            case,
            (
                cv2.blur(patch.astype(float), (3, 3))[1:-1, 1:-1],
                "That is the mean, which the speck drags up.",
            ),
            hint="Sort the nine values and take the fifth. Read from the original, never from your output.",
        )
    return "Four of the nine values can be anything at all, and the median is still one of the others."


@exercise
def psnr(answer: Any) -> str:
    clean = np.full((4, 4), 100, np.uint8)
    for error in (5, -30):
        right = 20 * np.log10(255 / abs(error))
        expect(
            numbers(ask(answer, clean, np.full((4, 4), 100 + error, np.uint8))),
            right,
            f"uint8 pictures that differ by {abs(error)} everywhere",
            (right * np.log(10), "Decibels use `np.log10`."),
            (10 * np.log10(255**2 / (error**2 % 256)), "uint8 wraps round. Convert to float first."),
            (10 * np.log10(255 / error**2), "The peak is squared too."),
        )
    return "Every 6 dB halves the error. The next cell compares filters with it."


@exercise
def crop_box(answer: Any) -> str:
    cases = (
        ((100, 420, 300, (35, 45), 32, 4), (125, 60, 475, 510)),
        ((90, 230, 200, (50, 50), 28, 9), (75, 45, 325, 295)),
    )
    for arguments, right in cases:
        crown, chin, centre, size, head, above = arguments
        expect(
            numbers(ask(answer, *arguments), (4,), "four numbers: left, top, right, bottom"),
            right,
            f"a head from row {crown} to {chin} at column {centre}, {head} mm high and {above} mm "
            f"from the top of a {size[0]} × {size[1]} mm photo,",
            (np.add(right, np.array([0, 1, 0, 1]) * (crown - right[1])), "Leave room above the crown."),
            hint=f"Start from the scale: here one millimetre is {(chin - crown) / head:g} pixels.",
        )
    return "`plan_crop` does this for thousands of head sizes and places, and keeps the one that fits best."
