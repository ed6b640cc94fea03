"""The median filter on a zoomed patch, down to the nine numbers behind one pixel."""

import cv2
import numpy as np

from pcs.arrays import Array, Rgb
from pcs.photo.clean import median_filter
from pcs.vision.align import CHIP_SIDE
from pcs.viz import charts
from pcs.viz.palette import BLUE, INK, LINE, MUTED, RUST, SKY, WHITE, YELLOW
from pcs.viz.slide import Area, Slide
from pcs.viz.view import ZOOM, Choices, View

TITLE = "Median filter: wiping out specks"
TEXT = (
    "Each pixel lines up with its eight neighbours from dark to bright, and takes the value in the middle.",
    "A speck always lands at one end of the line, so it vanishes, where an average would only smear it.",
)
SPOTS = 28  # places each way on the face that the zoom can be moved to


def draw(slide: Slide, view: View, choices: Choices) -> None:
    slide.slider("speckle", "Speckle", choices.speckle, 0, 0.5, 0.01)
    clean = subject(view)
    noisy, specks = speckled(clean, choices.speckle)
    # One pixel in from the edge, so that every zoomed pixel has eight neighbours.
    left, top = np.clip(np.array(choices.spot) * CHIP_SIDE - ZOOM / 2, 1, CHIP_SIDE - ZOOM - 1).astype(int)
    window = np.s_[top : top + ZOOM, left : left + ZOOM]
    pixel = _central_speck(specks[window]) if choices.pixel is None else choices.pixel

    area = Area(40, 230, 350, 350)
    charts.heading(slide, area, f"With {charts.percent(choices.speckle)} speckle")
    slide.image(area, noisy)
    frame = Area(*area.at(left / CHIP_SIDE, top / CHIP_SIDE), *[area.width * ZOOM / CHIP_SIDE] * 2)
    slide.box(frame, stroke=YELLOW, width=5)
    slide.on_click(
        area,
        lambda at: {"spot": ((at % SPOTS + 0.5) / SPOTS, (at // SPOTS + 0.5) / SPOTS)},
        SPOTS,
        SPOTS,
        True,
    )
    versions = {
        "Zoomed in": noisy,
        "3 × 3 median": median_filter(noisy),
        "3 × 3 average": cv2.blur(noisy, (3, 3)),
    }
    for number, (title, picture) in enumerate(versions.items(), start=1):
        area = Area(40 + 390 * number, 230, 350, 350)
        charts.heading(slide, area, title)
        slide.image(area, picture[window], smooth=False)
        spot = area.cell(pixel, ZOOM, ZOOM)
        slide.box(spot.inset(-spot.width if number == 1 else -2), stroke=SKY, width=4)
        slide.on_click(area, lambda index: {"pixel": index}, ZOOM, ZOOM, drag=True)
        error = np.abs(picture[window].astype(int) - clean[window]).mean()
        slide.text(area.at(0.5, 1.07), f"{error:.1f} levels off the original", 25, MUTED, "center")

    row, column = top + pixel // ZOOM, left + pixel % ZOOM
    _nine(slide, noisy[row - 1 : row + 2, column - 1 : column + 2, 1].ravel())


def subject(view: View) -> Rgb:
    """The face; without one, the middle of the picture, since the filter needs none."""
    if view.scene.face:
        return view.face.chip
    side = min(view.preview.shape[:2])
    top, left = (np.array(view.preview.shape[:2]) - side) // 2
    square = view.preview[top : top + side, left : left + side]
    return cv2.resize(square, (CHIP_SIDE, CHIP_SIDE), interpolation=cv2.INTER_AREA)


def speckled(picture: Rgb, share: float) -> tuple[Rgb, Array]:
    """`share` of the pixels made black or white, and which ones. More speckle keeps the earlier specks."""
    chance, shade = np.random.default_rng(0).random((2, *picture.shape[:2]))
    specks, noisy = chance < share, picture.copy()
    noisy[specks] = 255 * (shade[specks, None] < 0.5)
    return noisy, specks


def _central_speck(specks: Array) -> int:
    remoteness = np.hypot(*(np.indices(specks.shape) - ZOOM // 2))
    return int(np.argmin(remoteness + 2 * ZOOM * ~specks))


def _nine(slide: Slide, values: Array) -> None:
    square, line = Area(40, 655, 210, 195), Area(430, 706, 810, 90)
    slide.text((40, 630), "Nine values (of green)", 27, bold=True)
    charts.arrow(slide, (280, 751), (400, 751))
    slide.text((340, 720), "sort", 28, MUTED, "center")
    for area, columns, numbers in ((square, 3, values), (line, 9, np.sort(values))):
        for place, value in enumerate(numbers):
            cell = area.cell(place, columns, 9 // columns).inset(3)
            slide.box(cell, "#" + f"{value:02x}" * 3, LINE, radius=8)
            slide.text(
                cell.at(0.5, 0.5), str(value), 26 + columns, INK if value > 125 else WHITE, "center", True
            )
        slide.box(
            area.cell(4, columns, 9 // columns), stroke=SKY if columns == 3 else BLUE, width=6, radius=10
        )
    slide.text(line.at(0.5, 1.3), "the middle one", 28, BLUE, "center", bold=True)
    for y, label, value, colour in (
        (724, "Median", np.median(values), BLUE),
        (782, "Average", values.mean(), RUST),
    ):
        slide.text((1300, y), label, 32, colour)
        slide.text((1560, y), f"{value:.0f}", 46, colour, "right", bold=True)
