"""Lesson 2: measures made of landmarks."""

from typing import Any

import numpy as np

from pcs.arrays import Points
from pcs.lessons.exercise import ask, exercise, expect, numbers


def _eye(height: float) -> Points:
    return np.array([(-15, 0), (-5, -height), (5, -height), (15, 0), (5, height), (-5, height)]) / (1, 2)


def _level_face() -> Points:
    """68 points in face units. Only the eyes are in their places."""
    points = np.random.default_rng(0).uniform(-1, 1, (68, 2))
    points[36:48] = np.vstack([_eye(9) / 70 + (side, 0) for side in (-0.5, 0.5)])
    return points


def _placed(points: Points, degrees: float, scale: float = 80) -> Points:
    turned = (points @ [1, 1j]) * scale * np.exp(1j * np.radians(degrees))
    return np.column_stack([turned.real + 320, turned.imag + 200])


@exercise
def eye_aspect_ratio(answer: Any) -> str:
    expect(
        numbers(ask(answer, _eye(9))),
        0.3,
        "an eye 30 wide and 9 high",
        (0.6, "Take the mean of the two heights, not their sum."),
        (1 / 0.3, "It is height over width."),
        hint="Point 1 is above point 5, and point 2 above point 4.",
    )
    expect(numbers(ask(answer, _eye(3))), 0.1, "an eye 30 wide and 3 high")
    expect(
        numbers(ask(answer, _placed(_eye(9), 30, scale=2))),
        0.3,
        "the first eye, twice the size and tilted by 30°,",
        hint="Use distances between points (`np.linalg.norm`), not differences in x or y alone.",
    )
    return "It ignores position, size and tilt. It does not ignore whose eye it is: see the next cell."


@exercise
def roll_angle(answer: Any) -> str:
    for degrees in (20, -35, 0):
        expect(
            numbers(ask(answer, _placed(_level_face(), degrees))),
            degrees,
            f"a head tilted by {degrees}°",
            (np.radians(degrees), "That is in radians. `np.degrees` converts it."),
            (-degrees, "y grows downwards in a picture, so `arctan2` is already clockwise."),
            (degrees - 180, "Go from the eye at the image's left (36 to 41) to the other (42 to 47)."),
            (90 - degrees, "`np.arctan2` takes y first."),
        )
    return "This catches the tilted head that equation 3 lets through."


@exercise
def yaw_from_ratio(answer: Any) -> str:
    for yaw, depth in ((10, 1), (-25, 1), (15, 1.4)):
        reach = depth * np.tan(np.radians(yaw))
        ratio = float((1 - reach) / (1 + reach))
        expect(
            numbers(ask(answer, ratio, depth)),
            yaw,
            f"a ratio of {ratio:.3f} and a depth of {depth}",
            (np.radians(yaw), "That is in radians. `np.degrees` converts it."),
            (-yaw, "A ratio under 1 means that the nose has moved to the image's left: a positive yaw."),
            (np.degrees(np.arctan(reach)), "The depth is missing."),
            hint="Multiply out r (1 + k t) = 1 − k t, and collect the terms in t = tan(yaw).",
        )
    return "With a depth of 1, the paper's band of 0.9 to 1.1 allows only about 3° each way."


@exercise
def levelled(answer: Any) -> str:
    face = _level_face()
    cases = (
        (0, 1, "a face that is only shifted", "Subtract the point midway between the eyes."),
        (0, 80, "a level face with its eyes 80 pixels apart", "Divide by the distance between the eyes."),
        (25, 80, "a face tilted by 25°", "Rotate by minus the roll, about the point between the eyes."),
    )
    for degrees, scale, case, hint in cases:
        found = numbers(ask(answer, _placed(face, degrees, scale)), (68, 2), "68 × 2 numbers")
        expect(found, face, case, hint=hint)
    return "Four numbers are gone: two of position, one of size, one of tilt. What remains is shape."
