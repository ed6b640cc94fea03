"""From an eye's pixels to the numbers that the SVM gets, one step a picture."""

import numpy as np

from pcs.arrays import Array, Grey
from pcs.vision.hog import BINS, cell_histograms, gradients
from pcs.viz import charts
from pcs.viz.palette import DIRECTIONS, HEAT, INK, MUTED, NIGHT, SIGNED, WHITE, YELLOW, colour_at, ramp
from pcs.viz.slide import Area, Slide
from pcs.viz.view import CELLS, Choices, View

TITLE = "Eyes: from pixels to edges"
TEXT = (
    "The computer finds the edges in a tiny picture of the eye, and counts in each cell which way they run.",
    "An open eye has the round edges of an iris, a shut one only flat lines: click a cell to see its count.",
)
BLOCKS = CELLS - 1


def draw(slide: Slide, view: View, choices: Choices) -> None:
    choose_eye(slide, choices)
    eye = view.face.eyes[choices.eye]
    steps(slide, eye.patch, eye.features, choices.cell)


def choose_eye(slide: Slide, choices: Choices) -> None:
    for number, label in enumerate(("Eye on the left", "Eye on the right, mirrored")):
        slide.button(label, {"eye": number}, on=choices.eye == number)


def block_layout(features: Array) -> Array:
    """The feature vector as rows x columns x bins, with every block's four cells side by side."""
    return features.reshape(BLOCKS, BLOCKS, 2, 2, BINS).swapaxes(1, 2).reshape(2 * BLOCKS, 2 * BLOCKS, BINS)


def cell_layout(features: Array) -> Array:
    """The feature vector as one histogram a cell: the mean over the blocks that the cell is in."""
    members = np.eye(CELLS)[(np.arange(2 * BLOCKS) + 1) // 2]
    means = members / members.sum(axis=0)
    return np.einsum("ri,cj,rcb->ijb", means, means, block_layout(features))


def steps(slide: Slide, patch: Grey, features: Array, cell: int) -> None:
    found = gradients(patch)
    strongest = max(float(found.magnitude.max()), 1)
    strength = found.magnitude / strongest
    pictures = {
        "The eye": patch,
        "Sobel x": ramp(0.5 + 0.6 * found.x / strongest, SIGNED),
        "Sobel y": ramp(0.5 + 0.6 * found.y / strongest, SIGNED),
        "Magnitude √(x² + y²)": ramp(strength, HEAT),
        "Orientation": ramp(found.orientation / 360, DIRECTIONS) * strength[..., None] ** 0.6,
    }
    for number, (title, pixels) in enumerate(pictures.items()):
        area = Area(40 + 317.5 * number, 230, 250, 250)
        charts.heading(slide, area, title)
        slide.image(area, pixels, smooth=False)
        _clickable(slide, area, cell, INK if number in (1, 2) else WHITE)
        if number in (1, 3):
            charts.arrow(slide, (area.x - 52, 355), (area.x - 16, 355))

    cells, area = cell_histograms(found), Area(40, 545, 300, 300)
    charts.heading(slide, area, "Edges in each cell")
    slide.image(area, charts.dimmed(patch, 0.45), smooth=False)
    charts.glyphs(slide, area, cells, YELLOW, backdrop=False)
    _clickable(slide, area, cell, WHITE)
    charts.arrow(slide, (356, 695), (392, 695))
    _histogram(slide, Area(410, 545, 540, 300), cells, cell)
    charts.arrow(slide, (968, 695), (1004, 695))

    area = Area(1020, 545, 300, 300)
    charts.heading(slide, area, f"The {features.size} HOG features")
    slide.box(area, NIGHT, radius=6)
    charts.glyphs(slide, area, block_layout(features), backdrop=False)
    seams = np.array([[(share, 0), (share, 1)] for share in np.arange(1, BLOCKS) / BLOCKS])
    slide.lines(area.place(np.vstack([seams, seams[..., ::-1]])), MUTED, 2)
    note = "Each block of four cells is scaled so that lighting drops out. The SVM gets exactly these."
    slide.paragraph(Area(1342, 545, 240, 300), note, 26, MUTED)


def _clickable(slide: Slide, area: Area, cell: int, colour: str) -> None:
    slide.box(area.cell(cell, CELLS, CELLS), stroke=colour, width=4, radius=3)
    slide.on_click(area, lambda index: {"cell": index}, CELLS, CELLS, drag=True)


def _histogram(slide: Slide, area: Area, cells: Array, cell: int) -> None:
    row, column = divmod(cell, CELLS)
    charts.heading(slide, area, f"The cell in row {row + 1}, column {column + 1}")
    slide.box(area, NIGHT, radius=6)
    votes = cells[row, column]
    floor = area.bottom - 84
    for number, vote in enumerate(votes):
        x = area.inset(10).cell(number, BINS, 1).at(0.5, 0)[0]
        height, colour = 170 * vote / max(votes.max(), 1), colour_at(number / BINS, DIRECTIONS)
        slide.box(Area(x - 22, floor - height - 2, 44, height + 2), colour, radius=4)
        slide.text((x, floor - height - 20), f"{vote:.0f}", 22, WHITE, "center")
        turn = 2 * np.pi * number / BINS
        along, brighter = 15 * np.array([(-np.sin(turn), np.cos(turn)), (np.cos(turn), np.sin(turn))])
        # The edge, with a tick on its brighter side.
        slide.lines(
            np.array([(-along, along), ((0, 0), 0.7 * brighter)]) + np.array([x, floor + 26]), colour, 5
        )
        slide.text((x, floor + 62), f"{360 * number // BINS}°", 22, WHITE, "center")
