"""Lesson 1: boxes, overlap, suppression and scoring."""

from typing import Any

import numpy as np

from pcs.geometry import Box
from pcs.lessons.exercise import Wrong, ask, exercise, expect, numbers

_SQUARE = Box(0, 0, 10, 10)


def _at(left: float) -> Box:
    return Box(left, 0, left + 10, 10)


@exercise
def to_picture(answer: Any) -> str:
    for box, zoom, border in ((Box(10, 20, 30, 40), 0.25, 0), (Box(25, 35, 65, 75), 0.5, 15)):
        corners = np.array(box)
        expect(
            numbers(ask(answer, box, zoom, border), (4,), "a box of four numbers"),
            (corners - border) / zoom,
            f"the box {tuple(box)}, a zoom of {zoom} and a border of {border}",
            ((corners - border) * zoom, "The picture was multiplied by the zoom, so the way back divides."),
            (corners / zoom - border, "The border was added last, so take it off first."),
            (corners / zoom, "The border has moved every corner to the right and down."),
            hint="Undo the two steps in the opposite order.",
        )
    return "An error of one pixel in a quarter-size copy is four in the picture. Landmarks will refine it."


@exercise
def iou(answer: Any) -> str:
    def found(other: Box) -> Any:
        return numbers(ask(answer, _SQUARE, other))

    twice = "The sum of the two areas counts the shared part twice."
    clamp = "Boxes that do not meet give a negative width or height. Clamp each at 0 before multiplying."
    expect(found(_SQUARE), 1, "a box and itself", (0.5, twice))
    expect(
        found(_at(5)),
        1 / 3,
        "two 10 × 10 boxes, 5 apart",
        (0.5, "Divide by the area that the two cover together, not by the area of one."),
        hint="The shared box runs from the larger left to the smaller right, and likewise downwards.",
    )
    expect(found(Box(2, 3, 6, 8)), 0.2, "a 4 × 5 box inside a 10 × 10 one", hint="Check tops and bottoms.")
    expect(found(_at(14)), 0, "boxes side by side", hint=clamp)
    expect(found(Box(13, 13, 23, 23)), 0, "boxes that are apart diagonally", hint=clamp)
    return "A box that is off by half its width already scores only 1/3, so 0.5 is a fairly strict bar."


@exercise
def suppress(answer: Any) -> str:
    def kept(lefts: list[float], scores: list[float], limit: float) -> Any:
        return numbers(ask(answer, list(map(_at, lefts)), scores, limit), None, "a list of indices")

    expect(
        kept([0, 1, 50], [0.6, 0.9, 0.7], 0.3),
        [1, 2],
        "boxes 0 and 1 on one face and box 2 on another, scored 0.6, 0.9 and 0.7,",
        ([0, 2], "Go through the boxes from the highest score down."),
        ([2, 1], "These are the right boxes. List the surest first."),
        hint="Return the indices of the boxes to keep, surest first.",
    )
    expect(
        kept([0, 4, 8], [0.9, 0.8, 0.7], 0.3),
        [0, 2],
        "a chain in which box 1 overlaps both its neighbours",
        ([0], "Box 1 was dropped, so it cannot suppress box 2. Compare with the kept boxes only."),
    )
    expect(kept([0, 4], [0.9, 0.8], 0.6), [0, 1], "an IoU of 0.43 and a limit of 0.6", hint="Use `limit`.")
    if kept([], [], 0.3).size:
        raise Wrong("With no boxes, nothing is kept.")
    return "The SSD's last layer does just this, on thousands of boxes."


@exercise
def precision_recall(answer: Any) -> str:
    def scored(found: list[float], truth: list[float]) -> Any:
        boxes = list(map(_at, found)), list(map(_at, truth))
        return numbers(ask(answer, *boxes), (2,), "a pair: precision, then recall")

    expect(
        scored([1, 90], [0, 30, 60]),
        (1 / 2, 1 / 3),
        "one hit and one false alarm among three faces",
        ((1 / 3, 1 / 2), "Precision comes first: it divides by the number of detections."),
    )
    expect(
        scored([0, 1], [0]),
        (1 / 2, 1),
        "two detections of one face",
        hint="A face can be found only once. The second detection is a false alarm.",
    )
    expect(scored([5], [0]), (0, 0), "a detection with an IoU of 1/3", hint="A hit needs an IoU of 0.5.")
    expect(scored([], [0]), (1, 0), "no detections", hint="Who claims nothing is never wrong.")
    return "Now you can score any detector. The next cell does."
