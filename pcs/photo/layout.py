"""A document's rules on where the head sits, written once for planning, checking and drawing guides."""

from typing import Any, NamedTuple

import numpy as np

from pcs.photo.documents import Document
from pcs.photo.head import Head
from pcs.photo.notes import Note, note


class Layout(NamedTuple):
    """Millimetres from the print's top left corner. While planning, each is an array of candidates."""

    crown: Any
    eyes: Any
    chin: Any
    centre: Any  # of the eyes, from the left
    head_width: Any


class Rule(NamedTuple):
    code: str
    value: Any
    low: float
    high: float
    stated: bool  # false where the document is silent, and the head only has to be inside the photo


class Guide(NamedTuple):
    """A band across the photo, and the line that should lie in it, in millimetres from the top."""

    name: str  # "crown", "eyes" or "chin"
    at: float
    low: float
    high: float


def lay_out(head: Head, document: Document, mm_per_pixel: Any, centre: Any, eyes: Any) -> Layout:
    crown, chin = eyes - head.crown(document.crown) * mm_per_pixel, eyes + head.chin * mm_per_pixel
    return Layout(crown, eyes, chin, centre, head.width * mm_per_pixel)


def rules(layout: Layout, document: Document) -> list[Rule]:
    width, height = document.size_mm

    def rule(code: str, value: Any, span: tuple[float, float] | None, most: float = height) -> Rule:
        low, high = span or (0, most)
        return Rule(code, value, low, high, stated=span is not None)

    return [
        rule("head-height", layout.chin - layout.crown, document.head_mm),
        rule("head-width", layout.head_width, document.head_width_mm, width),
        rule("eye-line", height - layout.eyes, document.eye_line_mm),
        rule("above-crown", layout.crown, document.above_crown_mm),
        rule("below-chin", height - layout.chin, None),
        rule("off-centre", layout.centre, (0.45 * width, 0.55 * width)),
    ]


def layout_problems(layout: Layout, document: Document) -> list[Note]:
    """Judged to the tenth of a millimetre that the message shows."""
    return [
        note(rule.code, mm=rule.value, low=rule.low, high=rule.high)
        for rule in rules(layout, document)
        if not rule.low - 0.05 <= rule.value <= rule.high + 0.05
    ]


def guides(layout: Layout, document: Document) -> list[Guide]:
    """The crown's band is where the head height is right, given the chin."""
    height = document.size_mm[1]
    shortest, tallest = document.head_mm
    highest, lowest = document.above_crown_mm or (0, height)
    crown = np.clip([layout.chin - tallest, layout.chin - shortest], highest, lowest)
    chin = np.clip([layout.crown + shortest, layout.crown + tallest], 0, height)
    least, most = document.eye_line_mm or (height - layout.eyes,) * 2
    return [
        Guide("crown", layout.crown, *crown.tolist()),
        Guide("eyes", layout.eyes, height - most, height - least),
        Guide("chin", layout.chin, *chin.tolist()),
    ]
