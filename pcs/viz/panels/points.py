"""The 68 landmarks and the head's axes, drawn on a crop."""

import numpy as np

from pcs.arrays import Points
from pcs.vision.face import Face
from pcs.viz import charts
from pcs.viz.palette import NIGHT, ORANGE, PINK, SKY, WHITE, faded
from pcs.viz.slide import Area, Slide
from pcs.viz.view import Crop

OPEN_CHAINS = (range(17), range(17, 22), range(22, 27), range(27, 31), range(31, 36))
LOOPS = (range(36, 42), range(42, 48), range(48, 60), range(60, 68))
LINKS = np.array(
    [(point, point + 1) for chain in OPEN_CHAINS + LOOPS for point in chain[:-1]]
    + [(loop[-1], loop[0]) for loop in LOOPS]
)
# Which way each number is set off from its point, so that neighbours stay apart on closed lips and eyes.
_UP, _DOWN, _LEFT, _RIGHT = (0, -1), (0, 1), (-1.2, 0), (1.2, 0)
_EYE = [(-0.9, 0.9), (-0.2, -1), (0.2, -1), (0.9, 0.9), (0.2, 1), (-0.2, 1)]
LABEL_SIDES = np.array(
    [_LEFT] * 6 + [_DOWN] * 5 + [_RIGHT] * 6 + [_UP] * 10 + [_UP] + [_RIGHT] * 3
    + [_LEFT, (-0.3, -0.9), (0, -0.9), (0.3, -0.9), _RIGHT] + _EYE * 2
    + [_LEFT] + [_UP] * 5 + [_RIGHT] + [_DOWN] * 5
    + [(1.2, 0)] + [(0, -0.85)] * 3 + [(-1.2, 0)] + [(0, 0.9)] * 3
)  # fmt: skip


def show_crop(slide: Slide, area: Area, crop: Crop, face: Face, brightness: float = 0.75) -> Points:
    """Draw the crop, and return where the landmarks are on it."""
    slide.image(area, charts.dimmed(crop.pixels, brightness))
    return crop.place(face.landmarks, area)


def mesh(slide: Slide, points: Points, radius: float, first: int = 0) -> None:
    """The points from `first` on, joined into jaw, brows, nose, eyes and lips."""
    slide.lines(points[LINKS[LINKS[:, 0] >= first]], faded(WHITE, 0.45), radius / 2)
    slide.dots(points[first:], WHITE, radius)


def numbers(slide: Slide, points: Points, chosen: list[int], size: float) -> None:
    for number in chosen:
        slide.text(points[number] + 0.85 * size * LABEL_SIDES[number], str(number), size, WHITE, "center")


def pin(slide: Slide, at: Points, number: int, colour: str) -> None:
    slide.dots(at, colour, 21)
    slide.text(at, str(number), 25, NIGHT, "center", bold=True)


def axes(slide: Slide, points: Points, face: Face, length: float) -> None:
    """From the tip of the nose: sideways, up and forward."""
    for axis, sign, colour in zip(face.pose.axes, (1, -1, 1.3), (ORANGE, SKY, PINK), strict=True):
        charts.arrow(slide, points[30], points[30] + sign * length * axis[:2], colour, length / 15)
